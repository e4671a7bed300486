package convert_test

import (
	"testing"

	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func literal(text string) *value.Value {
	return value.FromNode(hcl.ParseExpression(source.NewFile("main.tf", text)).Root)
}

var (
	anything = &convert.Type{}
	text     = &convert.Type{Kind: schema.String}
	number   = &convert.Type{Kind: schema.Number}
	disk     = &convert.Type{Kind: schema.Map, Fields: map[string]*convert.Type{
		"name": text,
		"size": {Kind: schema.Number, Optional: true, Default: literal(`"10"`)},
		"note": {Kind: schema.String, Optional: true},
	}}
	server = &convert.Type{Kind: schema.Map, Fields: map[string]*convert.Type{
		"disk": {Kind: schema.Map, Fields: disk.Fields, Optional: true, Default: literal(`{ name = "root" }`)},
	}}
	pair = &convert.Type{Kind: schema.List, Items: []*convert.Type{text, number}}
)

func listOf(t *convert.Type) *convert.Type { return &convert.Type{Kind: schema.List, Element: t} }

func setOf(t *convert.Type) *convert.Type {
	return &convert.Type{Kind: schema.List, Element: t, Set: true}
}

func mapOf(t *convert.Type) *convert.Type { return &convert.Type{Kind: schema.Map, Element: t} }

func parameter(name string, kind schema.Kind) *value.Value {
	return value.NewUnknown(kind, value.Term{Op: value.Parameter, Name: name})
}

func TestTo(t *testing.T) {
	for _, test := range []struct {
		to          *convert.Type
		given, want string
	}{
		{disk, `{ name = 1, extra = true }`, `{"name": "1", "note": null, "size": 10}`},
		{disk, `{ name = null, size = null, note = "a" }`, `{"name": null, "note": "a", "size": 10}`},
		{disk, `{ size = 1 }`, `must have the attribute "name"`},
		{disk, `[]`, `must be an object, not a list`},
		{disk, `null`, `null`},
		{server, `{}`, `{"disk": {"name": "root", "note": null, "size": 10}}`},
		{server, `{ disk = { name = "a" } }`, `{"disk": {"name": "a", "note": null, "size": 10}}`},
		{mapOf(listOf(disk)), `{ a = [{ name = "a", size = "big" }] }`, `at ["a"][0].size must be a number, not the string "big"`},
		{pair, `[1, "2"]`, `["1", 2]`},
		{pair, `[1]`, `must have 2 items, not 1`},
		{setOf(number), `["10", 9, 10]`, `[9, 10]`},
		{mapOf(anything), `{ a = [1], b = ["x", true] }`, `{"a": ["1"], "b": ["x", "true"]}`},
		{listOf(anything), `[1, []]`, `must have items that are all of one type`},
		{anything, `[1, []]`, `[1, []]`},
	} {
		converted, fault := convert.To(test.to, literal(test.given))
		var got string
		if fault != nil {
			got = fault.Message
		} else {
			got = converted.JSON().Str
		}
		if got != test.want {
			t.Errorf("%s as %s: got %s, want %s", test.given, test.to, got, test.want)
		}
	}
}

func TestWhatFitsIsNotCopied(t *testing.T) {
	to := mapOf(listOf(disk))
	given, _ := convert.To(to, literal(`{ a = [{ name = "a", size = 1, note = null }] }`))
	allocations := testing.AllocsPerRun(10, func() {
		if got, _ := convert.To(to, given); got != given {
			t.Error("the value was copied")
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestOriginsAreKept(t *testing.T) {
	given := literal(`{ name = 1 }`).Via(value.Hop{Kind: value.ReadParameter, Name: "disk"})
	got, _ := convert.To(disk, given)
	if name := got.Get("name"); name.Span.Text() != "1" || !name.HasHop(value.ReadParameter) {
		t.Errorf("the name is from %q, by %v", name.Span.Text(), name.Hops())
	}
	if size := got.Get("size"); size.Span.Text() != `"10"` {
		t.Errorf("the default is from %q", size.Span.Text())
	}
}

func TestSecretsStayHidden(t *testing.T) {
	secret := literal(`{ hunter2 = "hunter2" }`).Hidden()
	if _, fault := convert.To(mapOf(number), secret); fault.Message != "has a hidden part of the wrong type" {
		t.Errorf("the message is: %s", fault.Message)
	}
	if got, _ := convert.To(mapOf(text), literal(`{ a = 1 }`).Hidden()); !got.Secret {
		t.Error("the converted value is not secret")
	}
}

func TestUnknownsKeepTheirIdentity(t *testing.T) {
	given := parameter("a", schema.Any)
	set, _ := convert.To(setOf(disk), given)
	if value.Equal(given, set) != value.Same || !convert.IsSet(set) || set.Term.Schema.Element.Fields["size"] == nil {
		t.Errorf("the set is %+v", set)
	}
	if list, _ := convert.To(listOf(disk), set); value.Equal(given, list) != value.Maybe {
		t.Error("a list that went through a set is taken to have kept its order")
	}
	if _, fault := convert.To(number, set); fault == nil {
		t.Error("an unknown set is taken for a number")
	}
}

func TestChoicesAreConvertedByBranch(t *testing.T) {
	on := parameter("on", schema.Boolean)
	got, _ := convert.To(number, value.Choose(on, literal(`"1"`), literal(`null`)))
	if _, yes, _ := got.Branches(); yes.Kind != value.Int {
		t.Errorf("the branch is %s", yes.Describe())
	}
	if _, fault := convert.To(number, value.Choose(on, literal(`"1"`), literal(`"a"`))); fault != nil {
		t.Errorf("one branch may work, but the value %s", fault.Message)
	}
	if _, fault := convert.To(number, value.Choose(on, literal(`"a"`), literal(`"b"`))); fault == nil {
		t.Error("no branch works, but there is no fault")
	}
}

func TestUnify(t *testing.T) {
	for _, test := range []struct{ a, b, want string }{
		{`1`, `"a"`, `"1"`},
		{`1`, `null`, `1`},
		{`1`, `true`, ``},
		{`[1, "a"]`, `[2, "b"]`, `[1, "a"]`},
		{`[1, "a"]`, `[]`, `["1", "a"]`},
		{`{ a = 1, b = [] }`, `{ a = "x", b = [2] }`, `{"a": "1", "b": []}`},
		{`{ a = 1, b = [] }`, `{}`, ``},
		{`[]`, `{}`, ``},
	} {
		a, _, ok := convert.Unify(literal(test.a), literal(test.b))
		if ok != (test.want != "") || ok && a.JSON().Str != test.want {
			t.Errorf("%s beside %s: got %s and %t, want %s", test.a, test.b, a.JSON().Str, ok, test.want)
		}
	}
}

func TestString(t *testing.T) {
	const want = "map(set(object({name = string, note = optional(string), size = optional(number)})))"
	if got := mapOf(setOf(disk)).String(); got != want {
		t.Errorf("got %s", got)
	}
}
