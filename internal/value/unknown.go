package value

import (
	"strings"

	"stack-lint/schema"
)

// Op is the form of a Term.
type Op uint8

// The forms of term.
const (
	// Parameter is a value given at deployment. Name is the parameter's.
	Parameter Op = iota
	// ID is a resource's id. Name is its address.
	ID
	// Attribute is read from the resource at address Name. Args is the path.
	Attribute
	// Concatenation joins Args, which are strings and unknowns in turn.
	Concatenation
	// Call applies the function Name to Args.
	Call
	// Choice is Args[1] if Args[0] is true, else Args[2].
	Choice
)

// Term is the identity of an Unknown: the expression that would give it, with all that is known already worked out.
// Equal terms are equal values. So joining "a-" and the id of "db" gives the same term however the join is spelt, and
// respelling it is no change.
type Term struct {
	Op   Op
	Name string
	Args []*Value
	// Distinct means that different arguments of a Call, or different resources
	// of an Attribute, give different values.
	Distinct bool
	// Table means that the Call reads Args[0] by the other Args, and fails where there is no entry.
	Table bool
	// Fresh is how a Call that is made anew at each update, such as one that reads the clock, compares with itself in
	// the next version: Different, or Maybe if what is new may not reach the result.
	Fresh Sameness
	// Usual is the text that a Parameter has unless the user sees to it, if there is one. It is no part of the identity.
	Usual string
	// Old marks a term of the old version within a value of the new one. See Value.Kept.
	Old bool
	// Schema describes the parts of the value, if more is known of its type than its kind. It is no part of the identity.
	Schema *schema.Property
	// Index is set if the term is the index of any member of a group.
	Index *Index
}

// NewUnknown returns the value that a term stands for.
func NewUnknown(kind schema.Kind, term Term) *Value {
	v := &Value{Kind: Unknown, As: kind, Term: &term}
	for _, arg := range term.Args {
		v.absorb(arg, 0)
	}
	return v
}

// NewCall returns the unknown result of a function.
func NewCall(kind schema.Kind, function string, args ...*Value) *Value {
	return NewUnknown(kind, Term{Op: Call, Name: function, Args: args})
}

// NewEncoding returns the unknown result of a function that gives each input its own output.
func NewEncoding(function string, args ...*Value) *Value {
	return NewUnknown(schema.String, Term{Op: Call, Name: function, Args: args, Distinct: true})
}

// IsTerm reports whether v is an Unknown of the given form.
func (v *Value) IsTerm(op Op) bool { return v.Is(Unknown) && v.Term.Op == op }

// Choose returns the value that is yes if an unknown condition holds, else no.
func Choose(condition, yes, no *Value) *Value {
	if condition.IsTerm(Call) && condition.Term.Name == "not" {
		condition, yes, no = condition.Part(condition.Term.Args[0]), no, yes
	}
	kind := schema.Any
	if yes.Shape() == no.Shape() {
		kind = yes.Shape()
	}
	return NewUnknown(kind, Term{Op: Choice, Args: []*Value{condition, yes, no}})
}

// Branches takes a Choice apart.
func (v *Value) Branches() (condition, yes, no *Value) {
	return v.Term.Args[0], v.Part(v.Term.Args[1]), v.Part(v.Term.Args[2])
}

// MapBranches returns a Choice between the results of change for each branch.
func (v *Value) MapBranches(change func(*Value) *Value) *Value {
	condition, yes, no := v.Branches()
	return Choose(condition, change(yes), change(no)).Rebuilt(v)
}

// Concat joins strings and unknown strings. The result is flat, so that it does
// not depend on how the text was put together.
func Concat(parts []*Value) *Value {
	var flat []*Value
	// Join copies a run of texts once, and a single one not at all.
	texts := make([]string, 0, 16)
	flush := func() {
		if text := strings.Join(texts, ""); text != "" {
			flat = append(flat, NewString(text))
		}
		texts = texts[:0]
	}
	secret := false
	var add func(parts []*Value)
	add = func(parts []*Value) {
		for _, part := range parts {
			secret = secret || part.HoldsSecret()
			switch {
			case part.Kind == String:
				texts = append(texts, part.Str)
			case part.IsTerm(Concatenation):
				add(part.Term.Args)
			default:
				flush()
				flat = append(flat, part)
			}
		}
	}
	add(parts)
	flush()

	var v *Value
	switch {
	case len(flat) == 0:
		v = NewString("")
	case len(flat) > 1:
		v = NewUnknown(schema.String, Term{Op: Concatenation, Args: flat})
	default:
		v = flat[0].Copy()
		v.As = schema.String
		v.trail = nil
		v.Untaken = nil
	}
	v.Secret = secret
	return v
}

// Pieces returns the parts of a string or of an unknown one.
func (v *Value) Pieces() []*Value {
	if v.IsTerm(Concatenation) {
		return v.Term.Args
	}
	return []*Value{v}
}

// Present reports whether an Unknown is certainly neither null nor empty.
func (v *Value) Present() bool {
	switch {
	case v.IsTerm(Choice):
		return v.Term.Args[1].Present() && v.Term.Args[2].Present()
	case v.IsTerm(Concatenation):
		for _, part := range v.Term.Args {
			if part.Present() {
				return true
			}
		}
	}
	return v.IsTerm(ID) || !v.Opaque() && !v.Empty()
}
