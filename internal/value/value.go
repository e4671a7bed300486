// Package value holds what expressions evaluate to: scalars, lists, maps, and unknowns for what only a deployment
// decides. A value remembers where it was written and how it got to where it is used (origin.go), and whether it is
// secret.
//
// An unknown has an identity, its Term, so one that is only moved around still equals itself. That lets a Comparer
// answer Same, Different or Maybe for two versions of a stack, which a plan reports as nothing, "will" and "may".
//
// A value never changes once it is shared, as analyses run side by side and are cached. Use Copy to make a variant.
package value

import (
	"strings"

	"stack-lint/internal/source"
	"stack-lint/schema"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
	// Unknown is a value that the files do not decide; its Term identifies it.
	Unknown
	// Absent removes the key or item that holds it.
	Absent
	// Failed stands for a fault that has been reported. It draws no further finding.
	Failed
)

// content is a set of flags for what a value holds at any depth. It is kept so that asking needs no walk.
type content uint8

const (
	holdsUnknown content = 1 << iota
	holdsFailed
	holdsSecret
)

// Value is the result of an expression. Kind says which field holds it: Bool, Int, Float, Str, Items, Fields or Term.
//
// Make lists and maps with NewList and NewMap, which sum up their parts for Known, HoldsSecret and Size. Take them
// apart with Get, Index, Parts and Entries, which pass the whole's origins and secrecy on to the part; what is read
// straight from Items or Fields has neither.
type Value struct {
	Kind Kind
	// As is what is known of the type of an Unknown. On a list, a map or a null it marks one that was given a type, for
	// a language that tells those from literals.
	As schema.Kind
	// Secret hides the value and all that is in it, keys included.
	Secret bool
	// Default marks a value that a schema filled in.
	Default bool
	// Declared marks the value of a parameter whose declaration fixes its kind.
	Declared bool
	// Unordered marks a list that is a set: the order of its items means nothing.
	Unordered bool
	Bool      bool
	holds     content
	// size and parts count bytes and values at all depths.
	size, parts int32

	Int    int64
	Float  float64
	Str    string
	Items  []*Value
	Fields []Field
	Term   *Term

	// Span is where the value was written, or the call that computed it.
	Span source.Span
	// Made is what a computed value was made of: the arguments of its call.
	Made *Value
	// Untaken is the other branch of the conditional that chose this value.
	Untaken *Value
	// Dropped holds the Absent items or entries that were left out of this list or map.
	Dropped *Value
	trail   *trail
}

// Field is an entry of a map.
type Field struct {
	Name  string
	Key   source.Span
	Value *Value
	// Secret marks a Name that is, or was made from, a secret. It makes any map that takes the entry secret as a whole,
	// so code that shows a key need only ask the map.
	Secret bool
}

// Named returns the entry under another name, which is a scalar. The name's secrecy goes with it.
func (f Field) Named(name *Value) Field {
	f.Name = name.JSONText()
	f.Secret = name.Secret
	return f
}

// ByName orders fields.
func ByName(a, b Field) int { return strings.Compare(a.Name, b.Name) }

// Of returns a value of a kind that has no content: Null, Absent or Failed.
func Of(kind Kind) *Value { return &Value{Kind: kind} }

// NewBool returns a boolean.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Bool: b} }

// NewInt returns an integer.
func NewInt(n int64) *Value { return &Value{Kind: Int, Int: n} }

// NewFloat returns a number with a fraction.
func NewFloat(f float64) *Value { return &Value{Kind: Float, Float: f} }

// NewString returns a string.
func NewString(s string) *Value { return &Value{Kind: String, Str: s} }

// NewList returns a list, which takes over items.
func NewList(items ...*Value) *Value {
	v := &Value{Kind: List, Items: items}
	for _, item := range items {
		v.absorb(item, 0)
	}
	return v
}

// NewMap returns a map, which takes over fields. Their names must differ.
func NewMap(fields ...Field) *Value {
	v := &Value{Kind: Map, Fields: fields}
	for _, field := range fields {
		v.absorb(field.Value, len(field.Name))
		v.Secret = v.Secret || field.Secret
	}
	return v
}

// absorb adds a part, and extra bytes for its key, to the sums of v. The sums stop short of overflowing.
func (v *Value) absorb(part *Value, extra int) {
	v.holds |= part.content()
	v.size = int32(min(int64(v.size)+int64(part.Size())+int64(extra), 1<<30))
	v.parts = min(v.parts+part.parts+1, 1<<24)
}

func (v *Value) content() content {
	holds := v.holds
	switch v.Kind {
	case Unknown:
		holds |= holdsUnknown
	case Failed:
		holds |= holdsFailed
	}
	if v.Secret {
		holds |= holdsSecret
	}
	return holds
}

// Size is about the number of bytes and items in the value, with shared parts counted each time.
func (v *Value) Size() int { return 1 + int(v.size) + len(v.Str) }

// PartCount is the number of values in this one at all depths, with shared parts counted each time.
func (v *Value) PartCount() int { return int(v.parts) }

