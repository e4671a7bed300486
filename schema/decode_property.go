package schema

import (
	"net/url"
	"reflect"
	"slices"
	"strings"
)

// property decodes the schema of one value. All plain references to one definition share a Property.
func (d *decoder) property(n node) *Property {
	keywords, identity := d.keywords(n)
	if p, ok := d.decoded[identity]; ok && identity != 0 {
		return p
	}
	p := &Property{}
	d.decoded[identity] = p // before its fields, which may refer back to it

	p.Kind, p.Also = mainKind(d.kindsOf(keywords, map[uintptr]bool{}))
	p.Description = d.text(keywords.get("description"))
	p.Default = toPlainData(keywords.get("default").value)
	p.Support = d.support(keywords.get("x-support"))
	for _, flag := range flagKeywords {
		*flag.field(p) = d.boolean(keywords.get(flag.keyword))
	}
	if c := applicablePart(d.constraint(keywords, p.Kind), p.Kind); !reflect.ValueOf(c).IsZero() {
		p.Constraints = append(p.Constraints, c)
	}
	for _, extra := range d.list(keywords.get("x-constraints")) {
		p.Constraints = append(p.Constraints, d.constraint(d.object(extra), p.Kind))
	}
	if p.Kind == List {
		p.Element = d.element(keywords.get("items"))
	} else if p.Kind == Map || n.parent == nil {
		d.fields(p, keywords)
	}
	return p
}

// keywords returns a schema's keywords with "$ref" followed; those beside a
// reference win. The identity is that of the first object on the way that is more
// than a bare reference, so schemas with the same identity have the same keywords.
// It is 0 if there is no such object.
func (d *decoder) keywords(n node) (keywords object, identity uintptr) {
	for {
		if _, ok := n.value.(bool); ok {
			return keywords, identity
		}
		own := d.object(n)
		if own == nil {
			return keywords, identity
		}
		if slices.ContainsFunc(keywords, func(layer *node) bool { return layer.identity() == n.identity() }) {
			d.fail(n, "the references go round in a circle")
			return keywords, identity
		}
		keywords = append(keywords, own...)
		ref := own.get("$ref")
		isBareReference := ref.value != nil && len(n.value.(map[string]any)) == 1
		if identity == 0 && !isBareReference {
			identity = n.identity()
		}
		if ref.value == nil {
			return keywords, identity
		}
		n = d.resolveReference(ref)
	}
}

// resolveReference returns the schema that a "$ref" points to.
func (d *decoder) resolveReference(ref node) node {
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

// kinds reads a "type" keyword, which is one word or a list of them. It leaves out "null".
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
func (d *decoder) kindsOf(keywords object, visited map[uintptr]bool) []Kind {
	switch {
	case keywords.get("type").value != nil:
		return d.kinds(keywords.get("type"))
	case keywords.get("properties").value != nil, keywords.get("patternProperties").value != nil:
		return []Kind{Map}
	case keywords.get("items").value != nil:
		return []Kind{List}
	}
	var union []Kind
	for _, branch := range d.branches(keywords) {
		alternative, identity := d.keywords(branch)
		if visited[identity] {
			continue
		}
		visited[identity] = true
		kinds := d.kindsOf(alternative, visited)
		if kinds == nil {
			return nil
		}
		union = append(union, kinds...)
	}
	return union
}

func (d *decoder) branches(keywords object) []node {
	return slices.Concat(d.list(keywords.get("oneOf")), d.list(keywords.get("anyOf")), d.list(keywords.get("allOf")))
}

// mainKind splits kinds into the first and the distinct others, as Property.Kind and Property.Also hold them.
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

// fields fills in what a schema says about the keys of a map.
func (d *decoder) fields(p *Property, keywords object) {
	p.Required = slices.Compact(slices.Sorted(slices.Values(d.texts(keywords.get("required")))))

	additional := keywords.get("additionalProperties")
	patterns := d.object(keywords.get("patternProperties"))
	keyPatterns := patterns.names()
	closed := additional.value == false
	if len(keyPatterns) == 0 {
		p.Element = d.element(additional)
	} else if len(keyPatterns) == 1 && closed {
		// Keys are not matched, so only a lone pattern says what every value is.
		p.Element = d.element(patterns.get(keyPatterns[0]))
	}
	closed = closed && len(keyPatterns) == 0

	if keywords.get("properties").value == nil && !closed {
		return
	}
	p.Open = !closed
	declared := d.object(keywords.get("properties"))
	names := declared.names()
	p.Fields = make(map[string]*Property, len(names))
	for _, name := range names {
		p.Fields[name] = d.property(declared.get(name))
	}
	// A key that only some alternative declares is accepted, with any value.
	for _, branch := range d.branches(keywords) {
		alternative, _ := d.keywords(branch)
		for _, name := range d.object(alternative.get("properties")).names() {
			if p.Fields[name] == nil {
				p.Fields[name] = &Property{}
			}
		}
	}
}
