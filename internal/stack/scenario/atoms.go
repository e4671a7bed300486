package scenario

import (
	"slices"

	"stack-lint/internal/value"
)

// atoms are the simple conditions of a formula, each taken as true or false whatever it says. A formula that no such
// choice makes true only respells a condition, which can be told even of functions that cannot be followed.
type atoms struct {
	// met are in the order met, and truths are those of the first few.
	met    []atom
	truths []truth
	// comparer tells whether a condition stays the same across the update.
	comparer *value.Comparer
}

// An atom is a condition. One that the update may change is another in each version.
type atom struct {
	condition *value.Value
	in        version
}

// mostAtoms bounds how many conditions are each taken both ways.
const mostAtoms = 10

func (a *atoms) truthOf(condition *value.Value, in version) truth {
	at := slices.IndexFunc(a.met, func(other atom) bool {
		return value.Equal(other.condition, condition) == value.Same &&
			(other.in == in || a.comparer.Compare(condition, condition) == value.Same)
	})
	switch {
	case at < 0:
		a.met = append(a.met, atom{condition, in})
	case at < len(a.truths):
		return a.truths[at]
	}
	return perhaps
}

// isAbsurd reports whether a formula is false whatever its simple conditions come to.
func (w *world) isAbsurd(f formula, comparer *value.Comparer) bool {
	w.atoms = &atoms{comparer: comparer}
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