// Weight is the Size, with each part counted as the many bytes that it costs to walk it.
func (v *Value) Weight() int { return v.Size() + 64*v.PartCount() }

// Cost is about the number of bytes that making the value took, without its parts.
func (v *Value) Cost() int {
	const node, item, field = 256, 8, 40
	cost := node + item*len(v.Items) + field*len(v.Fields)
	switch {
	case v.Made != nil && v.trail == nil && (v.Kind == String || v.IsTerm(Concatenation)):
		cost += v.Size()
	case v.Made != nil:
		cost += node * (len(v.Items) + len(v.Fields))
	}
	return cost
}

// Is reports whether v is a value of the given kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Known reports whether nothing in the value is Unknown or Failed.
func (v *Value) Known() bool { return v.content()&(holdsUnknown|holdsFailed) == 0 }

// Opaque reports whether the value itself is Unknown or Failed.
func (v *Value) Opaque() bool { return v.Is(Unknown) || v.Is(Failed) }

// HoldsFailed reports whether any part of the value has failed.
func (v *Value) HoldsFailed() bool { return v.content()&holdsFailed != 0 }

// HoldsSecret reports whether any part of the value is secret.
func (v *Value) HoldsSecret() bool { return v.content()&holdsSecret != 0 }

// Missing reports whether v is nil, Null or Absent.
func (v *Value) Missing() bool { return v == nil || v.Kind == Null || v.Kind == Absent }

// Scalar reports whether v is a known boolean, number or string.
func (v *Value) Scalar() bool { return v != nil && Bool <= v.Kind && v.Kind <= String }

// Empty reports whether v is certainly false as Python sees it: missing, zero or without content.
func (v *Value) Empty() bool {
	if v.Missing() {
		return true
	}
	isZero := !v.Bool && v.Int == 0 && v.Float == 0
	hasNoContent := v.Str == "" && len(v.Items) == 0 && len(v.Fields) == 0
	return v.Kind <= Map && isZero && hasNoContent
}

// Number returns the value of a number, or of a boolean as 0 or 1.
func (v *Value) Number() (float64, bool) {
	switch {
	case v.Kind == Bool && v.Bool:
		return 1, true
	case v.Kind == Float:
		return v.Float, true
	}
	return float64(v.Int), v.Kind == Int || v.Kind == Bool
}

// Shape is the value's type, as far as it is known.
func (v *Value) Shape() schema.Kind {
	return [...]schema.Kind{
		Bool: schema.Boolean, Int: schema.Integer, Float: schema.Number, String: schema.String,
		List: schema.List, Map: schema.Map, Unknown: v.As, Failed: schema.Any,
	}[v.Kind]
}

// MayBe reports whether v is a value of the given shape, or an opaque one that could be.
func (v *Value) MayBe(shape schema.Kind) bool {
	return v.Shape() == shape || v.Opaque() && v.Shape() == schema.Any
}

// Field returns a map's entry, or nil. Its value lacks the map's origins; see Get.
func (v *Value) Field(name string) *Field {
	if v != nil {
		for i := range v.Fields {
			if v.Fields[i].Name == name {
				return &v.Fields[i]
			}
		}
	}
	return nil
}

// Get returns the value of a map's entry, or nil.
func (v *Value) Get(name string) *Value {
	if field := v.Field(name); field != nil {
		return v.Part(field.Value)
	}
	return nil
}

// Index returns a list's item.
func (v *Value) Index(i int) *Value { return v.Part(v.Items[i]) }

// Parts returns a list's items.
func (v *Value) Parts() []*Value {
	parts := make([]*Value, len(v.Items))
	for i := range parts {
		parts[i] = v.Index(i)
	}
	return parts
}

// Entry returns a map's entry by its place. The name of a secret map stays secret in whatever map it is put.
func (v *Value) Entry(i int) Field {
	field := v.Fields[i]
	field.Value = v.Part(field.Value)
	field.Secret = v.Secret
	return field
}

// Entries returns a map's entries.
func (v *Value) Entries() []Field {
	fields := make([]Field, len(v.Fields))
	for i := range fields {
		fields[i] = v.Entry(i)
	}
	return fields
}

// Names returns a map's keys.
func (v *Value) Names() []string {
	names := make([]string, len(v.Fields))
	for i, field := range v.Fields {
		names[i] = field.Name
	}
	return names
}

// Copy returns a value that may be changed before it is shared.
func (v *Value) Copy() *Value {
	copied := *v
	return &copied
}

// At sets the span of a value that is not yet shared, and returns it.
func (v *Value) At(span source.Span) *Value {
	v.Span = span
	return v
}

// Hidden returns v as a secret.
func (v *Value) Hidden() *Value {
	if v.Secret {
		return v
	}
	hidden := v.Copy()
	hidden.Secret = true
	return hidden
}

// Typed returns an Unknown as a value of another type. It keeps its identity.
func (v *Value) Typed(kind schema.Kind) *Value {
	if v.Kind != Unknown || v.As == kind {
		return v
	}
	typed := v.Copy()
	typed.As = kind
	return typed
}
