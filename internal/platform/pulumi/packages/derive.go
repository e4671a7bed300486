package packages

import (
	"slices"
	"strings"

	"stack-lint/schema"
)

// derive gives the source Pulumi's names and shapes. Packages depart from the rules here and there, so the result
// requires nothing, and accepts what such a departure would look like: an object for a list, or an asset for a text.
func (o *origin) derive(token string) *schema.Type {
	inputs := o.source.Properties
	t := &schema.Type{
		Name:           token,
		Implementation: anyResource,
		Stake:          o.source.Stake,
		Properties:     o.property(inputs, map[*schema.Property]*schema.Property{}),
		Attributes:     map[string]*schema.Attribute{"id": {Kind: schema.String}, "urn": {Kind: schema.String}},
		OpenAttributes: true,
	}
	t.Properties.Also = nil
	for field, p := range inputs.Fields {
		name := o.name(inputs, field)
		if p.WriteOnly || name == "id" {
			continue
		}
		t.Attributes[name] = &schema.Attribute{}
		if t.Properties.Fields[name] != nil {
			t.Attributes[name].Echo = name
		}
	}
	for attribute := range o.source.Attributes {
		// CloudFormation also names the fields of an output, as in "Endpoint.Address".
		top, _, _ := strings.Cut(attribute, ".")
		if name := o.name(inputs, top); t.Attributes[name] == nil {
			t.Attributes[name] = &schema.Attribute{}
		}
	}
	for _, rule := range o.source.Updates {
		t.Updates = append(t.Updates, schema.UpdateRule{Path: o.ownPath(rule.Path), Effect: rule.Effect})
	}
	if IsProvider(token) {
		t.Stake = schema.Stake{Weight: schema.Stateless}
		t.Updates = providerUpdates(PackageOf(token))
	}
	return t
}

// property converts one of the source's. Done has those that are converted, since they may hold themselves.
func (o *origin) property(source *schema.Property, done map[*schema.Property]*schema.Property) *schema.Property {
	if source == nil || done[source] != nil {
		return done[source]
	}
	shape := source
	if o.isFlattened(source) && source.Element != nil {
		shape = source.Element
	}
	p := &schema.Property{
		Kind:      shape.Kind,
		Also:      slices.Clone(shape.Also),
		Unordered: shape.Unordered,
		Computed:  source.Computed,
		Sensitive: source.Sensitive,
	}
	done[source] = p
	if shape == source && p.Kind != schema.List && p.Kind != schema.Map {
		p.Default = source.Default
	}
	if p.Kind == schema.String || p.Kind == schema.List || p.Kind == schema.Map || shape != source {
		p.Also = append(p.Also, schema.List, schema.Map)
	}
	for _, c := range shape.Constraints {
		if len(c.Allowed) > 0 && p.Kind == schema.String {
			p.Constraints = append(p.Constraints, schema.Constraint{Allowed: c.Allowed, IgnoreCase: true})
		}
	}
	p.Element = o.property(shape.Element, done)
	if shape.Fields != nil {
		p.Open = shape.Open
		p.Fields = make(map[string]*schema.Property, len(shape.Fields))
	}
	for field, sub := range shape.Fields {
		if !sub.ReadOnly && (field != "id" || shape != o.source.Properties) {
			p.Fields[o.name(shape, field)] = o.property(sub, done)
		}
	}
	return p
}

// ownPath turns a path of the source into Pulumi's.
func (o *origin) ownPath(path []string) (own []string) {
	p := o.source.Properties
	for _, step := range path {
		switch {
		case p == nil:
			own = append(own, step)
		case p.Fields[step] != nil:
			own = append(own, o.name(p, step))
			p = p.Fields[step]
		case o.isFlattened(p):
			p = p.Element
		default:
			own = append(own, step)
			p = p.Element
		}
	}
	return own
}

// sourcePath turns one of Pulumi's paths into the source's, and returns the property there.
// It is not known if the path names a field that the source lacks.
func (o *origin) sourcePath(own []string) (path []string, p *schema.Property, known bool) {
	p = o.source.Properties
	for _, step := range own {
		if p != nil && p.Kind == schema.List && !isIndex(step) {
			path = append(path, "0")
			p = p.Element
		}
		switch {
		case p == nil:
		case p.Fields != nil && !isIndex(step):
			field, sub := o.field(p, step)
			if sub == nil && !p.Open {
				return nil, nil, false
			}
			step = field
			p = sub
		case p.Kind == schema.String || p.Fields != nil:
			// Pulumi takes an asset or a document here, or a list for the source's single block.
			return path, p, true
		default:
			p = p.Element
		}
		path = append(path, step)
	}
	return path, p, true
}

func isIndex(step string) bool {
	return step != "" && !slices.ContainsFunc([]byte(step), func(c byte) bool { return c < '0' || c > '9' })
}

// sourceData turns plain data into what the source's property would hold.
func (o *origin) sourceData(p *schema.Property, data any) any {
	if p == nil || data == nil {
		return data
	}
	switch data := data.(type) {
	case schema.Unknown:
		return data
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = o.sourceData(p.Element, item)
		}
		return items
	case map[string]any:
		if p.Kind == schema.List {
			break
		}
		fields := make(map[string]any, len(data))
		for name, member := range data {
			sub := p.Element
			if p.Fields != nil {
				name, sub = o.field(p, name)
			}
			fields[name] = o.sourceData(sub, member)
		}
		return fields
	}
	if p.Kind == schema.List {
		return []any{o.sourceData(p.Element, data)}
	}
	return data
}

// sourceView shows a resource to the rules of its origin. It implements schema.Resource.
type sourceView struct {
	schema.Resource
	origin           *origin
	effective, given any
}

func (o *origin) view(r schema.Resource) sourceView {
	inputs := o.source.Properties
	return sourceView{r, o, o.sourceData(inputs, r.Get()), o.sourceData(inputs, r.Given())}
}

func (v sourceView) Type() *schema.Type               { return v.origin.source }
func (v sourceView) Get(path ...string) any           { return dataAt(v.effective, path) }
func (v sourceView) Given(path ...string) any         { return dataAt(v.given, path) }
func (sourceView) Key(string) any                     { return nil }
func (sourceView) Referent(...string) schema.Resource { return nil }
