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

// jsonObject is a JSON object under construction.
type jsonObject map[string]any

// set leaves out a zero value, which is what Decode assumes.
func (m jsonObject) set(key string, v any) {
	r := reflect.ValueOf(v)
	isCollection := r.Kind() == reflect.Map || r.Kind() == reflect.Slice
	if r.IsZero() || isCollection && r.Len() == 0 {
		return
	}
	m[key] = v
}

// encoder writes properties as JSON Schema.
type encoder struct {
	// uses counts the places that point to each property.
	uses map[*Property]int
	// refs holds the "$ref" of each property that has been given a definition.
	refs        map[*Property]string
	definitions jsonObject
}

// Encode writes a type as a schema file that Decode reads back. The text is
// indented, and the same for equal types. It panics if a default or an allowed
// value cannot be written as JSON.
func Encode(t *Type) []byte {
	root := t.Properties
	if root == nil {
		root = &Property{Kind: Map}
	}
	e := encoder{uses: map[*Property]int{}, refs: map[*Property]string{root: "#"}, definitions: jsonObject{}}
	e.countUses(root)

	object := e.inline(root, "Item")
	delete(object, "type")
	object["x-format-version"] = formatVersion
	object["typeName"] = t.Name
	object.set("definitions", e.definitions)
	object.set("description", t.Description)
	object.set("documentationUrl", t.DocURL)
	object.set("x-support", encodeSupport(t.Support))
	object.set("x-renames", encodeRenames(t.Renames))
	object.set("x-attributes", encodeAttributes(t.Attributes))
	object.set("x-open-attributes", t.OpenAttributes)
	object.set("x-id-property", t.IDProperty)
	object.set("x-implementation", t.Implementation)
	object.set("x-succeeds", t.Succeeds)
	object.set("x-placeholder", t.Placeholder)
	if t.Stake != (Stake{}) {
		stake := jsonObject{"weight": weightWords[t.Stake.Weight-Stateless]}
		stake.set("loses", t.Stake.Loses)
		object["x-stake"] = stake
	}
	for _, k := range effectKeywords {
		var pointers []string
		for _, rule := range t.Updates {
			if rule.Effect == k.effect {
				pointers = append(pointers, pointerTo(rule.Path))
			}
		}
		object.set(k.keyword, pointers)
	}

	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	if err := out.Encode(object); err != nil {
		panic("schema: " + t.Name + " holds something other than plain data: " + err.Error())
	}
	return text.Bytes()
}

// countUses fills in uses for a property and all below it.
func (e *encoder) countUses(p *Property) {
	if p == nil {
		return
	}
	e.uses[p]++
	if e.uses[p] > 1 {
		return
	}
	for _, field := range p.Fields {
		e.countUses(field)
	}
	e.countUses(p.Element)
}

// property writes a property in place. One that is used more than once, as a
// recursive one is, becomes a reference to a definition with the given name.
func (e *encoder) property(p *Property, name string) jsonObject {
	if p == nil {
		return jsonObject{}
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
	return jsonObject{"$ref": e.refs[p]}
}

// inline writes a property's own keywords. The first constraint uses the standard
// ones, if Decode would read it back unchanged. The others go in "x-constraints".
func (e *encoder) inline(p *Property, name string) jsonObject {
	out := jsonObject{}
	rest := p.Constraints
	if len(rest) > 0 && reflect.DeepEqual(applicablePart(rest[0], p.Kind), rest[0]) {
		out = encodeConstraint(rest[0], p.Kind)
		rest = rest[1:]
	}
	var extra []jsonObject
	for _, c := range rest {
		extra = append(extra, encodeConstraint(c, p.Kind))
	}
	out.set("x-constraints", extra)

	setKinds(out, p.Kind, p.Also)
	out.set("description", p.Description)
	out.set("x-support", encodeSupport(p.Support))
	out.set("required", p.Required)
	for _, flag := range flagKeywords {
		out.set(flag.keyword, *flag.field(p))
	}
	if p.Default != nil {
		out["default"] = encodeData(p.Default)
	}
	if p.Fields != nil {
		fields := jsonObject{}
		for _, field := range slices.Sorted(maps.Keys(p.Fields)) {
			fields[field] = e.property(p.Fields[field], field)
		}
		out["properties"] = fields
	}
	switch {
	case p.Element != nil && p.Kind == List:
		out["items"] = e.property(p.Element, name)
	case p.Fields != nil && !p.Open:
		out["additionalProperties"] = false
	case p.Element != nil:
		out["additionalProperties"] = e.property(p.Element, name)
	}
	return out
}

func setKinds(out jsonObject, kind Kind, also []Kind) {
	if kind == Any {
		return
	}
	out["type"] = kindWords[kind]
	if len(also) > 0 {
		words := []string{kindWords[kind]}
		for _, k := range also {
			words = append(words, kindWords[k])
		}
		out["type"] = words
	}
}

func encodeConstraint(c Constraint, kind Kind) jsonObject {
	out := jsonObject{}
	if len(c.Allowed) > 0 {
		out[either(c.IgnoreCase, "enumCaseInsensitive", "enum")] = encodeData(c.Allowed)
	}
	out.set("pattern", c.Pattern)
	out.set("x-whole-pattern", c.Whole)
	out.set("uniqueItems", c.Unique)
	out.set("format", c.Format)
	if r := c.Range; r != nil {
		out.set(either(r.ExclusiveMin, "exclusiveMinimum", "minimum"), r.Min)
		out.set(either(r.ExclusiveMax, "exclusiveMaximum", "maximum"), r.Max)
	}
	if c.Length != nil {
		least, most := lengthKeywords(kind)
		out.set(least, c.Length.Min)
		out.set(most, c.Length.Max)
	}
	if c.Modulo != nil {
		out.set("multipleOf", c.Modulo.Step)
		out.set("x-offset", c.Modulo.Offset)
	}
	return out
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
		out := make(jsonObject, len(v))
		for key, member := range v {
			out[key] = encodeData(member)
		}
		return out
	}
	return v
}

func encodeSupport(s Support) jsonObject {
	out := jsonObject{}
	if s.Status != Supported {
		out["status"] = statusWords[s.Status]
	}
	out.set("successor", s.Successor)
	out.set("since", s.Since)
	out.set("retired", s.Retired)
	return out
}

func encodeRenames(renames []Rename) []jsonObject {
	var list []jsonObject
	for _, r := range renames {
		out := jsonObject{"from": pointerTo(r.From)}
		if r.To != nil {
			out["to"] = pointerTo(r.To)
		}
		list = append(list, out)
	}
	return list
}

func encodeAttributes(attributes map[string]*Attribute) jsonObject {
	all := jsonObject{}
	for name, attribute := range attributes {
		out := jsonObject{}
		setKinds(out, attribute.Kind, nil)
		out.set("description", attribute.Description)
		out.set("x-support", encodeSupport(attribute.Support))
		out.set("x-echo", attribute.Echo)
		all[name] = out
	}
	return all
}

func pointerTo(path []string) string { return "/properties" + jsonpointer.Join(path...) }
