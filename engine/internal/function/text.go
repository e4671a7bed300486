package function

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"stack-lint/engine/internal/limits"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// Items says what a function takes in place of a string.
type Items uint8

// What is taken besides strings and null. They may be combined.
const (
	OnlyStrings Items = 0
	// Scalars are written as Python writes them.
	Scalars Items = 1
	// Collections are written as JSON.
	Collections Items = 2
	// Lowercase writes booleans as JSON does.
	Lowercase Items = 4
)

func (accepted Items) String() string {
	return [...]string{"a string", "a string or a number", "a string, a list or a map", "a value"}[accepted&^Lowercase]
}

// text returns an item as a string or an unknown one, or nil if it is not accepted.
func (accepted Items) text(v *value.Value) *value.Value {
	switch shape := v.Shape(); {
	case v.Missing():
		return value.NewString("")
	case shape == schema.String || shape == schema.Any:
		return v
	case shape == schema.List || shape == schema.Map:
		if accepted&Collections != 0 {
			return v.JSON()
		}
	case accepted&Scalars == 0:
	case v.Kind == value.Unknown:
		return v
	case accepted&Lowercase != 0:
		return value.NewString(v.JSONText()).From(v)
	default:
		return value.NewString(v.Text()).From(v)
	}
	return nil
}

// TooLarge fails a call whose result would be larger than a value may be.
func TooLarge(c *model.Call) *value.Value {
	d := model.Errorf(model.RuleInputLimit, c.Span(), "this value grows past %d MiB, so it is not checked", limits.ValueSize>>20)
	c.Report(model.Fault{Diagnostic: d, Early: true})
	return value.Of(value.Failed)
}

// Concat is the result of a call that joins pieces of text.
func Concat(c *model.Call, pieces []*value.Value) *value.Value {
	size := 0
	for _, piece := range pieces {
		if size += piece.Weight(); size > limits.ValueSize {
			return TooLarge(c)
		}
	}
	return c.Result(value.Concat(pieces))
}

// Join returns the function that joins the items of a list, or with several set, of any number of lists.
func Join(accepted Items, several bool) *model.Function {
	f := &model.Function{Doc: "The items of a list, joined by a delimiter.", Usage: "[delimiter, [item, ...]]", Takes: List, Min: 2, Max: 2}
	if several {
		f.Max = 0
	}
	f.Eval = func(c *model.Call) *value.Value {
		args := c.Args.Parts()
		if len(args) < 2 {
			return c.Fail(nil, "the list is missing")
		}
		if !args[0].MayBe(schema.String) {
			return c.Want(args[0], "the delimiter", "a string")
		}
		var pieces []*value.Value
		undecided := false
		for _, list := range args[1:] {
			if list.Missing() || several && list.Empty() {
				continue
			}
			if !list.MayBe(schema.List) {
				return c.Want(list, "what follows the delimiter", "a list")
			}
			undecided = undecided || list.Opaque()
			for _, item := range list.Parts() {
				text := accepted.text(item)
				if text == nil {
					return c.Want(item, "each item", accepted.String())
				}
				pieces = append(pieces, args[0], text)
			}
		}
		if undecided {
			return c.Result(value.NewCall(schema.String, "join", args...))
		}
		return Concat(c, pieces[min(len(pieces), 1):])
	}
	return f
}

// Strictness is what a replacement function refuses.
type Strictness uint8

// The levels of strictness.
const (
	Lenient Strictness = iota
	// Strict refuses a placeholder that is not in the template.
	Strict
	// VeryStrict also refuses an empty value.
	VeryStrict
)

// StrReplace returns the function that fills placeholders in a text.
func StrReplace(accepted Items, strictness Strictness) *model.Function {
	return &model.Function{
		Doc: "A text with each placeholder replaced by its value." +
			[...]string{"", " Every placeholder must occur.", " Every placeholder must occur, and no value may be empty."}[strictness],
		Usage: "{template: text, params: {placeholder: value}}",
		Takes: Map, Required: []string{"template", "params"}, Open: true,
		Eval: func(c *model.Call) *value.Value {
			params := c.Args.Get("params")
			if written := c.Expr.Arg.Node.Get("params"); written.Kind != Map[0] && written.Tag == "" {
				return c.Malformed(params, "params must be a map, not %s", params.Describe())
			}
			return Replace(c, c.Args.Get("template"), params, accepted, strictness)
		},
	}
}

// Replace fills the placeholders of a template, longest first. What is put in is not searched again.
func Replace(c *model.Call, template, params *value.Value, accepted Items, strictness Strictness) *value.Value {
	switch {
	case template == nil || params == nil:
		return c.Fail(nil, "the template or its params are missing")
	case !template.MayBe(schema.String):
		return c.Want(template, "the template", "a string")
	case !params.MayBe(schema.Map):
		return c.Want(params, "params", "a map")
	case params.Opaque():
		return c.Result(value.NewCall(schema.String, "replace", template, params))
	}
	fields := params.Entries()
	slices.SortFunc(fields, func(a, b value.Field) int {
		return cmp.Or(utf8.RuneCountInString(b.Name)-utf8.RuneCountInString(a.Name), value.ByName(a, b))
	})
	texts := slices.Clone(fields)
	for i, field := range fields {
		text := accepted.text(field.Value)
		switch {
		case text == nil:
			return c.Want(field.Value, "the value of "+model.QuoteKey(params, field.Name), accepted.String())
		case field.Name == "":
			return c.Fail(Culprit(field.Key), "a placeholder must not be empty")
		case strictness == VeryStrict && field.Value.Empty() && field.Value.Shape() != schema.Boolean && field.Value.Shape() != schema.Integer:
			return c.Fail(field.Value, "the value of %s must not be empty", model.QuoteKey(params, field.Name))
		}
		texts[i].Value = text
	}

	filling := filler{fields: texts, used: make([]bool, len(fields))}
	for _, piece := range template.Pieces() {
		if piece.Kind == value.String {
			filling.fill(piece.Str, 0)
		} else {
			filling.pieces = append(filling.pieces, filling.unknown(piece))
		}
	}
	if filling.size > limits.ValueSize {
		return TooLarge(c)
	}
	if unused := slices.Index(filling.used, false); unused >= 0 && strictness != Lenient && template.Known() {
		return c.Fail(Culprit(fields[unused].Key, template), "the template has no placeholder %s", model.QuoteKey(params, fields[unused].Name))
	}
	// An edit of a value that is not used changes nothing, and must not be blamed for another that does.
	var used []value.Field
	for i, field := range fields {
		if filling.used[i] || !template.Known() {
			used = append(used, field)
		}
	}
	c.Args = value.NewList(template, value.NewMap(used...).Rebuilt(params))
	return Concat(c, filling.pieces)
}

