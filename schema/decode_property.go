package schema

import (
	"net/url"
	"reflect"
	"slices"
	"strings"
)

func (d *decoder) property(n node) *Property {
	if p, ok := d.decoded[n.pointer]; ok {
		return p
	}
	o, home := d.keywords(n)
	if p, ok := d.decoded[home]; ok {
		return p
	}
	p := &Property{}
	d.decoded[home] = p

	p.Kind, p.Also = mainKind(d.kindsOf(o, map[string]bool{}))
	p.Description = d.text(o["description"])
	p.Default = plain(o["default"].value)
	p.Support = d.support(o["x-support"])
	if c := applicable(d.constraint(o, p.Kind), p.Kind); !reflect.ValueOf(c).IsZero() {
		p.Constraints = append(p.Constraints, c)
	}
	for _, extra := range d.list(o["x-constraints"]) {
		p.Constraints = append(p.Constraints, d.constraint(d.object(extra), p.Kind))
	}
	if p.Kind == List {
		p.Element = d.element(o["items"])
	} else if p.Kind == Map || n.pointer == "" {
		d.fields(p, o)
	}
	return p
}

// keywords returns a schema's keywords with references followed; those beside a
// reference win. Schemas with the same home have the same keywords.
func (d *decoder) keywords(n node) (o object, home string) {
	o, home = object{}, n.pointer
	var visited []string
	for {
		if _, ok := n.value.(bool); ok {
			return o, home
		}
		if slices.Contains(visited, n.pointer) {
			d.fail(n, "the references go round in a circle")
			return o, home
		}
		visited = append(visited, n.pointer)
		if len(o) == 0 {
			home = n.pointer
		}
		own := d.object(n)
		ref, isRef := own["$ref"]
		delete(own, "$ref")
		for key, v := range o {
			own[key] = v
		}
		if o = own; !isRef {
			return o, home
		}
		n = d.target(ref)
	}
}

func (d *decoder) target(ref node) node {
	text := d.text(ref)
	pointer, err := url.PathUnescape(strings.TrimPrefix(text, "#"))
	if err != nil || (text != "#" && !strings.HasPrefix(text, "#/")) {
		d.fail(ref, `a reference must stay in this file, as in "#/definitions/Name"`)
		return node{ref.pointer, true}
	}
	n, ok := d.find(pointer)
	if !ok {
		d.fail(ref, "%q is not in this file", text)
	}
	return n
}

