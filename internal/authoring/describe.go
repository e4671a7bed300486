package authoring

import (
	"fmt"
	"strconv"
	"strings"

	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// maxValues is how many allowed values a description lists.
const maxValues = 20

// TypeName names the type of a property, or returns "" if it may be anything.
func TypeName(p *schema.Property) string {
	if p.Kind == schema.Any {
		return ""
	}
	var names []string
	for _, kind := range append([]schema.Kind{p.Kind}, p.Also...) {
		name := kind.String()
		if kind == schema.List && p.Element != nil && p.Element.Kind != schema.Any {
			name = "list of " + p.Element.Kind.String() + "s"
		}
		names = append(names, name)
	}
	return model.Join(names, "or")
}

// DocLink links to a type in the vendor's reference, or returns "".
func DocLink(t *schema.Type) string { return markdown.WebLink("Documentation of "+t.Name, t.DocURL) }

// PropertyFacts lists what a value must be, and what it is if none is given.
func PropertyFacts(p *schema.Property, required bool) (facts []string) {
	if required {
		facts = append(facts, "Required")
	}
	if p.Default != nil {
		facts = append(facts, "Default: "+DescribeValue(FromPlain(p.Default)))
	}
	for i := range p.Constraints {
		facts = append(facts, DescribeConstraint(&p.Constraints[i])...)
	}
	if p.Element == nil {
		return facts
	}
	for i := range p.Element.Constraints {
		for _, fact := range DescribeConstraint(&p.Element.Constraints[i]) {
			facts = append(facts, fact+" (each item)")
		}
	}
	return facts
}

// DescribeValue writes a value. It never shows a secret.
func DescribeValue(v *value.Value) string {
	if v.Quotable() {
		return markdown.Code(v.Brief())
	}
	return markdown.Escape(v.Brief())
}

// DescribeConstraint lists what a constraint asks, in Markdown.
func DescribeConstraint(c *schema.Constraint) (facts []string) {
	if len(c.Allowed) > 0 {
		var values []string
		for _, plain := range c.Allowed[:min(len(c.Allowed), maxValues)] {
			values = append(values, markdown.Code(FromPlain(plain).JSONText()))
		}
		if more := len(c.Allowed) - maxValues; more > 0 {
			values = append(values, fmt.Sprintf("%d more", more))
		}
		facts = append(facts, "One of "+model.Join(values, "or"))
	}
	if c.Pattern != "" {
		facts = append(facts, "Matches "+markdown.Code(c.Pattern))
	}
	if c.Range != nil {
		facts = append(facts, "Range: "+describeBounds(c.Range))
	}
	if c.Length != nil {
		facts = append(facts, "Length: "+describeBounds(c.Length))
	}
	if c.Modulo != nil {
		facts = append(facts, formatNumber(c.Modulo.Offset)+" plus a multiple of "+formatNumber(c.Modulo.Step))
	}
	if c.Unique {
		facts = append(facts, "No two items are equal")
	}
	if c.Format != "" {
		facts = append(facts, "Format: "+markdown.Code(c.Format))
	}
	return facts
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func describeBounds(b *schema.Bounds) string {
	var parts []string
	add := func(bound *float64, exclusive bool, including, excluding string) {
		if bound != nil && exclusive {
			parts = append(parts, excluding+formatNumber(*bound))
		} else if bound != nil {
			parts = append(parts, including+formatNumber(*bound))
		}
	}
	add(b.Min, b.ExclusiveMin, "at least ", "more than ")
	add(b.Max, b.ExclusiveMax, "at most ", "less than ")
	return strings.Join(parts, " and ")
}

// DescribeSupport says whether a name is deprecated, and since when it is there.
func (p *Project) DescribeSupport(s schema.Support) string {
	var parts []string
	switch s.Status {
	case schema.Deprecated, schema.Hidden:
		parts = append(parts, "**Deprecated.**")
	case schema.Unimplemented:
		parts = append(parts, "**Not implemented.**")
	case schema.Unsupported:
		parts = append(parts, "Not supported by its makers.")
	}
	if s.Successor != "" {
		parts = append(parts, "Use "+markdown.Code(s.Successor)+".")
	}
	if s.Since > 0 && p.Platform.Releases != nil {
		parts = append(parts, "Added in "+markdown.Escape(p.Platform.Releases.Name(s.Since))+".")
	}
	return strings.Join(parts, " ")
}

// DescribeStake says what the loss of a resource costs, or returns "".
func DescribeStake(stake schema.Stake) string {
	if stake.Loses == "" {
		return ""
	}
	return "Replacing it loses " + markdown.Escape(stake.Loses) + "."
}

// FromPlain converts a value of a schema.
func FromPlain(plain any) *value.Value { return value.FromPlain(plain, source.Span{}) }

// StatusOf says whether completion marks a name as deprecated, and whether it leaves it out.
func StatusOf(support schema.Support) (deprecated, retired bool) {
	deprecated = support.Status == schema.Deprecated
	retired = support.Status == schema.Hidden || support.Status == schema.Unimplemented
	return deprecated, retired
}

// IsSecret reports whether a parameter is hidden, or has a name that speaks of a secret. Its value is never shown.
func IsSecret(p *model.Parameter) bool { return p.Hidden || value.Sensitive(p.Name) }
