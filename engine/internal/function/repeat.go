package function

import (
	"strings"

	"stack-lint/engine/internal/limits"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// Repeat returns the function that makes a list from a template. With overMaps it also
// runs over the keys of maps, and with zips it has the key permutations.
func Repeat(overMaps, zips bool) *model.Function {
	f := &model.Function{
		Doc: "A list with one copy of a template for each combination of values.", Usage: "{for_each: {placeholder: list}, template: value}",
		Takes: Map, Required: []string{"for_each", "template"}, Open: true,
	}
	if zips {
		f.Optional = []string{"permutations"}
	}
	f.Eval = func(c *model.Call) *value.Value {
		loops, template := c.Args.Get("for_each"), c.Args.Get("template")
		permutes := true
		if written := c.Expr.Arg.Node.Get("permutations"); zips && written != nil {
			if permutes = written.Bool; written.Kind != syntax.Bool {
				return c.Malformed(Culprit(written.Span), "permutations must be written as true or false")
			}
		}
		switch {
		case loops == nil || template == nil:
			return c.Fail(nil, "for_each or template is missing")
		case !c.Expr.Arg.Node.Get("for_each").Is(syntax.Map):
			return c.Refuse(loops, "for_each must be a map, not %s", loops.Describe())
		case !loops.MayBe(schema.Map) || loops.Empty():
			return c.Want(loops, "for_each", "a map of placeholders to lists")
		case loops.Opaque():
			return c.Unknown(schema.List)
		}
		columns, result := loopColumns(c, loops, overMaps && permutes)
		if result != nil {
			return result
		}
		return repeat(c, template, loops.Names(), columns, permutes)
	}
	return f
}

// loopColumns returns the values of each placeholder, or else the call's result. A null list gives a nil column.
func loopColumns(c *model.Call, loops *value.Value, overMaps bool) (columns [][]*value.Value, result *value.Value) {
	for _, loop := range loops.Entries() {
		var column []*value.Value
		switch v := loop.Value; {
		case v.Missing():
		case !v.MayBe(schema.List) && (!overMaps || !v.MayBe(schema.Map)):
			return nil, c.Want(v, "the value of "+model.QuoteKey(loops, loop.Name), "a list")
		case v.Opaque():
			result = c.Unknown(schema.List)
		default:
			column = v.Parts()
			for _, field := range v.Fields {
				column = append(column, v.Part(value.NewString(field.Name).At(field.Key)))
			}
		}
		columns = append(columns, column)
	}
	return columns, result
}

func repeat(c *model.Call, template *value.Value, placeholders []string, columns [][]*value.Value, permutes bool) *value.Value {
	count, length := 1, -1
	for _, column := range columns {
		switch {
		case permutes:
			count = min(count*len(column), limits.ValueSize)
		case column == nil:
			count = 0
		case length >= 0 && len(column) != length:
			return c.Fail(c.Args.Get("for_each"), "without permutations, the lists must have the same length")
		case length < 0:
			length = len(column)
			count *= length
		}
	}
	// Each copy is made of nodes, which cost far more than a byte.
	if count*(template.Weight()+64) > limits.ValueSize {
		return TooLarge(c)
	}
	items, size := make([]*value.Value, count), 0
	for i := range items {
		items[i] = template
		row, rest := make([]*value.Value, len(columns)), i
		for j := len(columns) - 1; j >= 0; j-- {
			if row[j] = columns[j][rest%len(columns[j])]; permutes {
				rest /= len(columns[j])
			}
		}
		for j, with := range row {
			if !with.MayBe(schema.String) && holdsText(template) {
				return c.Want(with, "each value of "+model.QuoteKey(c.Args.Get("for_each"), placeholders[j]), "a string")
			}
			if items[i] = Substitute(items[i], placeholders[j], with, true); items[i] == nil {
				return c.Unknown(schema.List)
			}
		}
		if size += items[i].Weight(); size > limits.ValueSize {
			return TooLarge(c)
		}
	}
	return c.Result(value.NewList(items...))
}

func holdsText(v *value.Value) bool {
	for _, item := range v.Items {
		if holdsText(item) {
			return true
		}
	}
	return v.Kind == value.String || len(v.Fields) > 0
}

// Substitute puts a string, maybe unknown, for a placeholder in all the strings of a value, and with
// inKeys in its keys too. It returns nil if a key would be unknown or a string too large. What it does not change is shared.
func Substitute(v *value.Value, placeholder string, with *value.Value, inKeys bool) *value.Value {
	substitute := func(part *value.Value) *value.Value { return Substitute(part, placeholder, with, inKeys) }
	switch {
	case v.Kind == value.String:
		occurrences := strings.Count(v.Str, placeholder)
		if occurrences == 0 || placeholder == "" {
			return v
		}
		if occurrences*(with.Size()+16) > limits.ValueSize {
			return nil
		}
		var pieces []*value.Value
		for part := range strings.SplitSeq(v.Str, placeholder) {
			pieces = append(pieces, with, value.NewString(part))
		}
		filled := value.Concat(pieces[1:]).From(v)
		filled.Made, filled.Declared = &value.Recipe{Function: "substitute", Args: value.NewList(v, with)}, false
		if v.Str == placeholder && with.Span.Valid() {
			filled.Span = with.Span
		}
		return filled
	case v.Kind == value.List:
		items, changed := substituteAll(v.Items, substitute)
		return rebuilt(v, items != nil, changed, func() *value.Value { return value.NewList(items...) })
	case v.Kind == value.Map:
		return substituteFields(v, substitute, inKeys)
	case v.IsTerm(value.Concatenation):
		pieces, changed := substituteAll(v.Term.Args, substitute)
		return rebuilt(v, pieces != nil, changed, func() *value.Value { return value.Concat(pieces) })
	case v.IsTerm(value.Choice) || v.IsTerm(value.Call):
		args, changed := substituteAll(v.Term.Args, substitute)
		return rebuilt(v, args != nil, changed, func() *value.Value {
			term := *v.Term
			term.Args = args
			return value.NewUnknown(v.As, term)
		})
	}
	return v
}

// substituteAll returns nil if a part cannot be substituted.
func substituteAll(parts []*value.Value, substitute func(*value.Value) *value.Value) (results []*value.Value, changed bool) {
	results = make([]*value.Value, len(parts))
	for i, part := range parts {
		if results[i] = substitute(part); results[i] == nil {
			return nil, false
		}
		changed = changed || results[i] != part
	}
	return results, changed
}

func rebuilt(original *value.Value, ok, changed bool, build func() *value.Value) *value.Value {
	switch {
	case !ok:
		return nil
	case !changed:
		return original
	}
	return build().From(original)
}

func substituteFields(v *value.Value, substitute func(*value.Value) *value.Value, inKeys bool) *value.Value {
	fields, changed, renamed := make([]value.Field, len(v.Fields)), false, false
	for i, field := range v.Fields {
		fields[i] = field
		if fields[i].Value = substitute(field.Value); fields[i].Value == nil {
			return nil
		}
		if inKeys {
			name := substitute(value.NewString(field.Name))
			if !name.Is(value.String) {
				return nil
			}
			fields[i].Name, renamed = name.Str, renamed || name.Str != field.Name
		}
		changed = changed || fields[i].Value != field.Value
	}
	return rebuilt(v, true, changed || renamed, func() *value.Value {
		if !renamed {
			return value.NewMap(fields...)
		}
		var unique value.MapBuilder
		for _, field := range fields {
			unique.Set(field)
		}
		return unique.Map()
	})
}
