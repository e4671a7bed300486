package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// effectOf is an impact's effect. Nothing that rests on a doubt is more than "may replace".
func effectOf(impact schema.Impact, uncertain bool) schema.Effect {
	if (uncertain || impact.Uncertain) && impact.Effect > schema.MayReplace {
		return schema.MayReplace
	}
	return impact.Effect
}

func newCause(impact schema.Impact, uncertain bool) Cause {
	effect := effectOf(impact, uncertain)
	return Cause{
		Reason:       Reason{Remedy: impact.Remedy, Forces: effect != schema.InPlace},
		Effect:       effect,
		Refusal:      impact.Effect == schema.Forbidden && effect != schema.Forbidden,
		Unrestricted: impact.Unrestricted,
		uncertain:    uncertain || impact.Uncertain,
		fails:        impact.Fails,
		loses:        impact.Loses,
	}
}

// differenceCause describes a difference, whose path starts below the given keys.
func (p *planner) differenceCause(d value.Difference, impact schema.Impact, keys ...string) Cause {
	shown := p.masked(d)
	c := newCause(impact, d.Uncertain)
	c.Property = model.PropertyPath(append(keys, shown.Path...))
	c.change = describeChange(shown, d.Uncertain)
	c.Message = c.Property + " " + c.change
	c.Old, c.New = briefs(shown)
	return c
}

// Locate makes an edit the cause. If that reaches the resource through another one's replacement, the message says so.
func (c *Cause) Locate(o *Origin) {
	c.Edit = o.Edit
	c.Chain = o.chain
	c.upstream = o.upstream
	switch {
	case c.Property == "":
		return
	case o.upstream != nil:
		c.change = fmt.Sprintf("depends on %s, %s", model.Quote(o.upstream.After.Address), o.upstream.fate())
	case o.revised != "":
		c.change = o.revised
	case o.fresh:
		c.change = "holds a value that is made anew at each update"
	default:
		return
	}
	c.Message = c.Property + " " + c.change
}

// propertyCause explains a difference between the properties of the two versions.
func (v *Verdict) propertyCause(d value.Difference, impact schema.Impact) Cause {
	p := v.planner
	c := p.differenceCause(d, impact)
	c.ofProperty = true
	if !c.Forces {
		// Nothing is lost, so the edit is not worth the search.
		if upstream := p.upstream(d.After); upstream != nil {
			c.Locate(&Origin{upstream: upstream})
		}
		return c
	}
	key := v.PropertyKey(d.Path[0])
	origin := cmp.Or(v.BlameProperty(d), p.otherTemplate(v.After.Stack))
	if origin == nil {
		origin = &Origin{Edit: key}
		// No line of such a file is left to point to.
		if path := p.lostFile(d.Before); path != "" {
			c.change += ", as " + filepath.Base(path) + " is no longer read"
			c.Message = c.Property + " " + c.change
		}
	}
	c.Locate(origin.then(note(key, "%s of %s %s", d.Path[0], model.Quote(v.After.Address), impact.Reason)))
	if impact.Effect == schema.Forbidden {
		c.Message += objection(p.masked(d), impact)
	}
	return c
}

// objection ends the description of a difference with why it is refused, as the change alone seldom shows that.
func objection(d value.Difference, impact schema.Impact) string {
	switch {
	case impact.Reason == "" || len(impact.Path) == 0:
		return ""
	case slices.Equal(d.Path, impact.Path):
		return ", but it " + impact.Reason
	case d.SecretDepth > 0:
		return ", but " + impact.Path[0] + " " + impact.Reason
	}
	return ", but " + model.PropertyPath(impact.Path) + " " + impact.Reason
}

// Caution warns that an update in place may be refused for the difference at an impact's path. The action stays.
func (v *Verdict) Caution(impact schema.Impact) {
	differences := v.Differences()
	at := slices.IndexFunc(differences, func(d value.Difference) bool { return bringsAbout(d, impact) })
	if at < 0 {
		return
	}
	impact.Effect = schema.Forbidden
	v.report(v.propertyCause(differences[at], impact), model.Warning, "may fail to update")
}

// report gives a refusal a finding of its own. The outcome completes `"name" ...`.
func (v *Verdict) report(c Cause, severity model.Severity, outcome string) {
	d := model.Diagnostic{
		Rule: model.RuleForbiddenUpdate, Severity: severity, Span: c.Edit, Address: v.After.Address, Property: c.Property,
		Message: fmt.Sprintf("%s %s: %s", model.Quote(v.After.Address), outcome, c.Message),
		Related: notesElsewhere(c.Chain, c.Edit),
	}
	if c.Remedy != "" {
		d.Message += "; to avoid this, " + c.Remedy
	}
	v.Warn(d)
}

// PropertyKey is where a top-level property is written, or else the resource.
func (v *Verdict) PropertyKey(name string) source.Span {
	if field := v.After.Properties().Field(name); field != nil && field.Key.Valid() {
		return field.Key
	}
	return v.After.Span
}

// KeyCause explains a difference in a key of the definition other than the properties.
func (v *Verdict) KeyCause(key string, d value.Difference, impact schema.Impact) Cause {
	p, r := v.planner, v.After
	c := p.differenceCause(d, impact, key)
	if c.Forces {
		origin := cmp.Or(v.Blame(d.Before, d.After), p.otherTemplate(r.Stack), &Origin{Edit: r.Span})
		reason := cmp.Or(impact.Reason, "cannot be changed in place")
		c.Locate(origin.then(note(r.Span, "the %s of %s %s", key, model.Quote(r.Address), reason)))
	}
	return c
}

func note(at source.Span, format string, args ...any) model.Related {
	return model.Related{Span: at, Message: fmt.Sprintf(format, args...)}
}
