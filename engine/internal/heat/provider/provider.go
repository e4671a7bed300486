// Package provider adds to a catalogue the rules that Heat's types keep in code:
// which properties go together, and which changes replace a resource.
package provider

import "stack-lint/schema"

type heat struct {
	schema.Provider
}

// New wraps a catalogue of Heat's types, or of a cloud's, with Heat's own rules.
func New(base schema.Provider) schema.Provider { return heat{base} }
