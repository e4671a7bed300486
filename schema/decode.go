package schema

import (
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/jsonpointer"
)

// formatVersion is the newest "x-format-version" that Decode understands.
const formatVersion = 1

const propertiesPointer = "/properties/"

// The words of the file format, in the order of the constants they stand for.
var (
	kindWords   = []string{"null", "string", "integer", "number", "boolean", "array", "object"}
	statusWords = []string{"supported", "unsupported", "deprecated", "hidden", "unimplemented"}
	weightWords = []string{"stateless", "ordinary", "secret", "address", "server", "data"}
)

// effectKeywords are the keywords that list the properties whose change has an effect.
var effectKeywords = []struct {
	keyword string
	effect  Effect
}{
	{"x-rebuild-properties", Rebuild},
	{"conditionalCreateOnlyProperties", MayReplace},
	{"createOnlyProperties", Replace},
	{"x-immutable-properties", Forbidden},
}

// flagKeywords are the keywords that set the flags of a Property.
var flagKeywords = []struct {
	keyword string
	field   func(*Property) *bool
}{
	{"x-unordered", func(p *Property) *bool { return &p.Unordered }},
	{"x-computed", func(p *Property) *bool { return &p.Computed }},
	{"x-read-only", func(p *Property) *bool { return &p.ReadOnly }},
	{"x-block", func(p *Property) *bool { return &p.Block }},
	{"x-sensitive", func(p *Property) *bool { return &p.Sensitive }},
	{"x-write-only", func(p *Property) *bool { return &p.WriteOnly }},
}

// decoder turns a parsed schema file into a Type.
type decoder struct {
	*document
	// decoded holds the Property of each schema, by its identity. A recursive
	// schema finds itself here, and so becomes a cycle of pointers.
	decoded map[uintptr]*Property
}

// Decode reads a schema file: JSON Schema in the shape of CloudFormation's
// resource schemas, as docs/schemas.md describes it. A small one is:
//
//	{
//	  "typeName": "Acme::Disk",
//	  "properties": {"zone": {"type": "string"}},
//	  "createOnlyProperties": ["/properties/zone"]
//	}
//
// Keywords that it does not know are ignored, and no other file is ever read.
// An error is a *DecodeError, for the first fault that was found.
func Decode(data []byte) (*Type, error) {
	doc, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	return decodeType(doc)
}

func decodeType(doc *document) (*Type, error) {
	d := decoder{doc, map[uintptr]*Property{}}
	t := d.resourceType()
	if d.err != nil {
		return nil, d.err
	}
	return t, nil
}

func (d *decoder) resourceType() *Type {
	keywords := d.object(d.root)
	if n := keywords.get("x-format-version"); d.integer(n) > formatVersion {
		d.fail(n, "this file needs a newer stack-lint: the newest format known here is %d", formatVersion)
	}
	t := &Type{
		Name:           d.text(keywords.get("typeName")),
		Description:    d.text(keywords.get("description")),
		DocURL:         d.text(keywords.get("documentationUrl")),
		Support:        d.support(keywords.get("x-support")),
		Properties:     d.property(d.root),
		OpenAttributes: d.boolean(keywords.get("x-open-attributes")),
		IDProperty:     d.text(keywords.get("x-id-property")),
		Implementation: d.text(keywords.get("x-implementation")),
		Succeeds:       d.texts(keywords.get("x-succeeds")),
		Placeholder:    d.boolean(keywords.get("x-placeholder")),
		Stake:          d.stake(keywords.get("x-stake")),
	}
	if t.Name == "" {
		d.fail(d.root, `"typeName" is missing: give the name of the resource type`)
	}
	// The root describes both the type and its properties. Its description and support belong to the type.
	t.Properties.Kind = Map
	t.Properties.Description = ""
	t.Properties.Support = Support{}
	for _, n := range d.list(keywords.get("x-renames")) {
		t.Renames = append(t.Renames, d.rename(n))
	}
	for _, k := range effectKeywords {
		for _, n := range d.list(keywords.get(k.keyword)) {
			path, _ := findProperty(t.Properties, d.propertyPath(n))
			t.Updates = append(t.Updates, UpdateRule{Path: path, Effect: k.effect})
		}
	}
	t.Attributes = d.attributes(keywords, t.Properties)
	return t
}

func (d *decoder) support(n node) Support {
	if n.value == nil {
		return Support{}
	}
	keywords := d.object(n)
	s := Support{
		Successor: d.text(keywords.get("successor")),
		Since:     d.integer(keywords.get("since")),
		Retired:   d.integer(keywords.get("retired")),
	}
	if status := keywords.get("status"); status.value != nil {
		s.Status = Status(d.choice(status, statusWords))
	}
	return s
}

func (d *decoder) stake(n node) Stake {
	keywords := d.object(n)
	s := Stake{Loses: d.text(keywords.get("loses"))}
	if weight := keywords.get("weight"); weight.value != nil {
		s.Weight = Stateless + Weight(d.choice(weight, weightWords))
	}
	return s
}

func (d *decoder) rename(n node) Rename {
	keywords := d.object(n)
	if keywords.get("from").value == nil {
		d.fail(n, `"from" is missing`)
	}
	r := Rename{From: d.propertyPath(keywords.get("from"))}
	if to := keywords.get("to"); to.value != nil {
		r.To = d.propertyPath(to)
	}
	return r
}

func (d *decoder) propertyPath(n node) []string {
	pointer := d.text(n)
	if !strings.HasPrefix(pointer, propertiesPointer) {
		d.fail(n, "expected a pointer such as %q", propertiesPointer+"name")
		return nil
	}
	return jsonpointer.Split(pointer)[1:]
}

// attributes reads the read-only properties, and then "x-attributes", which wins. It returns nil if there are none.
func (d *decoder) attributes(keywords object, properties *Property) map[string]*Attribute {
	attributes := map[string]*Attribute{}
	for _, n := range d.list(keywords.get("readOnlyProperties")) {
		path, p := findProperty(properties, d.propertyPath(n))
		if slices.Contains(path, "*") {
			continue // The items of a list have no attribute names.
		}
		attribute := &Attribute{}
		if p != nil {
			attribute.Kind = p.Kind
			attribute.Description = p.Description
		}
		attributes[strings.Join(path, ".")] = attribute
	}
	declared := d.object(keywords.get("x-attributes"))
	for _, name := range declared.names() {
		declaration := d.object(declared.get(name))
		kind, _ := mainKind(d.kinds(declaration.get("type")))
		attributes[name] = &Attribute{
			Kind:        kind,
			Description: d.text(declaration.get("description")),
			Support:     d.support(declaration.get("x-support")),
			Echo:        d.text(declaration.get("x-echo")),
		}
	}
	if len(attributes) == 0 {
		return nil
	}
	return attributes
}

// findProperty finds the property at a path, or nil. Many registry schemas leave out
// the step into a list, and write Tags/Key for Tags/*/Key, so it also returns the
// path with those steps put in.
func findProperty(p *Property, steps []string) ([]string, *Property) {
	var path []string
	for _, step := range steps {
		_, err := strconv.Atoi(step)
		namesItem := step == "*" || err == nil
		if p != nil && p.Kind == List && !namesItem {
			path = append(path, "*")
			p = p.Element
		}
		path = append(path, step)
		if p == nil {
			continue
		}
		if field, ok := p.Fields[step]; ok {
			p = field
		} else {
			p = p.Element
		}
	}
	return path, p
}
