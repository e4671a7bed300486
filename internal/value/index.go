package value

import (
	"slices"

	"stack-lint/schema"
)

// An Index is the number of a member of a group, left unknown so that one evaluation can stand for many members.
//
// That is only right while the number is carried along as a piece of text, as in a server's name. Whatever might come
// out otherwise for one number than for another must call Consult: a function that computes with it, a constraint, or a
// comparison of "node-" and the index with "node-7". An Index belongs to one evaluation, and so to one goroutine.
type Index struct {
	consulted bool
	// holders keeps the answers of IsIn, and carriers has the values that Watch has seen.
	holders, carriers map[*Value]bool
}

// NewIndex returns an Index that nothing has consulted.
func NewIndex() *Index { return &Index{holders: map[*Value]bool{}, carriers: map[*Value]bool{}} }

// Value is the index as an unknown string of digits. It equals that of the other version.
func (i *Index) Value() *Value {
	return NewUnknown(schema.String, Term{Op: Call, Name: "index of any member", Index: i})
}

// Consult records that something may hang on which number the index is.
func (i *Index) Consult() { i.consulted = true }

// Consulted reports whether anything so far may have.
func (i *Index) Consulted() bool { return i.consulted }

func (v *Value) isIndex() bool { return v.Is(Unknown) && v.Term.Index != nil }

// IsIn reports whether a value, which may be nil, holds the index of either version at any depth.
func (i *Index) IsIn(v *Value) bool {
	if v == nil || v.Known() {
		return false
	}
	found, known := i.holders[v]
	if !known {
		found = v.isIndex() || slices.ContainsFunc(v.contents(), i.IsIn)
		i.holders[v] = found
	}
	return found
}

// ConsultIfIn consults the index if a value holds it.
func (i *Index) ConsultIfIn(v *Value) {
	if i.IsIn(v) {
		i.Consult()
	}
}

// Watch consults the index unless a value only carries it: in a text, which may be in a list, a map or a branch.
func (i *Index) Watch(v *Value) {
	if !i.IsIn(v) || i.carriers[v] {
		return
	}
	i.carriers[v] = true
	parts := v.contents()
	isText := v.isIndex() || v.IsTerm(Concatenation)
	switch {
	case v.IsTerm(Choice):
		i.ConsultIfIn(parts[0])
	case isText && v.As != schema.String, !isText && v.Kind == Unknown, v.Unordered:
		i.Consult()
	}
	for _, part := range parts {
		i.Watch(part)
	}
}

// contents are the items of a list, the values of a map, or the arguments of an unknown.
func (v *Value) contents() []*Value {
	if v.Kind == Unknown {
		return v.Term.Args
	}
	parts := slices.Clip(v.Items)
	for _, field := range v.Fields {
		parts = append(parts, field.Value)
	}
	return parts
}

// ConsultIndexes consults each Index that is a piece of a text, which may be nil.
func (v *Value) ConsultIndexes() {
	if !v.Is(Unknown) {
		return
	}
	for _, piece := range v.Pieces() {
		if piece.isIndex() {
			piece.Term.Index.Consult()
		}
	}
}

// consultOnDoubt follows a comparison that gave Maybe. The doubt is the same for each member only if both sides are
// one text around the index, and it is about their other holes.
func consultOnDoubt(before, after *Value) {
	if before.IsTerm(Concatenation) && after.IsTerm(Concatenation) &&
		slices.EqualFunc(before.Term.Args, after.Term.Args, samePlace) {
		return
	}
	before.ConsultIndexes()
	after.ConsultIndexes()
}

// samePlace reports whether two pieces of a text are one literal, or both the index, or both another hole.
func samePlace(a, b *Value) bool {
	return a.Kind == b.Kind && a.Str == b.Str && a.isIndex() == b.isIndex()
}
