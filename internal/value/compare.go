package value

import (
	"math"
	"slices"
	"strings"

	"stack-lint/schema"
)

// Sameness is the answer to "are these two values equal?".
type Sameness uint8

// The answers, in an order in which the greatest among the parts is that of the whole.
const (
	Same Sameness = iota
	Maybe
	Different
)

// Comparer compares a value of an old version with one of a new version. Its zero value compares two values of one
// version.
//
// Known values are Same or Different. Unknowns are compared by their terms: the id of "db" is the Same as the id of
// "db" unless Renewed says that "db" is replaced, and against a parameter it is Maybe. Same must be certain, since it
// is what lets a plan say that nothing changes. A Comparer keeps its answers, so it is not safe for concurrent use.
type Comparer struct {
	// Renewed says whether the resource at an address is another one in the new version.
	Renewed func(address string) Sameness
	// Revised says whether an attribute has another value although its resource stays. It may be nil.
	Revised func(address string, attribute []*Value) Sameness
	// Related says whether an address of the old version and one of the new are the same resource. If it is nil,
	// equal addresses are.
	Related func(before, after string) Sameness
	// Stored returns the value that an id or an attribute is known to keep from before the update, or nil. It may be nil.
	Stored func(reference *Term) *Value
	// Contagious takes an unknown that is Pending for different, whatever is computed from it, as an engine does that
	// settles on a replacement before it has the value.
	Contagious bool
	// IDsMayBeNames means that an id may be any text, and not only one that looks generated.
	IDsMayBeNames bool
	// Typed tells true from 1.
	Typed bool
	// Textual compares scalars by their text, so that 5 is "5".
	Textual bool
	// SameReadsEqual takes two reads of one attribute for equal, whatever they give.
	SameReadsEqual bool

	// Terms share their arguments, so without a memo a comparison could take exponential time.
	memo map[[2]*Term]Sameness
	// reshaped keeps the answers of reshapesRenewed.
	reshaped map[*Value]bool
	// pending keeps the answers of Pending.
	pending map[*Value]Sameness
}

// Equal compares two values of one version.
func Equal(a, b *Value) Sameness { return new(Comparer).Compare(a, b) }

// Compare says whether two values are equal. Nil stands for no value. A new
// value that has failed equals anything, since its fault is reported.
func (c *Comparer) Compare(before, after *Value) Sameness {
	switch {
	case after.Is(Failed), before == after && (before == nil || before.Known()):
		return Same
	case before.Is(Failed):
		return Maybe
	case c.SameReadsEqual && sameRead(before, after):
		return Same
	case c.Contagious && after.Is(Unknown) && c.Pending(after) == Different:
		return Different
	case before.Is(Unknown) || after.Is(Unknown):
		result := c.unknowns(before, after)
		if result == Maybe {
			consultOnDoubt(before, after)
		}
		return result
	case before == nil || after == nil || before.Kind == Absent || after.Kind == Absent:
		return sameIf((before == nil || before.Kind == Absent) && (after == nil || after.Kind == Absent))
	case before.Scalar() && after.Scalar():
		return sameIf(c.scalars(before, after))
	case before.Kind != after.Kind:
		return Different
	case bothSets(before, after):
		return c.sets(before.Items, after.Items)
	case before.Kind == List && len(before.Items) != len(after.Items):
		if slices.ContainsFunc(before.Items, mayVanish) || slices.ContainsFunc(after.Items, mayVanish) {
			return Maybe
		}
		return Different
	case before.Kind == List:
		return c.lists(before.Items, after.Items)
	}
	result := Same
	pairFields(before, after, func(_ string, a, b *Value) bool {
		result = max(result, c.Compare(a, b))
		return result != Different
	})
	return result
}

func sameIf(equal bool) Sameness {
	if equal {
		return Same
	}
	return Different
}

// mayVanish reports whether a value may be Absent, and so take its key or item away.
func mayVanish(v *Value) bool {
	return v.Kind == Absent || v.IsTerm(Choice) && slices.ContainsFunc(v.Term.Args[1:], mayVanish)
}

// sameRead reports whether two values were read from the same attribute, within the template that uses them.
func sameRead(before, after *Value) bool {
	read := func(v *Value) string {
		for _, hop := range v.Hops() {
			switch hop.Kind {
			case ReadAttribute:
				return hop.Name
			case Pass:
				return ""
			}
		}
		return ""
	}
	name := read(before)
	return name != "" && name == read(after)
}

func (v *Value) isNumber() bool { return v.Kind == Int || v.Kind == Float }

