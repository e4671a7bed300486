package schema

import (
	"slices"
	"strconv"
	"strings"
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
	// decoded is keyed by pointer. It ties the knots of recursive schemas.
	decoded map[string]*Property
}

// Decode reads a schema file: JSON Schema in the shape of CloudFormation's
// resource schemas, as docs/schemas.md describes it. Keywords that it does not
// know are ignored. An error is a *DecodeError.
func Decode(data []byte) (*Type, error) {
	doc, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	d := decoder{doc, map[string]*Property{}}
	t := d.resourceType()
	if d.err != nil {
		return nil, d.err
	}
	return t, nil
}

func (d *decoder) resourceType() *Type {
	o := d.object(d.root)
	if n := o["x-format-version"]; d.integer(n) > formatVersion {
		d.fail(n, "this file needs a newer stack-lint: the newest format known here is %d", formatVersion)
	}
	t := &Type{
		Name:           d.text(o["typeName"]),
		Description:    d.text(o["description"]),
		DocURL:         d.text(o["documentationUrl"]),
		Support:        d.support(o["x-support"]),
		Properties:     d.property(d.root),
		OpenAttributes: d.flag(o["x-open-attributes"]),
		IDProperty:     d.text(o["x-id-property"]),
		Implementation: d.text(o["x-implementation"]),
		Succeeds:       d.texts(o["x-succeeds"]),
		Placeholder:    d.flag(o["x-placeholder"]),
		Stake:          d.stake(o["x-stake"]),
	}
	if t.Name == "" {
		d.fail(d.root, `"typeName" is missing: give the name of the resource type`)
	}
	t.Properties.Kind, t.Properties.Description, t.Properties.Support = Map, "", Support{}
	for _, n := range d.list(o["x-renames"]) {
		t.Renames = append(t.Renames, d.rename(n))
	}
	for _, k := range effectKeywords {
		for _, n := range d.list(o[k.keyword]) {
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
	s := Support{Successor: d.text(o["successor"]), Since: d.integer(o["since"]), Retired: d.integer(o["retired"])}
	if status, ok := o["status"]; ok {
		s.Status = Status(d.choice(status, statusWords))
	}
	return s
}

func (d *decoder) stake(n node) Stake {
	o := d.object(n)
	s := Stake{Loses: d.text(o["loses"])}
	if weight, ok := o["weight"]; ok {
		s.Weight = Stateless + Weight(d.choice(weight, weightWords))
	}
	return s
}

func (d *decoder) rename(n node) Rename {
	o := d.object(n)
	if o["from"].value == nil {
		d.fail(n, `"from" is missing`)
	}
	r := Rename{From: d.propertyPath(o["from"])}
	if to := o["to"]; to.value != nil {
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
	return splitPointer(pointer)[1:]
}

func (d *decoder) attributes(o object, properties *Property) map[string]*Attribute {
	attributes := map[string]*Attribute{}
	for _, n := range d.list(o["readOnlyProperties"]) {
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
	declared := d.object(o["x-attributes"])
	for _, name := range declared.names() {
		a := d.object(declared[name])
		kind, _ := mainKind(d.kinds(a["type"]))
		attributes[name] = &Attribute{
			Kind:        kind,
			Description: d.text(a["description"]),
			Support:     d.support(a["x-support"]),
			Echo:        d.text(a["x-echo"]),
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
