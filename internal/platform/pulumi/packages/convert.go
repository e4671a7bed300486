package packages

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"stack-lint/schema"
)

// An entry is a resource, a function or a type of a package's schema. Each sets only some of the fields.
type entry struct {
	spec
	InputProperties map[string]*spec
	RequiredInputs  []string
	IsComponent     bool
	Aliases         []struct{ Type string }
	Inputs, Outputs *spec
	ReturnType      *spec
}

// A spec describes one value.
type spec struct {
	Type                            string
	Ref                             string `json:"$ref"`
	Description, DeprecationMessage string
	Items, AdditionalProperties     *spec
	OneOf                           []*spec
	Properties                      map[string]*spec
	Required                        []string
	Enum                            []struct{ Value any }
	Default, Const                  any
	DefaultInfo                     struct{ Environment []string }
	Secret                          bool

	WillReplaceOnChanges, ReplaceOnChanges bool
}

// AssetFormat is the schema.Constraint.Format of a property that takes an asset or an archive.
const AssetFormat = "asset"

var kinds = map[string]schema.Kind{
	"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean,
	"array": schema.List, "object": schema.Map,
}

// A converter turns specs into properties. Named types may refer to themselves, so each is converted once.
type converter struct {
	shapes section
	specs  map[string]*spec
	// named and marked are by token. An entry is made before it is filled in.
	named  map[string]*schema.Property
	marked map[string][]schema.UpdateRule
}

func newConverter(shapes section) converter {
	return converter{
		shapes: shapes,
		specs:  map[string]*spec{},
		named:  map[string]*schema.Property{},
		marked: map[string][]schema.UpdateRule{},
	}
}

// referent returns the named type that a reference leads to. It is nil for a resource, or another package's type.
func (c *converter) referent(ref string) (token string, s *spec) {
	escaped, isLocal := strings.CutPrefix(ref, "#/types/")
	token, err := url.PathUnescape(escaped)
	if !isLocal || err != nil {
		return "", nil
	}
	if _, decoded := c.specs[token]; !decoded {
		if json.Unmarshal([]byte(c.shapes[token]), &s) != nil {
			s = nil
		}
		c.specs[token] = s
	}
	return token, c.specs[token]
}

// property converts a spec with what it says of the place where it is used.
func (c *converter) property(s *spec) *schema.Property {
	if s == nil {
		return &schema.Property{}
	}
	p := *c.shape(s)
	p.Description = summary(s.Description)
	p.Support = support(s.DeprecationMessage)
	p.Sensitive = s.Secret
	p.Computed = len(s.DefaultInfo.Environment) > 0
	if !p.Computed {
		p.Default = plain(cmp.Or(s.Const, s.Default))
	}
	return &p
}

// shape converts what a spec says of the values that it accepts.
func (c *converter) shape(s *spec) *schema.Property {
	switch {
	case s.Ref == "pulumi.json#/Asset" || s.Ref == "pulumi.json#/Archive":
		return &schema.Property{Constraints: []schema.Constraint{{Format: AssetFormat}}}
	case s.Ref != "":
		return c.namedShape(s.Ref)
	case len(s.OneOf) > 0:
		return c.union(s.OneOf)
	case s.Type == "array":
		return &schema.Property{Kind: schema.List, Element: c.property(s.Items)}
	case s.Properties != nil:
		return c.object(s.Properties, s.Required)
	case s.Type == "object":
		return &schema.Property{Kind: schema.Map, Element: c.property(s.AdditionalProperties)}
	}
	p := &schema.Property{Kind: kinds[s.Type]}
	if len(s.Enum) > 0 {
		var allowed []any
		for _, member := range s.Enum {
			allowed = append(allowed, plain(member.Value))
		}
		p.Constraints = []schema.Constraint{{Allowed: allowed}}
	}
	return p
}

func (c *converter) namedShape(ref string) *schema.Property {
	token, s := c.referent(ref)
	if s == nil {
		return &schema.Property{}
	}
	if p := c.named[token]; p != nil {
		return p
	}
	// The uses of a type are copies, which share its Fields. So those of one that holds itself are filled in late.
	p := &schema.Property{}
	c.named[token] = p
	if s.Properties == nil {
		*p = *c.shape(s)
		return p
	}
	*p = *emptyObject(s.Properties, s.Required)
	for name, field := range s.Properties {
		p.Fields[name] = c.property(field)
	}
	return p
}

