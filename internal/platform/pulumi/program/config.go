package program

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// config is the Details of a model.Parameter.
type config struct {
	// key is the name under which a stack sets it.
	key string
	// inProgram means that the program declares it, and not the project. Only the project's are checked up front.
	inProgram bool
}

func configOf(p *model.Parameter) config { return p.Details.(config) }

func (r *reader) readConfig(section *syntax.Pair, inProgram bool) {
	// "config" was once the name of the stacks' folder, and may still be that.
	if section == nil || section.Value.Kind == syntax.Null || section.Value.Kind == syntax.String {
		return
	}
	if section.Value.Kind != syntax.Map {
		r.report(read.WrongKind(model.RuleStructure, section, syntax.Map))
		r.module.Incomplete = true
	}
	for _, pair := range section.Value.Pairs {
		name := r.project.ownKey(pair.Name)
		if strings.Contains(name, ":") && !inProgram {
			r.readSetting(&pair, name)
		} else if r.module.Parameters.Get(name) == nil {
			r.module.Parameters.Add(name, r.readParameter(&pair, name, inProgram))
		}
	}
}

// readSetting reads a key of another namespace, which the project may only give a value.
func (r *reader) readSetting(pair *syntax.Pair, name string) {
	written := pair.Value
	if written.Kind == syntax.Map {
		for _, key := range []string{"default", "type"} {
			if declared := written.Pair(key); declared != nil {
				r.errorf(model.RuleParameterDef, declared.Key,
					`%s belongs to another namespace, so it can have a "value" but no %s`,
					model.Quote(pair.Name), model.Quote(key))
			}
		}
		written = written.Get("value")
	}
	if written == nil {
		return
	}
	v := value.FromNode(written)
	if isSecretKey(name) || pair.Value.Get("secret").Is(syntax.Bool) && pair.Value.Get("secret").Bool {
		r.keepSecret(written)
		v = v.Hidden()
	}
	r.project.Settings = append(r.project.Settings, value.Field{Name: name, Key: pair.Key, Value: v})
}

func isSecretKey(key string) bool { return value.Sensitive(key[strings.IndexByte(key, ':')+1:]) }

func (r *reader) readParameter(pair *syntax.Pair, name string, inProgram bool) *model.Parameter {
	p := &model.Parameter{Declaration: declaration(pair)}
	p.Name = name
	details := config{key: name, inProgram: inProgram}
	written := pair.Value
	var keys entries
	if written.Kind == syntax.Map {
		keys = r.keys(written, configKeys, "a config key")
		written = keys.node("default")
		if given := keys.pair("value"); given != nil && written != nil {
			r.errorf(model.RuleParameterDef, given.Key,
				`%s cannot have both a "default" and a "value"`, model.Quote(name))
			r.keepSecret(given.Value)
		} else if given != nil {
			written = given.Value
		}
	}
	if key := keys.node("name"); key != nil {
		details.key = key.Text
	}
	if description := keys.node("description"); description != nil {
		p.Description = description.Text
	}
	p.Details = details
	p.Hidden = keys.isFaulty("secret") || keys.node("secret") != nil && keys.node("secret").Bool
	if written != nil && (p.Hidden || isSecretKey(name) && written.Kind != syntax.Bool) {
		r.keepSecret(written)
	}
	p.Type = r.readConfigType(p, keys, written)
	if p.Type != nil && written != nil && written.Kind != syntax.Null {
		p.Default = conform.Default(p, r.defaultValue(written, inProgram), func(fault model.Fault) {
			fault.Span = written.Span
			r.report(fault.Diagnostic)
		})
	}
	return p
}

// defaultValue is a default as it is written. The program's own may be computed, and is then only known by its text.
func (r *reader) defaultValue(written *syntax.Node, inProgram bool) *value.Value {
	if !inProgram {
		return value.FromNode(written)
	}
	if e := r.expression(written); e.Const != nil {
		return e.Const
	}
	return value.NewCall(schema.Any, "default", value.FromNode(written)).At(written.Span)
}

func (r *reader) readConfigType(p *model.Parameter, keys entries, written *syntax.Node) *model.ParameterType {
	declared := keys.node("type")
	if declared == nil {
		return inferredType(written)
	}
	p.TypeName = declared.Text
	if strings.EqualFold(declared.Text, "array") {
		item := keys.node("items").Get("type")
		if !item.Is(syntax.String) {
			r.errorf(model.RuleParameterDef, declared.Span, `an array needs "items" with a "type"`)
			return nil
		}
		p.TypeName = "array<" + item.Text + ">"
	}
	t := configType(p.TypeName)
	if t == nil {
		names := []string{"string", "integer", "boolean", "array", "object"}
		d := model.Errorf(model.RuleParameterDef, declared.Span, "there is no config type %s", model.Quote(p.TypeName))
		r.report(d.Suggest(declared.Text, slices.Values(names)))
	}
	return t
}

