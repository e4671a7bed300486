package catalog

import (
	"maps"
	"math"
	"slices"

	"stack-lint/schema"
)

// entry is one type as "terraform providers schema -json" prints it. The generator adds
// what it learnt from the provider under keys of its own, so one reader serves both.
type entry struct {
	Block *block `json:"block"`

	// Shared holds the blocks that occur more than once. One wafv2 type has 21,265 attributes without it.
	Shared      []*block            `json:"shared"`
	Moving      map[string][]string `json:"moving"`
	Conflicts   [][]string          `json:"conflicts"`
	ExactlyOne  [][]string          `json:"exactly_one"`
	AtLeastOne  [][]string          `json:"at_least_one"`
	Needs       map[string][]string `json:"needs"`
	ZeroIsUnset bool                `json:"zero_is_unset"`
}

// block is the body of a type, of a nested block or of a nested attribute.
type block struct {
	Attributes map[string]*member `json:"attributes"`
	BlockTypes map[string]*member `json:"block_types"`
	Deprecated bool               `json:"deprecated"`
	// Nesting is set on the body of a nested attribute.
	Nesting string `json:"nesting_mode"`
	// Same, if not zero, says that this is a block of entry.Shared, counting from 1.
	Same int `json:"same"`
}

// member is an attribute or a nested block.
type member struct {
	Type       any    `json:"type"`
	NestedType *block `json:"nested_type"`
	Required   bool   `json:"required"`
	Optional   bool   `json:"optional"`
	Computed   bool   `json:"computed"`
	Sensitive  bool   `json:"sensitive"`
	WriteOnly  bool   `json:"write_only"`
	Deprecated bool   `json:"deprecated"`

	Block    *block `json:"block"`
	Nesting  string `json:"nesting_mode"`
	MinItems int    `json:"min_items"`
	MaxItems int    `json:"max_items"`

	// Change is the effect of changing the value or anything in it: a key of effects, or "inside" if the
	// members of its body say. Resize is then the effect of adding or removing an item.
	Change     string   `json:"change"`
	Resize     string   `json:"resize"`
	Default    any      `json:"default"`
	Enum       []any    `json:"enum"`
	IgnoreCase bool     `json:"ignore_case"`
	Min        *float64 `json:"min"`
	Max        *float64 `json:"max"`
	MinLength  *float64 `json:"min_length"`
	MaxLength  *float64 `json:"max_length"`
	Format     string   `json:"format"`
}

// effects gives the meaning of member.Change. What was not decided has no word.
var effects = map[string]schema.Effect{
	"":        schema.MayReplace,
	"depends": schema.MayReplace,
	"replace": schema.Replace,
	"update":  schema.InPlace,
}

var primitiveKinds = map[string]schema.Kind{"string": schema.String, "number": schema.Number, "bool": schema.Boolean}

// resourceType is all that is known of one type.
type resourceType struct {
	schema *schema.Type
	facts  Facts
}

// builder turns an entry into a resourceType.
type builder struct {
	*entry
	// bodies holds the Property of each block, so that a shared one is built once.
	bodies map[*block]*schema.Property
	result *resourceType
}

// build works out the effects of changes only for a managed resource.
func (e *entry) build(name string, managed bool) *resourceType {
	t := &schema.Type{Name: name, Attributes: map[string]*schema.Attribute{}}
	facts := Facts{
		Moving:      e.Moving,
		Conflicts:   e.Conflicts,
		ExactlyOne:  e.ExactlyOne,
		AtLeastOne:  e.AtLeastOne,
		Needs:       e.Needs,
		ZeroIsUnset: e.ZeroIsUnset,
	}
	b := builder{entry: e, bodies: map[*block]*schema.Property{}, result: &resourceType{t, facts}}
	root := b.resolve(e.Block)
	t.Properties = b.body(root)
	t.Support = support(root.Deprecated)
	for field, p := range t.Properties.Fields {
		attribute := &schema.Attribute{Kind: p.Kind, Support: p.Support}
		if !p.ReadOnly && !p.WriteOnly {
			attribute.Echo = field
		}
		t.Attributes[field] = attribute
	}
	if managed {
		b.addUpdates(root, nil)
	}
	return b.result
}

// resolve follows a reference to a shared block. An absent block is an empty one.
func (b *builder) resolve(body *block) *block {
	switch {
	case body == nil:
		return &block{}
	case body.Same > 0 && body.Same <= len(b.Shared):
		return b.Shared[body.Same-1]
	}
	return body
}

func (b *builder) body(body *block) *schema.Property {
	if p, ok := b.bodies[body]; ok {
		return p
	}
	p := &schema.Property{Kind: schema.Map, Fields: map[string]*schema.Property{}}
	b.bodies[body] = p
	for name, m := range body.members() {
		p.Fields[name] = b.property(m)
		if m.Required || m.MinItems > 0 {
			p.Required = append(p.Required, name)
		}
	}
	slices.Sort(p.Required)
	return p
}

