package model

import (
	"cmp"

	"stack-lint/internal/value"
)

// Nouns are what a language's users call the things that messages name. An empty one stands for the usual word.
type Nouns struct {
	// Parameter is "parameter" by default, and Nested, which is what a value is passed to, "nested template".
	Parameter, Nested string
}

// Nouns returns the words of the module's language, with the usual ones filled in.
// The module may be nil, as it is for a stack that a group makes.
func (m *Module) Nouns() Nouns {
	var own Nouns
	if m != nil && m.Language != nil {
		own = m.Language.Nouns
	}
	return own.filled()
}

func (n Nouns) filled() Nouns {
	return Nouns{Parameter: cmp.Or(n.Parameter, "parameter"), Nested: cmp.Or(n.Nested, "nested template")}
}

// HopWords returns the notes for a value's way that use these nouns.
func (n Nouns) HopWords() HopWords {
	n = n.filled()
	return HopWords{
		value.ReadParameter: n.Parameter + " %s is read here",
		value.Pass:          "it is passed to a " + n.Nested + " as %s",
	}
}