// scalars reports whether two known booleans, numbers or strings are equal.
func (c *Comparer) scalars(a, b *Value) bool {
	switch {
	case a.Kind == String && b.Kind == String:
		return a.Str == b.Str
	case a.Kind == Int && b.Kind == Int:
		return a.Int == b.Int
	case c.Typed && (a.Kind == Bool) != (b.Kind == Bool):
		return false
	case c.Textual && a.Kind != b.Kind && (!a.isNumber() || !b.isNumber()):
		return a.JSONText() == b.JSONText()
	}
	x, aIsNumber := a.Number()
	y, bIsNumber := b.Number()
	return aIsNumber && bIsNumber && (x == y || math.IsNaN(x) && math.IsNaN(y))
}

// lists compares two lists item by item.
func (c *Comparer) lists(before, after []*Value) Sameness {
	if len(before) != len(after) {
		return Different
	}
	result := Same
	for i := 0; i < len(before) && result != Different; i++ {
		result = max(result, c.Compare(before[i], after[i]))
	}
	return result
}

// pairFields visits the entries of two maps by name until visit returns false. A missing one is nil.
func pairFields(before, after *Value, visit func(name string, before, after *Value) bool) {
	shared := 0
	for ; shared < min(len(before.Fields), len(after.Fields)); shared++ {
		a, b := before.Fields[shared], after.Fields[shared]
		if a.Name != b.Name {
			break
		}
		if !visit(a.Name, a.Value, b.Value) {
			return
		}
	}
	rest := make(map[string]*Value, len(before.Fields)-shared)
	for _, field := range before.Fields[shared:] {
		rest[field.Name] = field.Value
	}
	for _, field := range after.Fields[shared:] {
		if !visit(field.Name, rest[field.Name], field.Value) {
			return
		}
		delete(rest, field.Name)
	}
	for _, field := range before.Fields[shared:] {
		if rest[field.Name] != nil && !visit(field.Name, field.Value, nil) {
			return
		}
	}
}

// unknowns is terms with a memo.
func (c *Comparer) unknowns(before, after *Value) Sameness {
	if !before.Is(Unknown) || !after.Is(Unknown) {
		if c.Renewed != nil && spellsOutUsual(before, after) {
			return Same
		}
		if stored := c.stored(after); stored != nil {
			return c.Compare(before, stored)
		}
		return c.terms(before, after)
	}
	key := [2]*Term{before.Term, after.Term}
	result, ok := c.memo[key]
	if !ok {
		result = c.terms(before, after)
		if c.memo == nil {
			c.memo = map[[2]*Term]Sameness{}
		}
		c.memo[key] = result
	}
	return result
}

// either is the answer when it is not known which of two answers applies.
func either(a, b Sameness) Sameness {
	if a == b {
		return a
	}
	return Maybe
}

// sameChoice reports whether both values are choices on the same condition.
func (c *Comparer) sameChoice(before, after *Value) bool {
	return before.IsTerm(Choice) && after.IsTerm(Choice) && c.Compare(before.Term.Args[0], after.Term.Args[0]) == Same
}

// terms compares two values of which at least one is Unknown.
func (c *Comparer) terms(before, after *Value) Sameness {
	switch {
	case c.sameChoice(before, after):
		a, b := before.Term.Args, after.Term.Args
		return either(c.Compare(a[1], b[1]), c.Compare(a[2], b[2]))
	case before.IsTerm(Choice):
		return either(c.Compare(before.Term.Args[1], after), c.Compare(before.Term.Args[2], after))
	case after.IsTerm(Choice):
		return either(c.Compare(before, after.Term.Args[1]), c.Compare(before, after.Term.Args[2]))
	case before.Missing() || after.Missing():
		return c.againstMissing(before, after)
	case !before.Is(Unknown) || !after.Is(Unknown):
		if shapesClash(before.Shape(), after.Shape()) {
			return Different
		}
	}
	if before.IsTerm(Concatenation) || after.IsTerm(Concatenation) {
		return c.texts(before, after)
	}
	if c.renewed(after) == Different {
		return Different
	}
	if !before.Is(Unknown) || !after.Is(Unknown) {
		if c.IDsMayBeNames {
			return Maybe
		}
		return idAgainstLiteral(before, after)
	}
	return c.identities(before, after)
}

// againstMissing compares an Unknown with null or with no value, in either order.
func (c *Comparer) againstMissing(before, after *Value) Sameness {
	unknown := before
	missing := after
	if unknown.Missing() {
		unknown = after
		missing = before
	}
	// Even null is not the same as no key at all, and only a macro could take the key away.
	written := !missing.Is(Null) && (unknown.IsTerm(Attribute) || unknown.As != schema.Any)
	// An attribute or a function may give null; a parameter or an id never does.
	neverNull := unknown.IsTerm(Parameter) || unknown.Present()
	if written || neverNull || c.renewed(after) == Different {
		return Different
	}
	return Maybe
}

