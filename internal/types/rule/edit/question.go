package edit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/types/constraint"
	"stack-lint/internal/types/rule"
	"stack-lint/schema"
)

// An Edit is a change of the value at one path of a resource.
type Edit struct {
	Change schema.Change
	Path   schema.Path
}

// Before returns the old value.
func (e Edit) Before() any { return e.Change.Old.Get(e.Path...) }

// After returns the new value.
func (e Edit) After() any { return e.Change.New.Get(e.Path...) }

// Differences are those at, above and below the path.
func (e Edit) Differences() []schema.Difference {
	return moreslices.Filter(e.Change.Differences, func(d schema.Difference) bool {
		return HasPrefix(d.Path, e.Path) || HasPrefix(e.Path, d.Path)
	})
}

// A Question asks something of an edit. The answer is rule.Maybe where an unknown value decides it.
type Question func(Edit) rule.Tally

// A Locator is a question that also says where in the value it holds.
type Locator func(Edit) (rule.Tally, schema.Path)

// AllOf holds if each of the questions does.
func AllOf(questions ...Question) Question {
	return func(e Edit) rule.Tally {
		answer := rule.Yes
		for _, ask := range questions {
			switch ask(e) {
			case rule.No:
				return rule.No
			case rule.Maybe:
				answer = rule.Maybe
			}
		}
		return answer
	}
}

// AnyOf holds if one or more of the questions do.
func AnyOf(questions ...Question) Question { return Not(AllOf(moreslices.Map(questions, Not)...)) }

// Not holds where a question does not. The opposite of maybe is maybe.
func Not(ask Question) Question {
	return func(e Edit) rule.Tally {
		answer := ask(e)
		if answer == rule.Maybe {
			return answer
		}
		return rule.FromBool(answer == rule.No)
	}
}

// Perhaps is the question that the files never answer.
func Perhaps(Edit) rule.Tally { return rule.Maybe }

// Was asks a condition of the old version. In it, "" names the edited value and "/Name" a top-level property.
func Was(condition rule.Condition) Question {
	return func(e Edit) rule.Tally { return condition(rule.Scope{Resource: e.Change.Old, Path: e.Path}) }
}

// Now is Was for the new version.
func Now(condition rule.Condition) Question {
	return func(e Edit) rule.Tally { return condition(rule.Scope{Resource: e.Change.New, Path: e.Path}) }
}

// OneOf holds for a scalar that reads as one of the choices, in any letter case.
func OneOf(name string, choices ...string) rule.Condition {
	return rule.Satisfies(name, func(v any) bool {
		return slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(choice, Text(v)) })
	})
}

// Questions on whether the edited value is there. An empty one, or false, is not.
var (
	WasSet = Was(rule.Filled(""))
	IsSet  = Now(rule.Filled(""))

	IsAdded   = AllOf(Not(WasSet), IsSet)
	IsRemoved = AllOf(WasSet, Not(IsSet))
	StaysSet  = AllOf(WasSet, IsSet)
)

// Goes holds if the value changes from one choice to another.
func Goes(from, to string) Question { return AllOf(Was(OneOf("", from)), Now(OneOf("", to))) }

// AlsoChanges holds if one of some top-level properties changes too.
func AlsoChanges(names ...string) Question {
	return AnyOf(moreslices.Map(names, func(name string) Question {
		return func(e Edit) rule.Tally { return rule.Changed(e.Change, name) }
	})...)
}

// OthersChange holds if a top-level property changes that is not among the names.
func OthersChange(names ...string) Question {
	return func(e Edit) rule.Tally {
		var others []string
		for _, d := range e.Change.Differences {
			if len(d.Path) > 0 && !slices.Contains(names, d.Path[0]) && !slices.Contains(others, d.Path[0]) {
				others = append(others, d.Path[0])
			}
		}
		return AlsoChanges(others...)(e)
	}
}

// DiffersGiven holds unless the edit only writes out a default, leaves it out, or puts a list in another order.
// A default of nil is not known, so a value that is added or removed may be the one that the resource has.
func DiffersGiven(byDefault any) Question {
	return func(e Edit) rule.Tally {
		before, after := e.Before(), e.After()
		if before != nil && after != nil && (!constraint.Known(before) || !constraint.Known(after)) {
			// The difference itself says how certain it is.
			return rule.Yes
		}
		if before == nil {
			before = byDefault
		}
		if after == nil {
			after = byDefault
		}
		if before == nil || after == nil || !constraint.Known(before) || !constraint.Known(after) {
			return rule.Maybe
		}
		return rule.FromBool(canonical(before) != canonical(after))
	}
}

// Differs is DiffersGiven for a property whose default is not known.
var Differs = DiffersGiven(nil)

// Texts compares the two versions of a scalar. It does not hold if one is missing.
func Texts(holds func(before, after string) bool) Question {
	return func(e Edit) rule.Tally {
		before, after := e.Before(), e.After()
		switch {
		case before == nil || after == nil:
			return rule.No
		case IsUnknown(before) || IsUnknown(after):
			return rule.Maybe
		}
		return rule.FromBool(holds(Text(before), Text(after)))
	}
}

// Numbers is Texts for numbers, some of which the schemas take as strings.
func Numbers(holds func(before, after float64) bool) Question {
	return Texts(func(before, after string) bool {
		from, fromErr := strconv.ParseFloat(before, 64)
		to, toErr := strconv.ParseFloat(after, 64)
		return fromErr == nil && toErr == nil && holds(from, to)
	})
}

// Questions on sizes.
var (
	Shrinks          = Numbers(func(before, after float64) bool { return after < before })
	Grows            = Numbers(func(before, after float64) bool { return after > before })
	GrowsUnderATenth = Numbers(func(before, after float64) bool { return before < after && 10*after < 11*before })
)

// IsUnknown reports whether a value is wholly unknown.
func IsUnknown(v any) bool {
	_, unknown := v.(schema.Unknown)
	return unknown
}

// Text writes a scalar as text, in which form some platforms pass it on.
func Text(v any) string { return fmt.Sprint(v) }

// canonical writes known data so that neither the order of a list nor the type of a scalar shows.
func canonical(v any) string {
	var parts []string
	switch v := v.(type) {
	case []any:
		parts = moreslices.Map(v, canonical)
	case map[string]any:
		for name, field := range v {
			parts = append(parts, strconv.Quote(name)+":"+canonical(field))
		}
	default:
		return strconv.Quote(Text(v))
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}
