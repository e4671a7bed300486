package schema

import (
	"net/url"
	"reflect"
	"slices"
	"strings"
)

func (d *decoder) property(n node) *Property {
	o, home := d.keywords(n)
	if p, ok := d.decoded[home]; ok && home != 0 {
		return p
	}
	p := &Property{}
	d.decoded[home] = p

	p.Kind, p.Also = mainKind(d.kindsOf(o, map[uintptr]bool{}))
	p.Description = d.text(o.get("description"))
	p.Default = plain(o.get("default").value)
	p.Support = d.support(o.get("x-support"))
	if c := applicable(d.constraint(o, p.Kind), p.Kind); !reflect.ValueOf(c).IsZero() {
		p.Constraints = append(p.Constraints, c)
	}
	for _, extra := range d.list(o.get("x-constraints")) {
		p.Constraints = append(p.Constraints, d.constraint(d.object(extra), p.Kind))
	}
	if p.Kind == List {
		p.Element = d.element(o.get("items"))
	} else if p.Kind == Map || n.parent == nil {
		d.fields(p, o)
	}
	return p
}

// keywords returns a schema's keywords with references followed; those beside a
// reference win. Schemas with the same home have the same keywords.
func (d *decoder) keywords(n node) (o object, home uintptr) {
	for {
		if _, ok := n.value.(bool); ok {
			return o, home
		}
		own := d.object(n)
		if own == nil {
			return o, home
		}
		if slices.ContainsFunc(o, func(layer *node) bool { return layer.identity() == n.identity() }) {
			d.fail(n, "the references go round in a circle")
			return o, home
		}
		o = append(o, own...)
		ref := own.get("$ref")
		if home == 0 && (ref.value == nil || len(n.value.(map[string]any)) > 1) {
			home = n.identity()
		}
		if ref.value == nil {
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
		return node{value: true}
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
func (d *decoder) kindsOf(o object, visited map[uintptr]bool) []Kind {
	switch {
	case o.get("type").value != nil:
		return d.kinds(o.get("type"))
	case o.get("properties").value != nil, o.get("patternProperties").value != nil:
		return []Kind{Map}
	case o.get("items").value != nil:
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
	return slices.Concat(d.list(o.get("oneOf")), d.list(o.get("anyOf")), d.list(o.get("allOf")))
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
	p.Required = slices.Compact(slices.Sorted(slices.Values(d.texts(o.get("required")))))

	additional, patterns := o.get("additionalProperties"), d.object(o.get("patternProperties"))
	keyPatterns := patterns.names()
	closed := additional.value == false
	if len(keyPatterns) == 0 {
		p.Element = d.element(additional)
	} else if len(keyPatterns) == 1 && closed {
		// Keys are not matched, so only a lone pattern says what every value is.
		p.Element = d.element(patterns.get(keyPatterns[0]))
	}
	closed = closed && len(keyPatterns) == 0

	if o.get("properties").value == nil && !closed {
		return
	}
	p.Open = !closed
	declared := d.object(o.get("properties"))
	names := declared.names()
	p.Fields = make(map[string]*Property, len(names))
	for _, name := range names {
		p.Fields[name] = d.property(declared.get(name))
	}
	for _, branch := range d.branches(o) {
		b, _ := d.keywords(branch)
		for _, name := range d.object(b.get("properties")).names() {
			if p.Fields[name] == nil {
				p.Fields[name] = &Property{}
			}
		}
	}
}

func (d *decoder) constraint(o object, kind Kind) Constraint {
	c := Constraint{
		Pattern: d.text(o.get("pattern")),
		Whole:   d.flag(o.get("x-whole-pattern")),
		Unique:  d.flag(o.get("uniqueItems")),
		Format:  d.text(o.get("format")),
	}
	allowed := o.get("enum")
	if n := o.get("enumCaseInsensitive"); n.value != nil {
		allowed, c.IgnoreCase = n, true
	}
	for _, n := range d.list(allowed) {
		c.Allowed = append(c.Allowed, plain(n.value))
	}
	if n := o.get("const"); n.value != nil {
		c.Allowed = []any{plain(n.value)}
	}

	var r Bounds
	r.Min, r.ExclusiveMin = d.bound(o.get("minimum"), o.get("exclusiveMinimum"))
	r.Max, r.ExclusiveMax = d.bound(o.get("maximum"), o.get("exclusiveMaximum"))
	if r.Min != nil || r.Max != nil {
		c.Range = &r
	}
	least, most := lengthKeywords(kind)
	if length := (Bounds{Min: d.number(o.get(least)), Max: d.number(o.get(most))}); length != (Bounds{}) {
		c.Length = &length
	}
	if step := d.number(o.get("multipleOf")); step != nil {
		if *step == 0 {
			d.fail(o.get("multipleOf"), "expected a number other than zero")
		}
		c.Modulo = &Modulo{Step: *step}
		if offset := d.number(o.get("x-offset")); offset != nil {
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