type filler struct {
	fields []value.Field
	used   []bool
	pieces []*value.Value
	size   int
}

// fill splits a text at the first placeholder from the given one on that it holds.
func (f *filler) fill(text string, first int) {
	for first < len(f.fields) && !strings.Contains(text, f.fields[first].Name) {
		first++
	}
	if first == len(f.fields) {
		f.pieces = append(f.pieces, value.NewString(text))
		return
	}
	f.used[first] = true
	for found := true; found && f.size <= limits.ValueSize; {
		var before string
		before, text, found = strings.Cut(text, f.fields[first].Name)
		if before != "" {
			f.fill(before, first+1)
		}
		if found {
			f.pieces = append(f.pieces, f.fields[first].Value)
			// A piece costs far more than a byte of text.
			f.size += f.fields[first].Value.Weight() + 16
		}
	}
}

// unknown fills a part of the template that is not known. An id holds no placeholder.
func (f *filler) unknown(piece *value.Value) *value.Value {
	if piece.IsTerm(value.ID) || len(f.fields) == 0 {
		return piece
	}
	return value.NewCall(schema.String, "replace", piece, value.NewMap(f.fields...))
}

// Split cuts a text at a delimiter, or with a null one at white space.
func Split(c *model.Call, delimiter, text *value.Value) *value.Value {
	switch {
	case !text.MayBe(schema.String):
		return c.Want(text, "the text", "a string")
	case !delimiter.MayBe(schema.String) && delimiter.Kind != value.Null:
		return c.Want(delimiter, "the delimiter", "a string")
	case text.Opaque() || delimiter.Opaque():
		return c.Result(value.NewUnknown(schema.List, value.Term{Op: value.Call, Name: "split", Args: []*value.Value{delimiter, text}, Distinct: true}))
	case delimiter.Kind == value.String && delimiter.Str == "":
		return c.Fail(delimiter, "the delimiter must not be empty")
	case strings.Count(text.Str, cmp.Or(delimiter.Str, " ")) > limits.ValueSize/64:
		return TooLarge(c)
	}
	parts := strings.Fields(text.Str)
	if delimiter.Kind == value.String {
		parts = strings.Split(text.Str, delimiter.Str)
	}
	items := make([]*value.Value, len(parts))
	for i, part := range parts {
		items[i] = c.Result(value.NewString(part))
	}
	return c.Result(value.NewList(items...))
}

// StrSplit cuts a text into a list, and may pick one item.
var StrSplit = &model.Function{
	Doc: "A text cut at a delimiter: the list of parts, or the part at an index.", Usage: "[delimiter, text, index]",
	Takes: List, Calls: true,
	Eval: func(c *model.Call) *value.Value {
		args := c.Args.Parts()
		switch {
		case c.Args.Opaque():
			return c.Unknown(schema.Any)
		case len(args) < 2:
			return c.Fail(nil, "it needs a delimiter and a text")
		case args[1].Kind == value.Null:
			return c.Result(value.Of(value.Null))
		}
		parts := Split(c, args[0], args[1])
		if len(args) == 2 || parts.Kind == value.Failed {
			return parts
		}
		index := Integer(args[2])
		if index == nil {
			return c.Want(args[2], "the index", "an integer")
		}
		if part := parts.Select(index); part != nil {
			return part.Typed(schema.String)
		}
		return c.Fail(Culprit(args[2].Span, args[1], args[2]), "there is no part %s: the text has %s", index.Brief(), value.Count(len(parts.Items), "part"))
	},
}

// Integer converts as Python's int() does, or returns nil. An unknown scalar stays as it is.
func Integer(v *value.Value) *value.Value {
	switch shape := v.Shape(); {
	case v.Kind == value.Int, v.Opaque() && shape != schema.List && shape != schema.Map:
		return v
	case v.Kind == value.String:
		if n, ok := value.ParseInt(v.Str); ok {
			return value.NewInt(n).From(v)
		}
	case v.Scalar():
		if n, _ := v.Number(); n-n == 0 {
			return value.NewInt(int64(max(min(n, 1<<62), -1<<62))).From(v)
		}
	}
	return nil
}

func holdsTravelled(v *value.Value) bool {
	return v.Travelled() || slices.ContainsFunc(v.Items, holdsTravelled) ||
		slices.ContainsFunc(v.Fields, func(field value.Field) bool { return holdsTravelled(field.Value) })
}

// Culprit stands for a place that is at fault because of other values.
func Culprit(at source.Span, because ...*value.Value) *value.Value {
	v := value.Of(value.Null).At(at)
	if slices.ContainsFunc(because, holdsTravelled) {
		return v.Via(value.Hop{Because: value.NewList(because...)})
	}
	return v
}
