package scenario

import (
	"slices"

	"stack-lint/internal/value"
)

// atoms are the simple conditions of a formula, each taken as true or false whatever it says. A formula that no such
// choice makes true only respells a condition, which can be told even of functions that cannot be followed.
type atoms struct {
	// met are in the order met, and truths are those of the first few.
	met    []*value.Value
	truths []truth
}

// mostAtoms bounds how many conditions are each taken both ways.
const mostAtoms = 10

func (a *atoms) truthOf(condition *value.Value) truth {
	at := slices.IndexFunc(a.met, func(other *value.Value) bool { return value.Equal(other, condition) == value.Same })
	switch {
	case at < 0:
		a.met = append(a.met, condition)
	case at < len(a.truths):
		return a.truths[at]
	}
	return perhaps
}

// isAbsurd reports whether a formula is false whatever its simple conditions come to.
func (w *world) isAbsurd(f formula) bool {
	w.atoms = &atoms{}
	defer func() { w.atoms = nil }()
	var isFalse func() bool
	isFalse = func() bool {
		decided := len(w.atoms.truths)
		w.atoms.met = w.atoms.met[:decided]
		if !w.allows(f) {
			return true
		}
		if len(w.atoms.met) == decided || decided == mostAtoms {
			return false
		}
		for _, t := range []truth{yes, no} {
			w.atoms.truths = append(w.atoms.truths[:decided], t)
			if !isFalse() {
				return false
			}
		}
		return true
	}
	return isFalse()
}
