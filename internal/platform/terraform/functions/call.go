package functions

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/function"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A call is one evaluation of a builtin, with the arguments converted to the types of its parameters.
type call struct {
	*model.Call
	*builtin
	args []*value.Value
	// scope is the one that the evaluator gave. That of the Call may be a stand-in that holds faults back.
	scope model.Scope
}

// mostItems is how many items a result may have, as each counts for 64 bytes.
const mostItems = limits.ValueSize / 64

func (f *builtin) evaluate(outer *model.Call) *value.Value {
	count := len(outer.Args.Items)
	if count < f.required || !f.variadic && count > len(f.parameters) {
		return outer.Fail(nil, "it cannot take %s", value.Count(count, "argument"))
	}
	c := &call{Call: outer, builtin: f, args: outer.Args.Parts(), scope: outer.Scope}
	if f.traits&keepsChoices == 0 && hasFewOutcomes(c.args) {
		return c.branchByBranch()
	}
	return c.run()
}

// run checks and converts the arguments, and evaluates the function.
func (c *call) run() *value.Value {
	for i, arg := range c.args {
		p := c.parameter(i)
		if arg.Missing() && !p.nullable {
			return c.Fail(arg, "argument %q must not be null", p.name)
		}
		if p.typ.Element == nil && arg.Shape() == p.typ.Kind {
			continue
		}
		converted, fault := convert.To(p.typ, arg)
		if fault != nil {
			return c.mismatch(p.name, fault)
		}
		c.args[i] = converted
	}
	if c.traits&partial == 0 && !allKnown(c.args) {
		return c.unknown()
	}
	result := c.eval(c)
	if result.Size() > limits.ValueSize {
		return c.tooLarge()
	}
	if c.givesTyped() && !result.Missing() {
		return convert.Typed(result)
	}
	return result
}

// givesTyped reports whether the result is a list or a map, as opposed to a tuple or an object.
func (c *call) givesTyped() bool {
	if c.traits&keepsType == 0 {
		return c.result.Element != nil
	}
	isUntyped := func(arg *value.Value) bool { return !arg.Scalar() && !arg.Opaque() && !convert.IsTyped(arg) }
	return len(c.args) > 0 && !slices.ContainsFunc(c.args, isUntyped)
}

func (c *call) mismatch(name string, fault *convert.Mismatch) *value.Value {
	// With no span of its own, a fault is shown where its value was written.
	var at source.Span
	if !fault.Value.Span.Valid() {
		at = c.Span()
	}
	f := model.Fault{Value: fault.Value, OfType: true}
	f.Diagnostic = model.Errorf(model.RuleFunction, at, "%s: argument %q %s", c.Expr.Name, name, fault.Message)
	c.Report(f)
	return value.Of(value.Failed).At(c.Span())
}

func (c *call) tooLarge() *value.Value { return function.TooLarge(c.Call) }

// failAt reports a fault at the call, for which several values are to blame together.
func (c *call) failAt(format string, args ...any) *value.Value {
	return c.Fail(function.Culprit(c.Span(), c.args...), format, args...)
}

// reject reports that the argument at an index is not what the function needs.
func (c *call) reject(i int, expected string) *value.Value {
	return c.Fail(c.args[i], "argument %q must be %s, not %s", c.parameter(i).name, expected, c.args[i].Brief())
}

// wrongType reports that the argument at an index has a type that the function does not take.
func (c *call) wrongType(i int, expected string) *value.Value {
	what := `argument "` + c.parameter(i).name + `"`
	if convert.IsSet(c.args[i]) {
		return c.Fail(c.args[i], "%s must be %s, not a set", what, expected)
	}
	return c.Want(c.args[i], what, expected)
}

// isSecret reports whether the result as a whole must be hidden.
func (c *call) isSecret() bool {
	if c.traits&rearranges == 0 {
		return c.Args.HoldsSecret()
	}
	return slices.ContainsFunc(c.args, func(arg *value.Value) bool { return arg.Secret })
}

// made marks a new value as the result of the call.
func (c *call) made(v *value.Value) *value.Value {
	secret := v.Secret || c.isSecret()
	v = c.Result(v)
	v.Secret = secret
	return v
}

