package value

import (
	"math"
	"slices"

	"stack-lint/internal/source"
)

// HopKind says how a value got from one place to the next.
type HopKind uint8

// The kinds of hop.
const (
	// Through is a call that passes values on, and is not worth a note.
	Through HopKind = iota
	ReadParameter
	// UseDefault is a parameter's declaration, when its default is the value.
	UseDefault
	// Pass is a property that becomes a nested template's parameter.
	Pass
	ReadAttribute
	ReadFile
	// Branch is a conditional, or a named condition.
	Branch
	Alias
	// Await is a step that the engine cannot take before it knows some other value. See Value.Awaiting.
	Await
)

// Hop is one step of the way from where a value was written to where it is used. A value that an environment gives to
// a parameter, and that is passed on to a nested template, makes the hops ReadParameter, Pass and ReadParameter. The
// notes under a finding are written from them.
type Hop struct {
	Kind HopKind
	Span source.Span
	// Name is the parameter, attribute, file, condition or alias.
	Name string
	// Because is the value that made this one be chosen: a condition, a key or an index.
	Because *Value
	// awaited is that value, for an Await.
	awaited *Value
}

// trail is a sequence of hops: outer, then hop if any, then inner. It is a tree so that joining costs one node.
type trail struct {
	outer, inner *trail
	hop          *Hop
	// kinds has a bit for each kind of hop on it, and the bit computed.
	kinds uint16
}

// computed marks a trail with a Through hop that has a Because.
const computed = 1 << 15

func (t *trail) has(bits uint16) bool { return t != nil && t.kinds&bits != 0 }

// Via returns v after one more hop.
func (v *Value) Via(hop Hop) *Value {
	// The copy, its trail and the hop share one allocation.
	moved := &struct {
		Value
		trail trail
		hop   Hop
	}{Value: *v, hop: hop}
	moved.trail = trail{hop: &moved.hop, inner: v.trail, kinds: 1 << hop.Kind}
	if hop.Kind == Through && hop.Because != nil {
		moved.trail.kinds |= computed
	}
	if v.trail != nil {
		moved.trail.kinds |= v.trail.kinds
	}
	moved.Value.trail = &moved.trail
	return &moved.Value
}

// Part returns something that v holds, with the way that v came and its secrecy.
func (v *Value) Part(part *Value) *Value {
	if v.trail == nil && (!v.Secret || part.Secret) {
		return part
	}
	copied := part.Copy()
	copied.Secret = copied.Secret || v.Secret
	if copied.trail == nil {
		copied.trail = v.trail
	} else if v.trail != nil {
		copied.trail = &trail{outer: v.trail, inner: part.trail, kinds: v.trail.kinds | part.trail.kinds}
	}
	return copied
}

// From gives a value that is not yet shared the origins of the one that it is a conversion of.
func (v *Value) From(origin *Value) *Value {
	v.Span = origin.Span
	v.Made = origin.Made
	v.trail = origin.trail
	v.Untaken = origin.Untaken
	v.Secret = v.Secret || origin.Secret
	return v.keepingForm(origin)
}

// Rebuilt is like From for a list or map made of parts that already carry the origin's hops.
func (v *Value) Rebuilt(origin *Value) *Value {
	v.Span = origin.Span
	v.Made = origin.Made
	v.Secret = v.Secret || origin.Secret
	return v.keepingForm(origin)
}

// keepingForm gives a value that is not yet shared what goes with the kind of its origin, if it is of that kind too.
func (v *Value) keepingForm(origin *Value) *Value {
	if v.Kind == origin.Kind {
		v.Dropped = origin.Dropped
		if v.Kind != Unknown {
			v.As = origin.As
		}
	}
	return v
}

// Hops lists the value's way, from its use back to where it was written.
func (v *Value) Hops() []Hop { return v.LastHops(math.MaxInt) }

// LastHops is Hops with at most limit of them: those nearest to the use.
func (v *Value) LastHops(limit int) []Hop {
	var hops []Hop
	var walk func(*trail)
	walk = func(t *trail) {
		for ; t != nil && len(hops) < limit; t = t.inner {
			walk(t.outer)
			if t.hop != nil && len(hops) < limit {
				hops = append(hops, *t.hop)
			}
		}
	}
	if v != nil {
		walk(v.trail)
	}
	return hops
}

// Travelled reports whether the value is used elsewhere than where it was written.
func (v *Value) Travelled() bool {
	return v != nil && (v.Made != nil || v.trail.has(^uint16(1<<Branch|1<<Await)))
}

// HasHop reports whether the value, or one that it was computed from, made a hop of the given kind.
func (v *Value) HasHop(kind HopKind) bool {
	found := false
	v.Sources(func(source *Value) bool {
		found = found || source.madeHop(kind)
		return !found
	})
	return found
}

// madeHop reports whether v itself, or a value that chose it in a call, made a hop of the given kind.
func (v *Value) madeHop(kind HopKind) bool {
	if v.trail.has(1 << kind) {
		return true
	}
	return v.trail.has(computed) &&
		slices.ContainsFunc(v.Hops(), func(hop Hop) bool { return hop.Kind == Through && hop.Because.HasHop(kind) })
}

// Sources visits v and all that it holds or was computed from, each once, until visit returns false.
func (v *Value) Sources(visit func(*Value) bool) {
	seen := map[*Value]bool{}
	var walk func(*Value) bool
	walk = func(v *Value) bool {
		if seen[v] {
			return true
		}
		seen[v] = true
		if !visit(v) {
			return false
		}
		if v.Made != nil && !walk(v.Made) {
			return false
		}
		for _, item := range v.Items {
			if !walk(item) {
				return false
			}
		}
		for _, field := range v.Fields {
			if !walk(field.Value) {
				return false
			}
		}
		return true
	}
	if v != nil {
		walk(v)
	}
}