// identities compares two unknowns that are neither choices nor concatenations.
func (c *Comparer) identities(before, after *Value) Sameness {
	a, b := before.Term, after.Term
	names := sameIf(a.Name == b.Name)
	if c.Related != nil && a.readsResource() && b.readsResource() && !b.Old {
		names = c.Related(a.Name, b.Name)
	}
	if a.Op == b.Op && names == Same {
		sameKeys := a.Table && b.Table && c.lists(a.Args[1:], b.Args[1:]) == Same
		if sameKeys && c.keepsEntries(a.Args[0], b.Args[0], len(a.Args)-1) {
			return Same
		}
		args := c.lists(a.Args, b.Args)
		if args == Different && (a.Op != Call || !a.Distinct) {
			return Maybe
		}
		return max(args, c.renewed(after), c.revised(b))
	}
	if a.isUnique() && b.isUnique() && names == Different {
		return Different
	}
	return Maybe
}

// keepsEntries reports whether a table still has all its entries, down to the given depth of keys. A stack that is
// deployed read one of those, so new ones change nothing.
func (c *Comparer) keepsEntries(before, after *Value, depth int) bool {
	if depth == 0 || !before.Is(Map) || !after.Is(Map) {
		return c.Compare(before, after) == Same
	}
	kept := true
	pairFields(before, after, func(_ string, a, b *Value) bool {
		kept = a == nil || c.keepsEntries(a, b, depth-1)
		return kept
	})
	return kept
}

// readsResource reports whether the term's Name is an address.
func (t *Term) readsResource() bool { return t.Op == ID || t.Op == Attribute }

// isUnique reports whether no other resource has the term's value.
func (t *Term) isUnique() bool { return t.Op == ID || t.Op == Attribute && t.Distinct }

// renewed says whether a value of the new version comes from a resource that is replaced.
func (c *Comparer) renewed(after *Value) Sameness {
	if after.Is(Unknown) && after.Term.Old {
		return Same
	}
	if c.Renewed != nil && (after.IsTerm(ID) || after.IsTerm(Attribute)) {
		return c.Renewed(after.Term.Name)
	}
	if c.Renewed != nil && after.IsTerm(Call) && c.reshapesRenewed(after) {
		return Different
	}
	return Same
}

// revised says whether the update itself gives a term another value, though it is written as before.
func (c *Comparer) revised(t *Term) Sameness {
	switch {
	case c.Renewed == nil || t.Old:
		// There is only one version.
		return Same
	case t.Op == Attribute && c.Revised != nil:
		return c.Revised(t.Name, t.Args)
	}
	return t.Fresh
}

// reshapesRenewed reports whether a value is made of constants and of what replaced resources give, and of
// some of the latter. A call counts only if it gives a text or a list: a query or a test may drop what is new.
func (c *Comparer) reshapesRenewed(v *Value) bool {
	parts := v.Items
	switch {
	case v.IsTerm(ID) || v.IsTerm(Attribute):
		return c.renewed(v) == Different
	case v.IsTerm(Concatenation), v.isReshapingCall():
		parts = v.Term.Args
	case v.Kind != List:
		return false
	}
	result, ok := c.reshaped[v]
	if !ok {
		result = slices.ContainsFunc(parts, func(part *Value) bool { return !part.Known() }) &&
			!slices.ContainsFunc(parts, func(part *Value) bool { return !part.Known() && !c.reshapesRenewed(part) })
		if c.reshaped == nil {
			c.reshaped = map[*Value]bool{}
		}
		c.reshaped[v] = result
	}
	return result
}

// isReshapingCall reports whether v is a call that gives a text or a list, other than by looking it up in a table.
func (v *Value) isReshapingCall() bool {
	return v.IsTerm(Call) && !v.Term.Table && (v.As == schema.String || v.As == schema.List)
}

// shapesClash reports whether values of two types cannot be equal. Scalars of different types can, once converted.
func shapesClash(a, b schema.Kind) bool {
	collection := func(k schema.Kind) bool { return k == schema.List || k == schema.Map }
	return a != b && a != schema.Any && b != schema.Any && (collection(a) || collection(b))
}

// idAgainstLiteral takes a literal for another object, unless it looks like an id that was copied from the cloud.
func idAgainstLiteral(a, b *Value) Sameness {
	if b.Kind == Unknown {
		a, b = b, a
	}
	if a.IsTerm(ID) && !b.LooksLikeID() {
		return Different
	}
	return Maybe
}

// LooksLikeID reports whether a string has the form of an id that a cloud gives out.
func (v *Value) LooksLikeID() bool {
	tail := v.Str[strings.LastIndexAny(v.Str, "-/:")+1:]
	return len(tail) >= 8 && strings.Trim(tail, "0123456789abcdef") == "" || strings.HasPrefix(v.Str, "arn:")
}