var configKinds = map[string]schema.Kind{
	"string": schema.String, "integer": schema.Integer, "int": schema.Integer, "number": schema.Number,
	"boolean": schema.Boolean, "bool": schema.Boolean, "array": schema.List, "object": schema.Map,
}

// configType returns the type of a name such as "integer" or "List<String>", or nil.
func configType(name string) *model.ParameterType {
	name = strings.ToLower(strings.TrimSpace(name))
	outer, inner, hasItems := strings.Cut(strings.TrimSuffix(name, ">"), "<")
	kind, ok := configKinds[name]
	var item *model.ParameterType
	if hasItems && (outer == "list" || outer == "array") {
		item = configType(inner)
		kind = schema.List
		ok = item != nil
	}
	if !ok {
		return nil
	}
	t := &model.ParameterType{Kind: kind, Property: schema.Property{Kind: kind}, Expected: value.Noun(kind)}
	t.Convert = func(v *value.Value) *value.Value { return convertConfig(v, kind, item) }
	if item != nil {
		t.Expected += " in which each item is " + item.Expected
	}
	return t
}

// inferredType is the type of a key that declares none. It refuses nothing, but reads text as the default's kind.
func inferredType(written *syntax.Node) *model.ParameterType {
	kind := schema.Any
	if written != nil {
		kind = value.FromNode(written).Shape()
	}
	return &model.ParameterType{Kind: kind, Convert: func(v *value.Value) *value.Value {
		if converted := convertConfig(v, kind, nil); converted != nil {
			return converted
		}
		return untyped(v)
	}}
}

// untyped reads a value that nothing declares. Pulumi keeps it as text, and takes that for what it looks like.
func untyped(v *value.Value) *value.Value {
	for _, kind := range []schema.Kind{schema.Boolean, schema.Integer} {
		if converted := convertConfig(v, kind, nil); converted != nil && converted.JSONText() == v.Str {
			return converted
		}
	}
	return v
}

// convertConfig returns a value as one of a kind, or nil. Item is the type of a list's items, and may be nil.
func convertConfig(v *value.Value, kind schema.Kind, item *model.ParameterType) *value.Value {
	if v.Kind == value.String && (kind == schema.List || kind == schema.Map) {
		v = value.ParseJSON(v)
	}
	switch {
	case v == nil || v.Opaque():
		return v
	case v.Kind == value.List && kind == schema.List && item != nil:
		items := v.Parts()
		for i := range items {
			items[i] = item.Convert(items[i])
			if items[i] == nil {
				return nil
			}
		}
		return value.NewList(items...).Rebuilt(v)
	case v.Shape() == kind:
		return v
	case v.Kind != value.String:
		if converted := Scalar(v, kind); converted != nil {
			return converted.Copy().From(v)
		}
	case kind == schema.Boolean && (v.Str == "true" || v.Str == "false"):
		return value.NewBool(v.Str == "true").From(v)
	case kind == schema.Integer || kind == schema.Number:
		if number, err := strconv.ParseFloat(v.Str, 64); err == nil && !math.IsNaN(number) {
			return convertConfig(value.NewFloat(number).From(v), kind, nil)
		}
	}
	return nil
}

// Scalar converts a known boolean or number to another kind, or returns nil. Either fits a string, and a whole number
// is an integer. A string fits nothing else.
func Scalar(v *value.Value, kind schema.Kind) *value.Value {
	switch {
	case kind == schema.String && v.Scalar():
		return value.NewString(scalarText(v))
	case kind == schema.Number && v.Kind == value.Int:
		return v
	case kind == schema.Integer && v.Kind == value.Float && v.Float == math.Trunc(v.Float) && math.Abs(v.Float) < 1<<63:
		return value.NewInt(int64(v.Float))
	}
	return nil
}

// scalarText writes a known scalar. Every number is a float to Pulumi, so 1.0 is "1".
func scalarText(v *value.Value) string {
	if v.Kind == value.Float {
		return strconv.FormatFloat(v.Float, 'f', -1, 64)
	}
	return v.JSONText()
}