func (d *decoder) kinds(n node) []Kind {
	words := []node{n}
	if _, ok := n.value.([]any); ok || n.value == nil {
		words = d.list(n)
	}
	var kinds []Kind
	for _, word := range words {
		if kind := Kind(d.choice(word, kindWords)); kind != Any {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// kindsOf returns the kinds that a schema accepts, or nil for all. Alternatives
// give the union of theirs.
func (d *decoder) kindsOf(o object, visited map[string]bool) []Kind {
	switch {
	case o["type"].value != nil:
		return d.kinds(o["type"])
	case o["properties"].value != nil, o["patternProperties"].value != nil:
		return []Kind{Map}
	case o["items"].value != nil:
		return []Kind{List}
	}
	var union []Kind
	for _, branch := range d.branches(o) {
		b, home := d.keywords(branch)
		if visited[home] {
			continue
		}
		visited[home] = true
		kinds := d.kindsOf(b, visited)
		if kinds == nil {
			return nil
		}
		union = append(union, kinds...)
	}
	return union
}

func (d *decoder) branches(o object) []node {
	return slices.Concat(d.list(o["oneOf"]), d.list(o["anyOf"]), d.list(o["allOf"]))
}

func mainKind(kinds []Kind) (main Kind, also []Kind) {
	for _, kind := range kinds {
		if main == Any {
			main = kind
		} else if kind != main && !slices.Contains(also, kind) {
			also = append(also, kind)
		}
	}
	return main, also
}

// element returns nil for a boolean schema, and for a list of schemas by position.
func (d *decoder) element(n node) *Property {
	switch n.value.(type) {
	case nil, bool, []any:
		return nil
	}
	return d.property(n)
}

func (d *decoder) fields(p *Property, o object) {
	p.Required = slices.Compact(slices.Sorted(slices.Values(d.texts(o["required"]))))

	additional, patterns := o["additionalProperties"], d.object(o["patternProperties"])
	closed := additional.value == false
	if len(patterns) == 0 {
		p.Element = d.element(additional)
	} else if len(patterns) == 1 && closed {
		// Keys are not matched, so only a lone pattern says what every value is.
		p.Element = d.element(patterns[patterns.names()[0]])
	}
	closed = closed && len(patterns) == 0

	if o["properties"].value == nil && !closed {
		return
	}
	p.Open = !closed
	declared := d.object(o["properties"])
	p.Fields = make(map[string]*Property, len(declared))
	for _, name := range declared.names() {
		p.Fields[name] = d.property(declared[name])
	}
	for _, branch := range d.branches(o) {
		b, _ := d.keywords(branch)
		for name := range d.object(b["properties"]) {
			if p.Fields[name] == nil {
				p.Fields[name] = &Property{}
			}
		}
	}
}

func (d *decoder) constraint(o object, kind Kind) Constraint {
	c := Constraint{
		Pattern: d.text(o["pattern"]),
		Whole:   d.flag(o["x-whole-pattern"]),
		Unique:  d.flag(o["uniqueItems"]),
		Format:  d.text(o["format"]),
	}
	allowed := o["enum"]
	if n := o["enumCaseInsensitive"]; n.value != nil {
		allowed, c.IgnoreCase = n, true
	}
	for _, n := range d.list(allowed) {
		c.Allowed = append(c.Allowed, plain(n.value))
	}
	if n := o["const"]; n.value != nil {
		c.Allowed = []any{plain(n.value)}
	}

	var r Bounds
	r.Min, r.ExclusiveMin = d.bound(o["minimum"], o["exclusiveMinimum"])
	r.Max, r.ExclusiveMax = d.bound(o["maximum"], o["exclusiveMaximum"])
	if r.Min != nil || r.Max != nil {
		c.Range = &r
	}
	least, most := lengthKeywords(kind)
	if length := (Bounds{Min: d.number(o[least]), Max: d.number(o[most])}); length != (Bounds{}) {
		c.Length = &length
	}
	if step := d.number(o["multipleOf"]); step != nil {
		if *step == 0 {
			d.fail(o["multipleOf"], "expected a number other than zero")
		}
		c.Modulo = &Modulo{Step: *step}
		if offset := d.number(o["x-offset"]); offset != nil {
			c.Modulo.Offset = *offset
		}
	}
	return c
}

// bound reads both the boolean and the numeric form of an exclusive bound.
func (d *decoder) bound(inclusive, exclusive node) (*float64, bool) {
	switch exclusive.value.(type) {
	case nil, bool:
		limit := d.number(inclusive)
		return limit, limit != nil && d.flag(exclusive)
	}
	return d.number(exclusive), true
}

func lengthKeywords(kind Kind) (least, most string) {
	switch kind {
	case List:
		return "minItems", "maxItems"
	case Map:
		return "minProperties", "maxProperties"
	}
	return "minLength", "maxLength"
}

// applicable drops what JSON Schema does not apply to a kind, or applies in
// another sense than Constraint does.
func applicable(c Constraint, kind Kind) Constraint {
	if kind != String {
		c.Pattern, c.Whole, c.Format = "", false, ""
	}
	if kind != Integer && kind != Number {
		c.Range, c.Modulo = nil, nil
	}
	if kind != String && kind != List && kind != Map {
		c.Length = nil
	}
	if kind == List {
		c.Allowed, c.IgnoreCase = nil, false
	} else {
		c.Unique = false
	}
	return c
}