func (body *block) members() map[string]*member {
	members := make(map[string]*member, len(body.Attributes)+len(body.BlockTypes))
	maps.Copy(members, body.Attributes)
	maps.Copy(members, body.BlockTypes)
	maps.DeleteFunc(members, func(_ string, m *member) bool { return m == nil })
	return members
}

// inside returns the body of a nested block or nested attribute and how it is nested, or else nil.
func (b *builder) inside(m *member) (body *block, nesting string) {
	switch {
	case m.NestedType != nil:
		return b.resolve(m.NestedType), b.resolve(m.NestedType).Nesting
	case m.Nesting != "":
		return b.resolve(m.Block), m.Nesting
	}
	return nil, ""
}

func (b *builder) property(m *member) *schema.Property {
	body, nesting := b.inside(m)
	p := ofType(m.Type)
	if body != nil {
		p = collection(nesting, b.body(body))
	}
	p.Block = m.Nesting != ""
	p.Computed = m.Computed && m.Optional
	p.ReadOnly = m.readOnly()
	p.Sensitive = m.Sensitive
	p.WriteOnly = m.WriteOnly
	p.Support = support(m.Deprecated || body != nil && body.Deprecated)
	p.Default = plain(m.Default)
	if size := m.size(); p.Kind == schema.List && size != (schema.Bounds{}) {
		p.Constraints = []schema.Constraint{{Length: &size}}
	}
	if body == nil {
		innermost := p
		for innermost.Element != nil {
			innermost = innermost.Element
		}
		innermost.Constraints = m.constraints()
	}
	return p
}

func (m *member) readOnly() bool { return m.Computed && !m.Optional && !m.Required }

// size bounds the number of blocks in a list.
func (m *member) size() (size schema.Bounds) {
	if m.MinItems > 0 {
		size.Min = new(float64(m.MinItems))
	}
	if m.MaxItems > 0 {
		size.Max = new(float64(m.MaxItems))
	}
	return size
}

// constraints limit an attribute's value or, in a collection, each item.
func (m *member) constraints() []schema.Constraint {
	c := schema.Constraint{IgnoreCase: m.IgnoreCase, Format: m.Format}
	for _, value := range m.Enum {
		c.Allowed = append(c.Allowed, plain(value))
	}
	if m.Min != nil || m.Max != nil {
		c.Range = &schema.Bounds{Min: m.Min, Max: m.Max}
	}
	if m.MinLength != nil || m.MaxLength != nil {
		c.Length = &schema.Bounds{Min: m.MinLength, Max: m.MaxLength}
	}
	if c.Allowed == nil && c.Range == nil && c.Length == nil && c.Format == "" {
		return nil
	}
	return []schema.Constraint{c}
}

// ofType reads a type in go-cty's notation: "string", ["list", "number"], ["object", {"a": "bool"}].
func ofType(notation any) *schema.Property {
	if word, ok := notation.(string); ok {
		return &schema.Property{Kind: primitiveKinds[word]}
	}
	parts, _ := notation.([]any)
	if len(parts) < 2 {
		return &schema.Property{}
	}
	word, _ := parts[0].(string)
	switch word {
	case "object":
		p := &schema.Property{Kind: schema.Map, Fields: map[string]*schema.Property{}}
		fields, _ := parts[1].(map[string]any)
		for name, field := range fields {
			p.Fields[name] = ofType(field)
		}
		return p
	case "tuple":
		return &schema.Property{Kind: schema.List}
	}
	return collection(word, ofType(parts[1]))
}

// collection returns a new Property for a list, set or map of elements, or else for a single one.
func collection(nesting string, element *schema.Property) *schema.Property {
	switch nesting {
	case "list", "set":
		return &schema.Property{Kind: schema.List, Unordered: nesting == "set", Element: element}
	case "map":
		return &schema.Property{Kind: schema.Map, Element: element}
	}
	return new(*element)
}

func (b *builder) addUpdates(body *block, above []string) {
	members := body.members()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		m := members[name]
		path := append(slices.Clip(above), name)
		inner, nesting := b.inside(m)
		if m.Change != "inside" || inner == nil {
			if effect := effects[m.Change]; effect != schema.InPlace && !m.readOnly() {
				b.result.schema.Updates = append(b.result.schema.Updates, schema.UpdateRule{Path: path, Effect: effect})
			}
			continue
		}
		if effect := effects[m.Resize]; effect != schema.InPlace {
			b.result.facts.Resizes = append(b.result.facts.Resizes, schema.UpdateRule{Path: path, Effect: effect})
		}
		if nesting != "single" && nesting != "group" {
			path = append(slices.Clip(path), "*")
		}
		b.addUpdates(inner, path)
	}
}

func support(deprecated bool) schema.Support {
	if deprecated {
		return schema.Support{Status: schema.Deprecated}
	}
	return schema.Support{}
}

// plain turns a decoded JSON value into the plain data of package schema, in which a whole number is an int64.
func plain(value any) any {
	switch value := value.(type) {
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return int64(value)
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = plain(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, item := range value {
			members[key] = plain(item)
		}
		return members
	}
	return value
}
