package model

import (
	"stack-lint/internal/source"
)

// Lifecycle is what a resource's definition says about its own updates.
type Lifecycle struct {
	// Ignore lists the properties whose changes the engine leaves out. An empty Path is all of them.
	Ignore []WrittenPath
	// Protect is where the definition forbids that the resource is destroyed. It is not valid if it does not.
	Protect source.Span
}

// A WrittenPath leads to a property, by names and decimal indexes.
type WrittenPath struct {
	Path []string
	Span source.Span
}

// A Move says that what the old version has at one address is the same as what the new one has at another. Both are
// relative to the module that declares the move. A last step without a Key stands for all the instances.
type Move struct {
	From, To Address
	// Span is the declaration, and FromSpan and ToSpan are where the addresses are written.
	Span, FromSpan, ToSpan source.Span
}

// IsWhole reports whether all the instances are moved, as neither end names one.
func (m *Move) IsWhole() bool { return m.From.Last().Key == "" && m.To.Last().Key == "" }
