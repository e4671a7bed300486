package plan

import (
	"cmp"
	"fmt"
	"slices"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

func newCause(name string, d value.Difference, impact schema.Impact) cause {
	c := cause{effect: effectOf(impact, d.Uncertain), unrestricted: impact.Unrestricted, fails: impact.Fails}
	c.Reason = Reason{Property: name, Message: describe(name, d, d.Uncertain), Remedy: impact.Remedy, Forces: c.effect != schema.InPlace}
	c.Old, c.New = briefs(d)
	return c
}

func (c *cause) locate(o *origin) {
	c.Edit, c.Chain = o.edit, o.chain
	if o.upstream != nil && c.Property != "" {
		c.Message = fmt.Sprintf("%s depends on %s, %s", c.Property, model.Quote(o.upstream.after.Address), o.upstream.fate())
	}
}

// propertyCause explains a difference between the properties of two versions of a resource.
func (p *planner) propertyCause(v *verdict, d value.Difference, impact schema.Impact) cause {
	if slices.ContainsFunc(d.Path, value.Sensitive) {
		d.Before, d.After = hidden(d.Before), hidden(d.After)
	}
	c := newCause(model.PropertyPath(d.Path), d, impact)
	if !c.Forces {
		if upstream := p.upstream(d.After); upstream != nil {
			c.locate(&origin{upstream: upstream})
		}
		return c
	}
	key := propertyKey(v, d.Path[0])
	o := cmp.Or(p.blameBelow(v.before.Properties(), v.after.Properties(), d), p.otherTemplate(v.after.Stack), &origin{edit: key})
	c.locate(o.then(model.Related{Span: key, Message: fmt.Sprintf("%s of %s %s", d.Path[0], model.Quote(v.after.Address), impact.Reason)}))
	return c
}

func hidden(v *value.Value) *value.Value {
	if v == nil {
		return nil
	}
	return v.Hidden()
}

// propertyKey is where a top-level property is written, or else the resource.
func propertyKey(v *verdict, name string) source.Span {
	if field := v.after.Properties().Field(name); field != nil && field.Key.Valid() {
		return field.Key
	}
	return v.after.Span
}

// keyCause explains a difference in a key of the definition other than the properties.
func (p *planner) keyCause(v *verdict, name string, d value.Difference, impact schema.Impact) cause {
	if slices.ContainsFunc(d.Path, value.Sensitive) {
		d.Before, d.After = hidden(d.Before), hidden(d.After)
	}
	c := newCause(model.PropertyPath(append([]string{name}, d.Path...)), d, impact)
	if c.Forces {
		o := cmp.Or(p.blame(d.Before, d.After), p.otherTemplate(v.after.Stack), &origin{edit: v.after.Span})
		note := fmt.Sprintf("the %s of %s %s", name, model.Quote(v.after.Address), cmp.Or(impact.Reason, "cannot be changed in place"))
		c.locate(o.then(model.Related{Span: v.after.Span, Message: note}))
	}
	return c
}

// standingCause explains an impact of a property that does not differ itself.
func (p *planner) standingCause(v *verdict, impact schema.Impact) cause {
	name := model.PropertyPath(impact.Path)
	c := cause{effect: effectOf(impact, false), unrestricted: impact.Unrestricted, fails: impact.Fails}
	c.Reason = Reason{Property: name, Message: name + " " + impact.Reason, Remedy: impact.Remedy, Forces: c.effect != schema.InPlace}
	if c.Forces {
		c.Edit = propertyKey(v, impact.Path[0])
	}
	return c
}

// pathlessCause explains an impact of the metadata, or of no part of the definition.
func (p *planner) pathlessCause(v *verdict, impact schema.Impact) cause {
	if d, differs := p.metadataDifference(v); differs && impact.Effect != schema.InPlace {
		return p.keyCause(v, string(model.RoleMetadata), d, impact)
	}
	c := cause{effect: effectOf(impact, false), unrestricted: impact.Unrestricted}
	c.Reason = Reason{Message: cmp.Or(impact.Reason, "it is updated every time"), Remedy: impact.Remedy, Forces: c.effect != schema.InPlace}
	if c.Forces {
		c.Edit = v.after.Span
	}
	return c
}

// anyEdit finds an edit that is a reason to update a resource.
func (p *planner) anyEdit(v *verdict) *origin {
	for _, d := range p.differences(v) {
		if o := p.blameBelow(v.before.Properties(), v.after.Properties(), d); o != nil {
			return o
		}
	}
	if d, differs := p.metadataDifference(v); differs {
		if o := p.blame(d.Before, d.After); o != nil {
			return o
		}
	}
	if v.after.Definition != nil {
		if o := p.edits.changed(v.after.Definition.Node.Span); o != nil {
			return o
		}
	}
	return &origin{edit: v.after.Span}
}

// brief describes a value for a plan. What comes from a file is never quoted: scripts hold secrets that nothing marks.
func brief(v *value.Value) string {
	if v.Quotable() && v.Kind >= value.String && v.Came(value.ReadFile) {
		return "a text of " + value.Count(v.Size()-1, "byte")
	}
	return v.Brief()
}

func briefs(d value.Difference) (before, after string) { return brief(d.Before), brief(d.After) }

// describe says how a value changes.
func describe(subject string, d value.Difference, uncertain bool) string {
	before, after := briefs(d)
	telling := func(v *value.Value) bool {
		return v.Quotable() && !v.Came(value.ReadFile) || v.IsTerm(value.Parameter) || v.IsTerm(value.ID) || v.IsTerm(value.Attribute)
	}
	verb := "changes"
	if uncertain {
		verb = "may change"
	}
	switch {
	case d.Before == nil && !uncertain && telling(d.After):
		return fmt.Sprintf("%s is set to %s", subject, after)
	case d.Before == nil && !uncertain:
		return subject + " is added"
	case d.After == nil && !uncertain:
		return subject + " is removed"
	case before != after && (telling(d.Before) || telling(d.After)):
		return fmt.Sprintf("%s %s from %s to %s", subject, verb, before, after)
	}
	return subject + " " + verb
}