// union accepts each kind that an alternative does. It looks into a list or a map only if one alternative has that kind.
func (c *converter) union(alternatives []*spec) *schema.Property {
	p := &schema.Property{}
	var collections []*schema.Property
	for _, s := range alternatives {
		alternative := c.property(s)
		if alternative.Kind == schema.Any {
			return &schema.Property{}
		}
		p.Kind = cmp.Or(p.Kind, alternative.Kind)
		p.Also = append(append(p.Also, alternative.Kind), alternative.Also...)
		if alternative.Kind == schema.List || alternative.Kind == schema.Map {
			collections = append(collections, alternative)
		}
	}
	p.Also = slices.DeleteFunc(p.Also, func(kind schema.Kind) bool { return kind == p.Kind })
	if len(collections) == 1 {
		p.Fields = collections[0].Fields
		p.Required = collections[0].Required
		p.Element = collections[0].Element
	}
	return p
}

// emptyObject is an object whose fields are yet to be converted. One that has a value of its own need not be given.
func emptyObject(fields map[string]*spec, required []string) *schema.Property {
	p := &schema.Property{Kind: schema.Map, Fields: make(map[string]*schema.Property, len(fields))}
	for _, name := range slices.Sorted(slices.Values(required)) {
		if s := fields[name]; s != nil && s.Default == nil && s.Const == nil && s.DefaultInfo.Environment == nil {
			p.Required = append(p.Required, name)
		}
	}
	return p
}

func (c *converter) object(fields map[string]*spec, required []string) *schema.Property {
	p := emptyObject(fields, required)
	for name, field := range fields {
		p.Fields[name] = c.property(field)
	}
	return p
}

func (c *converter) arguments(function *entry) *schema.Property {
	inputs := cmp.Or(function.Inputs, &spec{})
	return c.object(inputs.Properties, inputs.Required)
}

func (c *converter) result(function *entry) *schema.Property {
	return c.property(cmp.Or(function.ReturnType, function.Outputs))
}

// mostMarks bounds the rules of one property, which types that share others could multiply without end.
const mostMarks = 500

// marks lists the paths, from an object with the given fields, at which a change replaces the resource.
func (c *converter) marks(fields map[string]*spec) (rules []schema.UpdateRule) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		rules = append(rules, below(name, c.marksOf(fields[name]))...)
	}
	return rules
}

func (c *converter) marksOf(s *spec) (rules []schema.UpdateRule) {
	switch {
	case s == nil:
		return nil
	case s.WillReplaceOnChanges || s.ReplaceOnChanges:
		return []schema.UpdateRule{{Effect: schema.Replace}}
	case s.Ref != "":
		token, named := c.referent(s.Ref)
		if _, known := c.marked[token]; !known {
			c.marked[token] = nil
			c.marked[token] = c.marksOf(named)
		}
		return c.marked[token]
	}
	for _, alternative := range s.OneOf {
		rules = append(rules, c.marksOf(alternative)...)
	}
	rules = slices.Concat(rules, c.marks(s.Properties), below("*", c.marksOf(cmp.Or(s.Items, s.AdditionalProperties))))
	if len(rules) > mostMarks {
		return []schema.UpdateRule{{Effect: schema.MayReplace}}
	}
	return rules
}

// below returns rules as seen from one step further out.
func below(step string, rules []schema.UpdateRule) (outer []schema.UpdateRule) {
	for _, rule := range rules {
		outer = append(outer, schema.UpdateRule{Path: append([]string{step}, rule.Path...), Effect: rule.Effect})
	}
	return outer
}

// plain turns a decoded scalar into plain data, in which a whole number is an int64.
func plain(decoded any) any {
	if number, ok := decoded.(float64); ok && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		return int64(number)
	}
	return decoded
}

// summary is the first paragraph of a description. The rest is mostly examples in other languages.
func summary(description string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	return first
}

func support(deprecation string) schema.Support {
	if deprecation == "" {
		return schema.Support{}
	}
	return schema.Support{Status: schema.Deprecated}
}
