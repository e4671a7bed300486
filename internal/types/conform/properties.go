// Package conform checks values against schemas, and converts them to what the engine would use. A Checker does
// so for a resource's properties, and Parameter and Default for a template's parameters.
//
// The result is the effective value: old names are replaced, scalars converted and defaults filled in. That is
// what a plan compares, so rewriting "80" as 80 is no change where the engine reads both as a number.
//
// What must stay true: the value passed in is never changed, and an Unknown is refused only for what is known of it,
// such as its type. How a platform converts values comes from its Coercion.
package conform

import (
	"cmp"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Checker checks the properties of one resource. Fill in the exported fields and call Properties.
// It keeps its place in the value as it walks, so it is for one goroutine.
type Checker struct {
	Rules Coercion
	Type  *schema.Type
	// Template is set if the type is a nested template, whose properties an environment may supply.
	Template bool
	Report   func(model.Fault)
	// Used is told of each written property that is not plainly supported.
	Used func(Use)

	path  []string
	reach model.Reach
	// refusals counts the errors in the branch that is being checked.
	refusals int
}

// A Use is a written name with its support status: deprecated, say, or only in some releases.
type Use struct {
	Name    string
	Span    source.Span
	Support schema.Support
	Reach   model.Reach
	// Renamed means that the successor is the same property under another name.
	Renamed bool
}

// Properties returns the effective properties. Faulty parts become Failed, so that they draw no
// further finding. Missing properties are reported at the given place.
func (c *Checker) Properties(written *value.Value, at source.Span) *value.Value {
	if written.Missing() {
		written = value.NewMap()
	}
	for _, rename := range c.Type.Renames {
		written = c.rename(written, c.Type.Properties, rename)
	}
	return c.check(c.Type.Properties, written, at)
}

// subject names the value that is being checked, for a message.
func (c *Checker) subject() string {
	if len(c.path) == 0 {
		return "the properties"
	}
	return model.PropertyPath(c.path)
}

func (c *Checker) report(f model.Fault) {
	f.Reach = c.reach
	f.Property = model.PropertyPath(c.path)
	if f.Severity == model.Error && c.reach != model.Dormant {
		c.refusals++
	}
	c.Report(f)
}

// within runs a check for a branch that the engine gets to with the given certainty.
func (c *Checker) within(reach model.Reach, check func() *value.Value) *value.Value {
	outer := c.reach
	c.reach = max(outer, reach)
	defer func() { c.reach = outer }()
	return check()
}

// check returns the effective form of a value, whose key is at the given place.
func (c *Checker) check(p *schema.Property, v *value.Value, key source.Span) *value.Value {
	if p == nil || v.Kind == value.Failed {
		return v
	}
	if len(c.path) > 0 && value.Sensitive(c.path[len(c.path)-1]) && v.Scalar() || p.Sensitive && !v.Missing() {
		v = v.Hidden()
	}
	if c.Rules.Reshape != nil {
		v = c.Rules.Reshape(p, v)
	}
	if v.Untaken != nil {
		c.within(model.Dormant, func() *value.Value { return c.check(p, v.Untaken, key) })
	}
	if v.Kind == value.String && c.Rules.Deferred != nil {
		v = cmp.Or(c.Rules.Deferred(v), v)
	}
	switch {
	case v.Kind == value.Absent:
		if filled := c.defaultOf(p); filled != nil {
			return filled
		}
		return v
	case v.IsTerm(value.Choice):
		return c.checkChoice(p, v, key)
	case v.Kind == value.Null && c.Rules.NullIsUnset:
		return cmp.Or(c.defaultOf(p), v)
	case v.Kind == value.Null && c.Rules.FillsDefaults && p.Kind != schema.Any:
		v = nullValue(p).At(key).From(v)
		if len(v.Hops()) == 0 && v.Span.Start == v.Span.End {
			v.Span = key
		}
	}

	if c.Rules.Refuse != nil && len(c.path) > 0 {
		if d, refused := c.Rules.Refuse(p, v, c.subject); refused {
			c.report(model.Fault{Diagnostic: d})
			return v
		}
	}

	converted := c.convert(p, v)
	if converted == nil {
		return c.mismatch(p, v, key)
	}
	if trap, ok := numberTrap(v, converted); ok {
		c.report(trap)
	}
	return c.checkContents(p, converted, key)
}

// checkContents checks the items, fields and constraints of a value that has the right kind.
func (c *Checker) checkContents(p *schema.Property, v *value.Value, key source.Span) *value.Value {
	switch {
	case v.Kind == value.List && p.Element != nil:
		v = c.items(p.Element, v)
	case v.Kind == value.Map && (p.Fields != nil || p.Element != nil):
		v = c.fields(p, v, key)
	}
	if v.Kind == value.List && c.Rules.Set != nil && p.Kind == schema.List {
		v = c.ordered(p, v)
	}
	for i := range p.Constraints {
		if fault, ok := violation(&p.Constraints[i], v, c.subject); ok {
			fault.Rule = model.RulePropertyValue
			c.report(fault)
			if fault.Severity == model.Error && c.reach == model.Reached && !c.Rules.KeepsFaulty {
				return value.Of(value.Failed).From(v)
			}
		}
	}
	return v
}

// ordered returns a list as a set, or a set as a list, as its property has it.
func (c *Checker) ordered(p *schema.Property, v *value.Value) *value.Value {
	if p.Unordered {
		return c.Rules.Set(v.Parts()).Rebuilt(v)
	}
	if v.Unordered {
		v = v.Copy()
		v.Unordered = false
	}
	return v
}

// checkChoice checks both branches of a choice. A fault in one may never be met, but faults in both are certain.
func (c *Checker) checkChoice(p *schema.Property, v *value.Value, key source.Span) *value.Value {
	before := c.refusals
	faulty := 0
	check := func(branch *value.Value) *value.Value {
		checked := c.check(p, branch, key)
		if c.refusals > before {
			c.refusals = before
			faulty++
		}
		return checked
	}
	checked := c.within(model.Perhaps, func() *value.Value { return v.MapBranches(check) })
	if faulty == 2 {
		if c.reach == model.Reached {
			// Check again, so that the faults are reported as certain.
			checked = v.MapBranches(check)
		}
		c.refusals++
	}
	return checked
}

// checkChild checks a field or an item of the current value.
func (c *Checker) checkChild(name string, p *schema.Property, v *value.Value, key source.Span) *value.Value {
	c.path = append(c.path, name)
	defer func() { c.path = c.path[:len(c.path)-1] }()
	return c.check(p, v, key)
}

func (c *Checker) items(element *schema.Property, list *value.Value) *value.Value {
	items := list.Parts()
	for i, item := range items {
		items[i] = c.checkChild(strconv.Itoa(i), element, item, item.Span)
	}
	return value.NewList(items...).Rebuilt(list)
}