// passed returns an existing value as the result of the call. It keeps its origins. The value that made it be
// chosen, if any, is a key or an index.
func (c *call) passed(v, because *value.Value) *value.Value {
	v = v.Via(value.Hop{Span: c.Span(), Because: because})
	v.Secret = v.Secret || because != nil && because.Secret || c.traits&rearranges == 0 && c.isSecret()
	return v
}

// unknown is the result of a call that its arguments do not decide.
func (c *call) unknown() *value.Value { return c.unknownOf(c.result, c.args...) }

// unknownOf is like unknown for a result of the given type, which depends only on the given values.
func (c *call) unknownOf(t *convert.Type, args ...*value.Value) *value.Value {
	term := value.Term{Op: value.Call, Name: c.name, Args: args, Distinct: c.traits&oneToOne != 0}
	if !term.Distinct {
		term.Args = withPlanTime(args)
	}
	if t.Element != nil {
		term.Schema = t.Property()
	}
	v := value.NewUnknown(t.Kind, term)
	v.Unordered = t.Set
	return c.made(v)
}

// text returns a string as the result. Terraform keeps all strings in Unicode's composed form.
func (c *call) text(s string) *value.Value { return c.made(value.NewString(cty.NormalizeString(s))) }

func (c *call) boolean(b bool) *value.Value { return c.made(value.NewBool(b)) }

func (c *call) integer(n int) *value.Value { return c.made(value.NewInt(int64(n))) }

func (c *call) list(items []*value.Value) *value.Value {
	if len(items) > mostItems {
		return c.tooLarge()
	}
	return c.made(value.NewList(items...))
}

// texts returns a list of new strings as the result.
func (c *call) texts(texts []string) *value.Value {
	if len(texts) > mostItems {
		return c.tooLarge()
	}
	items := make([]*value.Value, len(texts))
	for i, text := range texts {
		items[i] = c.text(text)
	}
	return c.list(items)
}

// joined returns pieces of text, known or not, as the result.
func (c *call) joined(pieces []*value.Value) *value.Value {
	size := 0
	for _, piece := range pieces {
		size += piece.Weight()
	}
	if size > limits.ValueSize {
		return c.tooLarge()
	}
	return c.made(value.Concat(pieces))
}

// str returns the argument at an index, which is a known string.
func (c *call) str(i int) string { return c.args[i].Str }

// float returns the argument at an index, which is a known number.
func (c *call) float(i int) float64 {
	f, _ := c.args[i].Number()
	return f
}

// fraction reports the first of the arguments at some indexes that is a known number but no whole one, or returns nil.
func (c *call) fraction(indexes ...int) *value.Value {
	for _, i := range indexes {
		if c.args[i].Kind == value.Float {
			return c.reject(i, "a whole number")
		}
	}
	return nil
}

func allKnown(values []*value.Value) bool {
	return !slices.ContainsFunc(values, func(v *value.Value) bool { return !v.Known() })
}

func anyOpaque(values []*value.Value) bool { return slices.ContainsFunc(values, (*value.Value).Opaque) }

// isSequence reports whether a value may be a list or a tuple, which a set is not.
func isSequence(v *value.Value) bool { return v.MayBe(schema.List) && !convert.IsSet(v) }

// isUnsettled reports whether a value is a set whose unknown items could sort anywhere.
func isUnsettled(v *value.Value) bool { return v.Unordered && len(v.Items) > 1 && !v.Known() }

// sortedEntries returns a map's entries in the order in which Terraform goes through them.
func sortedEntries(v *value.Value) []value.Field {
	entries := v.Entries()
	slices.SortFunc(entries, value.ByName)
	return entries
}

// elementOf describes the parts of an unknown list or map, or is nil.
func elementOf(v *value.Value) *schema.Property {
	if v.Kind != value.Unknown || v.Term.Schema == nil {
		return nil
	}
	return v.Term.Schema.Element
}

// described gives an unknown that is not yet shared, nor its term, the type that a schema describes, if any.
func described(v *value.Value, p *schema.Property) *value.Value {
	if p != nil && v.Kind == value.Unknown {
		v.As = p.Kind
		v.Unordered = p.Unordered
		v.Term.Schema = p
	}
	return v
}

// listOf describes a list of elements, which may be nil.
func listOf(element *schema.Property) *schema.Property {
	return &schema.Property{Kind: schema.List, Element: element}
}
