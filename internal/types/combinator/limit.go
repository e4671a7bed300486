package combinator

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"stack-lint/internal/types/constraint"
)

// A limit is a keyword that bounds a number, or the size of a value.
type limit struct {
	keyword string
	// demand completes "must ...", with %v for the keyword's value.
	demand string
	// valid reports whether JSON Schema allows the keyword to have a value.
	valid func(bound any) bool
	// breaks reports whether a value is outside a valid bound. A value of another kind than the keyword's is not.
	breaks func(value, bound any) bool
}

// limitKeywords is in the order in which the keywords are applied. Only the first that is broken is reported.
var limitKeywords = []limit{
	{"minProperties", "have %v or more keys", isCount, smaller[object]},
	{"maxProperties", "have %v or fewer keys", isCount, larger[object]},
	{"minItems", "have %v or more items", isCount, smaller[[]any]},
	{"maxItems", "have %v or fewer items", isCount, larger[[]any]},
	{"uniqueItems", "not repeat an item", is[bool], repeatsItem},
	{"minLength", "have %v or more characters", isCount, smaller[string]},
	{"maxLength", "have %v or fewer characters", isCount, larger[string]},
	{"minimum", "be at least %v", is[float64], number(func(n, bound *big.Rat) bool { return n.Cmp(bound) < 0 })},
	{"exclusiveMinimum", "be more than %v", is[float64], number(func(n, bound *big.Rat) bool { return n.Cmp(bound) <= 0 })},
	{"maximum", "be at most %v", is[float64], number(func(n, bound *big.Rat) bool { return n.Cmp(bound) > 0 })},
	{"exclusiveMaximum", "be less than %v", is[float64], number(func(n, bound *big.Rat) bool { return n.Cmp(bound) >= 0 })},
	{"multipleOf", "be a multiple of %v", isPositive, number(func(n, bound *big.Rat) bool { return !n.Quo(n, bound).IsInt() })},
}

// limits applies the keywords in limitKeywords. It is unsure if one of them is not valid, or the value is not wholly known.
func limits(keywords object, p place) (result verdict) {
	var present []limit
	for _, l := range limitKeywords {
		if bound, ok := keywords[l.keyword]; ok {
			if !l.valid(bound) {
				return verdict{unsure: true}
			}
			present = append(present, l)
		}
	}
	if len(present) > 0 && !isJSON(p.value) {
		return verdict{unsure: true}
	}
	for _, l := range present {
		if l.breaks(p.value, keywords[l.keyword]) {
			bound, _ := keywords[l.keyword].(float64)
			result.demand(p, detail, p.subject(), strings.Replace(l.demand, "%v", strconv.FormatFloat(bound, 'f', -1, 64), 1))
			break
		}
	}
	return result
}

// isJSON reports whether a value is known, and its numbers are finite.
func isJSON(value any) bool {
	if !constraint.Known(value) {
		return false
	}
	_, err := json.Marshal(value)
	return err == nil
}

func is[Kind any](value any) bool {
	_, ok := value.(Kind)
	return ok
}

func isCount(bound any) bool {
	n, ok := bound.(float64)
	return ok && n >= 0 && n == math.Trunc(n)
}

func isPositive(bound any) bool {
	n, _ := bound.(float64)
	return n > 0
}

func smaller[Kind any](value, bound any) bool {
	return is[Kind](value) && size(value) < bound.(float64)
}
func larger[Kind any](value, bound any) bool { return is[Kind](value) && size(value) > bound.(float64) }

// size counts the characters, items or keys of a value.
func size(value any) float64 {
	text, _ := value.(string)
	return float64(utf8.RuneCountInString(text) + len(asList(value)) + len(asObject(value)))
}

func repeatsItem(value, unique any) bool {
	if unique == false {
		return false
	}
	seen := map[string]bool{}
	for _, item := range asList(value) {
		text, _ := json.Marshal(item) // equal values give the same text, since keys are sorted
		if seen[string(text)] {
			return true
		}
		seen[string(text)] = true
	}
	return false
}

// number applies a test to numbers as they are written in decimal, so that 0.3 is a multiple of 0.1.
func number(breaks func(n, bound *big.Rat) bool) func(value, bound any) bool {
	exact := func(n any) *big.Rat {
		fraction, _ := new(big.Rat).SetString(fmt.Sprint(n))
		return fraction
	}
	return func(value, bound any) bool {
		return (is[int64](value) || is[float64](value)) && breaks(exact(value), exact(bound))
	}
}
