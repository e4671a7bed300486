package schema

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/jsonpointer"
)

// members is a JSON object under construction.
type members map[string]any

// set leaves out a zero value, which is what Decode assumes.
func (m members) set(key string, v any) {
	r := reflect.ValueOf(v)
	if r.IsZero() || (r.Kind() == reflect.Map || r.Kind() == reflect.Slice) && r.Len() == 0 {
		return
	}
	m[key] = v
}

type encoder struct {
	uses        map[*Property]int
	refs        map[*Property]string
	definitions members
}

// Encode writes a type as a schema file that Decode reads back. The text is
// indented, and the same for equal types.
func Encode(t *Type) []byte {
	root := t.Properties
	if root == nil {
		root = &Property{Kind: Map}
	}
	e := encoder{uses: map[*Property]int{}, refs: map[*Property]string{root: "#"}, definitions: members{}}
	e.count(root)

	m := e.inline(root, "Item")
	delete(m, "type")
	m["x-format-version"] = formatVersion
	m["typeName"] = t.Name
	m.set("definitions", e.definitions)
	m.set("description", t.Description)
	m.set("documentationUrl", t.DocURL)
	m.set("x-support", encodeSupport(t.Support))
	m.set("x-renames", encodeRenames(t.Renames))
	m.set("x-attributes", encodeAttributes(t.Attributes))
	m.set("x-open-attributes", t.OpenAttributes)
	m.set("x-id-property", t.IDProperty)
	m.set("x-implementation", t.Implementation)
	m.set("x-succeeds", t.Succeeds)
	m.set("x-placeholder", t.Placeholder)
	if t.Stake != (Stake{}) {
		stake := members{"weight": weightWords[t.Stake.Weight-Stateless]}
		stake.set("loses", t.Stake.Loses)
		m["x-stake"] = stake
	}
	for _, k := range effectKeywords {
		var pointers []string
		for _, rule := range t.Updates {
			if rule.Effect == k.effect {
				pointers = append(pointers, pointerTo(rule.Path))
			}
		}
		m.set(k.keyword, pointers)
	}

	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	if err := out.Encode(m); err != nil {
		panic("schema: " + t.Name + " holds something other than plain data: " + err.Error())
	}
	return text.Bytes()
}

func (e *encoder) count(p *Property) {
	if p == nil {
		return
	}
	if e.uses[p]++; e.uses[p] > 1 {
		return
	}
	for _, field := range p.Fields {
		e.count(field)
	}
	e.count(p.Element)
}

// property writes one that is used twice, as a recursive one is, as a definition.
func (e *encoder) property(p *Property, name string) members {
	if p == nil {
		return members{}
	}
	if e.uses[p] == 1 {
		return e.inline(p, name)
	}
	if _, ok := e.refs[p]; !ok {
		base := strings.ReplaceAll(name, "%", "_")
		key := base
		for n := 2; e.definitions[key] != nil; n++ {
			key = base + strconv.Itoa(n)
		}
		e.refs[p] = "#" + jsonpointer.Join("definitions", key)
		e.definitions[key] = true // Reserves the name while the fields are written.
		e.definitions[key] = e.inline(p, name)
	}
	return members{"$ref": e.refs[p]}
}

func (e *encoder) inline(p *Property, name string) members {
	m := members{}
	rest := p.Constraints
	if len(rest) > 0 && reflect.DeepEqual(applicable(rest[0], p.Kind), rest[0]) {
		m, rest = encodeConstraint(rest[0], p.Kind), rest[1:]
	}
	var extra []members
	for _, c := range rest {
		extra = append(extra, encodeConstraint(c, p.Kind))
	}
	m.set("x-constraints", extra)

	setKinds(m, p.Kind, p.Also)
	m.set("description", p.Description)
	m.set("x-support", encodeSupport(p.Support))
	m.set("required", p.Required)
	if p.Default != nil {
		m["default"] = encodeData(p.Default)
	}
	if p.Fields != nil {
		fields := members{}
		for _, field := range slices.Sorted(maps.Keys(p.Fields)) {
			fields[field] = e.property(p.Fields[field], field)
		}
		m["properties"] = fields
	}
	switch {
	case p.Element != nil && p.Kind == List:
		m["items"] = e.property(p.Element, name)
	case p.Fields != nil && !p.Open:
		m["additionalProperties"] = false
	case p.Element != nil:
		m["additionalProperties"] = e.property(p.Element, name)
	}
	return m
}

func setKinds(m members, kind Kind, also []Kind) {
	if kind == Any {
		return
	}
	m["type"] = kindWords[kind]
	if len(also) > 0 {
		words := []string{kindWords[kind]}
		for _, k := range also {
			words = append(words, kindWords[k])
		}
		m["type"] = words
	}
}

func encodeConstraint(c Constraint, kind Kind) members {
	m := members{}
	if len(c.Allowed) > 0 {
		m[either(c.IgnoreCase, "enumCaseInsensitive", "enum")] = encodeData(c.Allowed)
	}
	m.set("pattern", c.Pattern)
	m.set("x-whole-pattern", c.Whole)
	m.set("uniqueItems", c.Unique)
	m.set("format", c.Format)
	if r := c.Range; r != nil {
		m.set(either(r.ExclusiveMin, "exclusiveMinimum", "minimum"), r.Min)
		m.set(either(r.ExclusiveMax, "exclusiveMaximum", "maximum"), r.Max)
	}
	if l := c.Length; l != nil {
		least, most := lengthKeywords(kind)
		m.set(least, l.Min)
		m.set(most, l.Max)
	}
	if c.Modulo != nil {
		m.set("multipleOf", c.Modulo.Step)
		m.set("x-offset", c.Modulo.Offset)
	}
	return m
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// encodeData keeps a whole float from being read back as an integer.
func encodeData(v any) any {
	switch v := v.(type) {
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return strconv.FormatFloat(v, 'g', -1, 64)
		}
		if v == math.Trunc(v) {
			return json.Number(strconv.FormatFloat(v, 'f', 1, 64))
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = encodeData(item)
		}
		return items
	case map[string]any:
		m := make(members, len(v))
		for key, member := range v {
			m[key] = encodeData(member)
		}
		return m
	}
	return v
}

func encodeSupport(s Support) members {
	m := members{}
	if s.Status != Supported {
		m["status"] = statusWords[s.Status]
	}
	m.set("successor", s.Successor)
	m.set("since", s.Since)
	m.set("retired", s.Retired)
	return m
}

func encodeRenames(renames []Rename) []members {
	var list []members
	for _, r := range renames {
		m := members{"from": pointerTo(r.From)}
		if r.To != nil {
			m["to"] = pointerTo(r.To)
		}
		list = append(list, m)
	}
	return list
}

func encodeAttributes(attributes map[string]*Attribute) members {
	all := members{}
	for name, a := range attributes {
		m := members{}
		setKinds(m, a.Kind, nil)
		m.set("description", a.Description)
		m.set("x-support", encodeSupport(a.Support))
		m.set("x-echo", a.Echo)
		all[name] = m
	}
	return all
}

func pointerTo(path []string) string { return "/properties" + jsonpointer.Join(path...) }
