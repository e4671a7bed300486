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

var effectKeywords = []struct {
	keyword string
	effect  Effect
}{
	{"x-rebuild-properties", Rebuild},
	{"conditionalCreateOnlyProperties", MayReplace},
	{"createOnlyProperties", Replace},
	{"x-immutable-properties", Forbidden},
}

type decoder struct {
	*document
	// decoded is keyed by the identity of a schema. It ties the knots of recursive ones.
	decoded map[uintptr]*Property
}

// Decode reads a schema file: JSON Schema in the shape of CloudFormation's
// resource schemas, as docs/schemas.md describes it. Keywords that it does not
// know are ignored. An error is a *DecodeError.
func Decode(data []byte) (*Type, error) {
	doc, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	d := decoder{doc, map[uintptr]*Property{}}
	t := d.resourceType()
	if d.err != nil {
		return nil, d.err
	}
	return t, nil
}

func (d *decoder) resourceType() *Type {
	o := d.object(d.root)
	if n := o.get("x-format-version"); d.integer(n) > formatVersion {
		d.fail(n, "this file needs a newer stack-lint: the newest format known here is %d", formatVersion)
	}
	t := &Type{
		Name:           d.text(o.get("typeName")),
		Description:    d.text(o.get("description")),
		DocURL:         d.text(o.get("documentationUrl")),
		Support:        d.support(o.get("x-support")),
		Properties:     d.property(d.root),
		OpenAttributes: d.flag(o.get("x-open-attributes")),
		IDProperty:     d.text(o.get("x-id-property")),
		Implementation: d.text(o.get("x-implementation")),
		Succeeds:       d.texts(o.get("x-succeeds")),
		Placeholder:    d.flag(o.get("x-placeholder")),
		Stake:          d.stake(o.get("x-stake")),
	}
	if t.Name == "" {
		d.fail(d.root, `"typeName" is missing: give the name of the resource type`)
	}
	t.Properties.Kind, t.Properties.Description, t.Properties.Support = Map, "", Support{}
	for _, n := range d.list(o.get("x-renames")) {
		t.Renames = append(t.Renames, d.rename(n))
	}
	for _, k := range effectKeywords {
		for _, n := range d.list(o.get(k.keyword)) {
			path, _ := follow(t.Properties, d.propertyPath(n))
			t.Updates = append(t.Updates, UpdateRule{Path: path, Effect: k.effect})
		}
	}
	t.Attributes = d.attributes(o, t.Properties)
	return t
}

func (d *decoder) support(n node) Support {
	if n.value == nil {
		return Support{}
	}
	o := d.object(n)
	s := Support{Successor: d.text(o.get("successor")), Since: d.integer(o.get("since")), Retired: d.integer(o.get("retired"))}
	if status := o.get("status"); status.value != nil {
		s.Status = Status(d.choice(status, statusWords))
	}
	return s
}

func (d *decoder) stake(n node) Stake {
	o := d.object(n)
	s := Stake{Loses: d.text(o.get("loses"))}
	if weight := o.get("weight"); weight.value != nil {
		s.Weight = Stateless + Weight(d.choice(weight, weightWords))
	}
	return s
}

func (d *decoder) rename(n node) Rename {
	o := d.object(n)
	if o.get("from").value == nil {
		d.fail(n, `"from" is missing`)
	}
	r := Rename{From: d.propertyPath(o.get("from"))}
	if to := o.get("to"); to.value != nil {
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

func (d *decoder) attributes(o object, properties *Property) map[string]*Attribute {
	attributes := map[string]*Attribute{}
	for _, n := range d.list(o.get("readOnlyProperties")) {
		path, p := follow(properties, d.propertyPath(n))
		if slices.Contains(path, "*") {
			continue // The items of a list have no attribute names.
		}
		a := &Attribute{}
		if p != nil {
			a.Kind, a.Description = p.Kind, p.Description
		}
		attributes[strings.Join(path, ".")] = a
	}
	declared := d.object(o.get("x-attributes"))
	for _, name := range declared.names() {
		a := d.object(declared.get(name))
		kind, _ := mainKind(d.kinds(a.get("type")))
		attributes[name] = &Attribute{
			Kind:        kind,
			Description: d.text(a.get("description")),
			Support:     d.support(a.get("x-support")),
			Echo:        d.text(a.get("x-echo")),
		}
	}
	if len(attributes) == 0 {
		return nil
	}
	return attributes
}

// follow finds the property at a path, or nil. It also returns the path with a
// "*" for each list that it skips, as many registry schemas do.
func follow(p *Property, steps []string) ([]string, *Property) {
	var path []string
	for _, step := range steps {
		if _, err := strconv.Atoi(step); p != nil && p.Kind == List && step != "*" && err != nil {
			path, p = append(path, "*"), p.Element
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
