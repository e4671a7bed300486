package scenario

import (
	"slices"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/value"
)

// truth is the value of a formula when some of its parameters have values.
type truth uint8

// The truths, in an order in which "and" is the least of its operands and "or" the greatest.
const (
	no truth = iota
	perhaps
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A formula says under which values a suspect can be lost. It must never be "no" where the suspect is lost; it may well
// be true where it is not, since a trial has the last word. Its use is to spare trials that cannot succeed.
type formula func(w *world) truth

func constant(t truth) formula { return func(*world) truth { return t } }

// anyOf is "or". A nil formula is one that is never true, so that what cannot happen costs nothing.
func anyOf(operands ...formula) formula {
	operands = slices.DeleteFunc(operands, func(f formula) bool { return f == nil })
	if len(operands) == 0 {
		return nil
	}
	return func(w *world) truth {
		result := no
		for i := 0; i < len(operands) && result != yes; i++ {
			result = max(result, operands[i](w))
		}
		return result
	}
}

func both(a, b formula) formula {
	if a == nil || b == nil {
		return nil
	}
	return func(w *world) truth {
		first := a(w)
		if first == no {
			return no
		}
		return min(first, b(w))
	}
}

// A world is a choice of values for some parameters. One that maps to nil has its default, and one that is not
// in the map has not been chosen yet.
type world struct {
	open   map[string]*parameter
	chosen map[string]*candidate
	// steps counts the terms that have been evaluated. They share their arguments, so there may be very many.
	steps int
	// round counts the calls of allows, between which the values may change.
	round int
	// assigned takes the place of chosen for a Language. While there are atoms, those decide the simple conditions.
	assigned *assignment
	atoms    *atoms
	// metFault and metDoubt tell why the condition at hand is not decided.
	metFault, metDoubt bool
}

// version says which version of the stack a term is from. The two differ where a default was edited.
type version bool

const (
	oldVersion version = false
	newVersion version = true
)

// comesTo says whether a condition has a truth. One that fails has neither, as no deployment has such values.
func (w *world) comesTo(condition *value.Value, wanted truth, in version) truth {
	w.metFault = false
	w.metDoubt = false
	switch result := w.holds(condition, in); {
	case result != perhaps:
		return truthOf(result == wanted)
	case w.metFault && !w.metDoubt && w.steps <= limits.SearchSteps:
		return no
	}
	return perhaps
}

// holds evaluates a condition.
func (w *world) holds(condition *value.Value, in version) truth {
	w.steps++
	if w.steps > limits.SearchSteps {
		return perhaps
	}
	if w.assigned != nil && !isJunction(condition) {
		return w.holdsSimple(condition, in)
	}
	if !isTest(condition) {
		return equal(w.valueOf(condition, in), value.NewBool(true))
	}
	args := condition.Term.Args
	switch condition.Term.Name {
	case "not":
		return yes - w.holds(args[0], in)
	case "and":
		result := yes
		for i := 0; i < len(args) && result != no; i++ {
			result = min(result, w.holds(args[i], in))
		}
		return result
	case "or":
		result := no
		for i := 0; i < len(args) && result != yes; i++ {
			result = max(result, w.holds(args[i], in))
		}
		return result
	case "equals":
		return equal(w.valueOf(args[0], in), w.valueOf(args[1], in))
	}
	return w.contains(args[0], in)
}

// holdsSimple evaluates a condition of a Language that is not made of others.
func (w *world) holdsSimple(condition *value.Value, in version) truth {
	if condition.IsTerm(value.Call) && condition.Term.Name == "can" {
		// A value of an open type lacks the attribute that is new. Any other has it, if only as null.
		p := w.assigned.parts[partName(condition.Term.Args[0], w.open)]
		if p != nil && p.isNew && p.parent.shape.Fields == nil && !p.parent.isNew {
			return no
		}
	}
	w.metDoubt = w.metDoubt || w.atoms != nil
	switch {
	case w.atoms == nil || condition.Known():
		result := w.valueOf(condition, in)
		w.metFault = w.metFault || result.Is(value.Failed) || result.Is(value.Null)
		w.metDoubt = w.metDoubt || result == nil
		return equal(result, value.NewBool(true))
	case condition.IsTerm(value.Choice):
		args := condition.Term.Args
		taken := w.holds(args[0], in)
		return max(min(taken, w.holds(args[1], in)), min(yes-taken, w.holds(args[2], in)))
	}
	return w.atoms.truthOf(condition, in)
}

func isJunction(v *value.Value) bool {
	return v.IsTerm(value.Call) && slices.Contains([]string{"not", "and", "or"}, v.Term.Name)
}

// isTest reports whether a value is one of the calls that conditions are made of.
func isTest(v *value.Value) bool {
	return v.IsTerm(value.Call) && slices.Contains([]string{"not", "and", "or", "equals", "contains"}, v.Term.Name)
}

// contains evaluates the test whose argument is an item and a list.
func (w *world) contains(arg *value.Value, in version) truth {
	pair := w.valueOf(arg, in)
	if pair == nil || len(pair.Items) != 2 || pair.Items[1].Kind != value.List {
		return perhaps
	}
	result := no
	for _, item := range pair.Items[1].Items {
		result = max(result, equal(pair.Items[0], item))
	}
	return result
}

// valueOf returns what a term comes to, or nil if that is not known.
func (w *world) valueOf(v *value.Value, in version) *value.Value {
	w.steps++
	switch {
	case w.assigned != nil:
		return w.reduce(v, in)
	case v == nil || v.Known():
		return v
	case w.steps > limits.SearchSteps || v.Kind == value.Failed || v.Kind == value.Map:
		return nil
	case v.IsTerm(value.Parameter):
		return w.parameter(v.Term.Name, in)
	case v.IsTerm(value.Choice):
		return w.branch(v.Term.Args, in)
	case isLookUp(v):
		return w.lookUp(v.Term.Args, in)
	case v.Kind != value.List && !v.IsTerm(value.Concatenation):
		return nil
	}
	parts := moreslices.Map(partsOf(v), func(part *value.Value) *value.Value { return w.valueOf(part, in) })
	switch {
	case slices.Contains(parts, nil):
		return nil
	case v.Kind == value.List:
		return value.NewList(parts...)
	case slices.ContainsFunc(parts, func(part *value.Value) bool { return part.Kind != value.String }):
		return nil // engines differ on how they write a number or a boolean
	}
	return value.Concat(parts)
}

func (w *world) parameter(name string, in version) *value.Value {
	chosen, decided := w.chosen[name]
	switch {
	case !decided:
		return nil
	case chosen != nil:
		return chosen.value
	}
	declared := w.open[name].before
	if in == newVersion {
		declared = w.open[name].declaration()
	}
	if declared.Default == nil || !declared.Default.Known() {
		return nil
	}
	return declared.Default
}

func (w *world) branch(choice []*value.Value, in version) *value.Value {
	switch w.holds(choice[0], in) {
	case yes:
		return w.valueOf(choice[1], in)
	case no:
		return w.valueOf(choice[2], in)
	}
	return nil
}

// isLookUp reports whether a value is read from a table by keys that are not all known.
func isLookUp(v *value.Value) bool {
	return v.IsTerm(value.Call) && (v.Term.Table || v.Term.Name == "select")
}

func (w *world) lookUp(args []*value.Value, in version) *value.Value {
	found := args[0]
	for _, arg := range args[1:] {
		if found.Is(value.Unknown) {
			found = w.valueOf(found, in)
		}
		key := w.valueOf(arg, in)
		if found == nil || !key.Scalar() {
			return nil
		}
		found = found.Lookup(key.JSONText())
	}
	return w.valueOf(found, in)
}

// equal compares two values as far as every engine would agree. A value may be converted on its way into a nested
// template, so two of different kinds are only told apart by a text that no conversion changes.
func equal(a, b *value.Value) truth {
	switch {
	case a == nil || b == nil || a.Kind == value.Failed || b.Kind == value.Failed:
		return perhaps
	case a.Kind == b.Kind:
		return truthOf(value.Equal(a, b) == value.Same)
	case !a.Scalar() || !b.Scalar():
		return perhaps
	}
	if a.Kind != value.String {
		a, b = b, a
	}
	isBoolean := strings.EqualFold(a.Str, "true") || strings.EqualFold(a.Str, "false")
	if b.Kind == value.Bool && isBoolean && !strings.EqualFold(a.Str, b.JSONText()) {
		return no
	}
	number := value.ParseNumber(a.Str)
	if b.Kind != value.Bool && number != nil && value.Equal(number, b) == value.Different {
		return no
	}
	return perhaps
}

// remembered returns a formula that is evaluated once for each choice of values. Many resources may depend on one.
func remembered(f formula) formula {
	if f == nil {
		return nil
	}
	var last *world
	var lastRound int
	var result truth
	return func(w *world) truth {
		if w != last || w.round != lastRound {
			last, lastRound = w, w.round
			result = f(w)
		}
		return result
	}
}

// allows reports whether a formula can be true under the values chosen so far.
func (w *world) allows(f formula) bool {
	w.round++
	return f(w) != no
}
