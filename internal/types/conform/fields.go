package conform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/spell"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// fields checks the entries of a map, and returns it without unknown keys and with its defaults.
func (c *Checker) fields(p *schema.Property, v *value.Value, key source.Span) *value.Value {
	fields := make([]value.Field, 0, len(v.Fields))
	var misspelt []string
	for i := range v.Fields {
		field := v.Entry(i)
		sub := p.Fields[field.Name]
		switch {
		case sub == nil && p.Fields != nil && !p.Open:
			misspelt = append(misspelt, c.unknownField(p, v, field))
			if c.Rules.KeepsFaulty && !field.Value.Missing() {
				fields = append(fields, field)
			}
			continue
		case sub != nil && c.Rules.NullIsUnset && field.Value.Kind == value.Null:
			continue
		case sub == nil:
			sub = p.Element
		case sub.Support != schema.Support{}:
			c.Used(Use{Name: field.Name, Span: field.Key, Support: sub.Support, Reach: c.reach})
		}
		step := field.Name
		if field.Secret && p.Fields[step] == nil {
			step = "(hidden)"
		}
		field.Value = c.checkChild(step, sub, field.Value, field.Key)
		if !field.Value.Is(value.Null) || p.Fields == nil {
			fields = append(fields, field)
		}
	}
	if c.Rules.NullIsUnset && p.Fields != nil {
		v = withoutNulls(v)
	}
	return value.NewMap(c.addUnwritten(fields, p, v, misspelt, key)...).Rebuilt(v)
}

// addUnwritten appends the fields that the map v lacks: defaults, and Failed for those that are misspelt or required.
func (c *Checker) addUnwritten(
	fields []value.Field, p *schema.Property, v *value.Value, misspelt []string, key source.Span,
) []value.Field {
	given := func(name string) bool { return v.Field(name) != nil }
	if len(v.Fields) > 16 {
		names := map[string]bool{}
		for _, field := range v.Fields {
			names[field.Name] = true
		}
		given = func(name string) bool { return names[name] }
	}
	written := len(fields)
	var missing []string
	for name, sub := range p.Fields {
		filled := sub.Default != nil && c.Rules.FillsDefaults
		mayBeAdded := filled || len(misspelt) > 0 || slices.Contains(p.Required, name)
		if !mayBeAdded || given(name) {
			continue
		}
		switch {
		case slices.Contains(misspelt, name) && c.Rules.KeepsFaulty && !filled:
			// The unknown field is kept in its place.
		case slices.Contains(misspelt, name) && !c.Rules.KeepsFaulty:
			fields = append(fields, value.Field{Name: name, Value: value.Of(value.Failed)})
		case filled:
			fields = append(fields, value.Field{Name: name, Value: c.defaultOf(sub)})
		case slices.Contains(p.Required, name):
			missing = append(missing, name)
			if !c.Template && !c.Rules.KeepsFaulty {
				fields = append(fields, value.Field{Name: name, Value: value.Of(value.Failed)})
			}
		}
	}
	slices.SortFunc(fields[written:], value.ByName)
	if len(missing) > 0 {
		c.missing(missing, v, key)
	}
	return fields
}

// withoutNulls returns a map without its null fields, which go to Dropped to explain why they are missing.
func withoutNulls(v *value.Value) *value.Value {
	isNull := func(field value.Field) bool { return field.Value.Kind == value.Null }
	if !slices.ContainsFunc(v.Fields, isNull) {
		return v
	}
	kept := value.NewMap(slices.DeleteFunc(slices.Clone(v.Fields), isNull)...).From(v)
	kept.Dropped = value.NewMap(moreslices.Filter(v.Fields, isNull)...)
	return kept
}

// unknownField reports a key that the schema lacks, and returns the one that was probably meant.
func (c *Checker) unknownField(p *schema.Property, holder *value.Value, field value.Field) string {
	name := model.QuoteKey(holder, field.Name)
	d := model.Errorf(model.RuleUnknownProperty, field.Key, "%s has no %s %s", c.subject(), cmp.Or(c.Rules.Noun, "key"), name)
	switch {
	case len(c.path) == 0 && c.Template:
		d.Message = fmt.Sprintf("%s has no parameter %s", c.Type.Name, name)
	case len(c.path) == 0:
		d.Message = fmt.Sprintf("%s has no %s %s", c.Type.Name, cmp.Or(c.Rules.Noun, "property"), name)
	}
	candidates := maps.Clone(p.Fields)
	maps.DeleteFunc(candidates, func(_ string, sub *schema.Property) bool {
		return sub.Support.Status >= schema.Hidden || sub.ReadOnly
	})
	d = d.Suggest(field.Name, maps.Keys(candidates))
	meant := spell.Nearest(field.Name, maps.Keys(candidates))
	if holder.Field(meant) != nil {
		d.Fixes = nil
	}
	c.path = append(c.path, field.Name)
	if holder.Secret {
		c.path[len(c.path)-1] = "(hidden)"
	}
	c.report(model.Fault{Diagnostic: d, Value: holder})
	c.path = c.path[:len(c.path)-1]
	return meant
}

// missing reports, in one finding, the required keys that a map lacks.
func (c *Checker) missing(names []string, holder *value.Value, key source.Span) {
	slices.Sort(names)
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = model.Quote(name)
	}
	owner := c.subject()
	noun, plural := "key", "keys"
	if len(c.path) == 0 {
		owner = c.Type.Name
		noun, plural = "property", "properties"
	}
	noun = cmp.Or(c.Rules.Noun, noun)
	plural = cmp.Or(c.Rules.Nouns, plural)
	if len(names) > 1 {
		noun = plural
	}
	d := model.Errorf(model.RuleMissingProperty, key, "%s needs the %s %s", owner, noun, model.Join(quoted, "and"))
	d.Names = names
	d.NeedsEnvironment = c.Template
	if len(c.path) > 0 && holder.Travelled() {
		d.Span = source.Span{}
	}
	c.report(model.Fault{Diagnostic: d, Value: holder})
}
