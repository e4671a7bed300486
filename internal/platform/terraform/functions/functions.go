// Package functions holds the built-in functions of Terraform and OpenTofu, but for those that evaluate expressions of
// their own: try, can, templatefile and templatestring.
//
// Any argument may be unknown, wholly or in part, and two versions of a module are compared by the identity of their
// unknowns. So each function keeps as much as it can:
//
//   - One that rearranges lists and maps passes their parts on as they are, each with its origins. merge(a, b) has known
//     keys whatever the values are, and a loss is blamed on the line where the entry was written.
//   - One that puts text together gives a concatenation, so format("%s-db", x) is the same value as "${x}-db".
//   - A function of a choice is the choice between its results.
//   - Any other result is an unknown that is made of the function's name and its arguments.
//
// A message never quotes a library's, which could hold a secret.
package functions

import (
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// All returns the functions by name. The Args of a call are the list of its arguments, whose number the caller has
// checked against Min and Max; a Max of -1 is no bound. The map is shared, and must not be changed.
func All() map[string]*model.Function { return all() }

var all = sync.OnceValue(func() map[string]*model.Function {
	types := namedTypes()
	functions := map[string]*model.Function{
		"list": removed("list(values...)", "write tolist([a, b]) instead"),
		"map":  removed("map(keys and values...)", "write tomap({ a = b }) instead"),
	}
	for _, d := range slices.Concat(
		numberFunctions(), textFunctions(), patternFunctions(), formatFunctions(), listFunctions(), mapFunctions(),
		setFunctions(), choosingFunctions(), encodingFunctions(), dataFunctions(), hashFunctions(), timeFunctions(),
		networkFunctions(), fileFunctions(), pathFunctions(), typeFunctions(), secrecyFunctions(), tfvarsFunctions(),
	) {
		f := newBuiltin(d, types)
		functions[f.name] = f.function()
	}
	return functions
})

func removed(usage, advice string) *model.Function {
	return &model.Function{
		Doc:     "Removed from the language: " + advice + ".",
		Usage:   usage,
		Max:     -1,
		Removed: advice,
		Eval:    func(c *model.Call) *value.Value { return c.Refuse(nil, "this function is gone; %s", advice) },
	}
}

// A definition is a row in a table of functions.
type definition struct {
	// signature is shown to the user, and says how arguments are checked and converted:
	//
	//	lookup(map any, key string, [default any?]) any
	//
	// A type with "?" takes null, a parameter in brackets may be left out, and one that ends in "..." repeats.
	signature string
	doc       string
	traits    traits
	eval      func(c *call) *value.Value
}

// traits say how a function treats what is not known.
type traits uint8

const (
	// knownOnly functions are only evaluated for wholly known arguments.
	knownOnly traits = 0
	// partial functions are evaluated for any arguments.
	partial traits = 1 << iota
	// oneToOne functions give different results for different arguments.
	oneToOne
	// rearranges marks a function whose result holds the parts of its arguments. A secret part then hides only itself.
	rearranges
	// keepsChoices marks a function that takes a choice as it is, and not branch by branch.
	keepsChoices
	// keepsType marks a function whose result is a list or a map if all its collections are, or else a tuple or an object.
	keepsType

	structural = partial | rearranges
)

// A builtin is a definition with its signature taken apart.
type builtin struct {
	definition
	name       string
	parameters []parameter
	required   int
	variadic   bool
	result     *convert.Type
}

type parameter struct {
	name     string
	typ      *convert.Type
	nullable bool
}

// namedTypes lists the types that signatures use.
func namedTypes() map[string]*convert.Type {
	types := map[string]*convert.Type{
		"any":    {},
		"string": {Kind: schema.String},
		"number": {Kind: schema.Number},
		"bool":   {Kind: schema.Boolean},
	}
	for _, element := range []string{"any", "string", "number", "bool", "list(any)", "list(string)"} {
		types["list("+element+")"] = &convert.Type{Kind: schema.List, Element: types[element]}
		types["set("+element+")"] = &convert.Type{Kind: schema.List, Element: types[element], Set: true}
		types["map("+element+")"] = &convert.Type{Kind: schema.Map, Element: types[element]}
	}
	// The parts of these need not be of one type, and a set stays a set.
	types["list"] = &convert.Type{Kind: schema.List}
	types["map"] = &convert.Type{Kind: schema.Map}
	return types
}

func newBuiltin(d definition, types map[string]*convert.Type) *builtin {
	name, rest, _ := strings.Cut(d.signature, "(")
	list, result, _ := strings.Cut(rest, ") ")
	f := &builtin{definition: d, name: name, result: types[result]}
	for written := range strings.SplitSeq(list, ", ") {
		if written == "" {
			continue
		}
		parameterName, typeName, _ := strings.Cut(strings.Trim(written, "[]."), " ")
		typeName, nullable := strings.CutSuffix(typeName, "?")
		f.parameters = append(f.parameters, parameter{name: parameterName, typ: types[typeName], nullable: nullable})
		f.variadic = strings.Contains(written, "...")
		if !strings.HasPrefix(written, "[") {
			f.required++
		}
	}
	return f
}

// parameter returns the one that takes the argument at an index.
func (f *builtin) parameter(i int) parameter { return f.parameters[min(i, len(f.parameters)-1)] }

func (f *builtin) function() *model.Function {
	most := len(f.parameters)
	if f.variadic {
		most = -1
	}
	return &model.Function{
		Doc:   f.doc,
		Usage: strings.ReplaceAll(f.signature, "?", ""),
		Min:   f.required,
		Max:   most,
		Eval:  f.evaluate,
	}
}
