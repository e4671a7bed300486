package value

import (
	"slices"
	"strings"
)

// A Pattern is a value of a member whose Index is unknown, from which that of each real member is made. Such a member
// has a placeholder for a name, which shows in the addresses of ids and attributes, and in hops.
//
// For a member named "7", the id of "nodes/(any member)/port" becomes that of "nodes/7/port", and the text of "node-"
// and the index becomes "node-7". The origins are filled in too, so that an edit can be traced through the result.
type Pattern struct {
	value       *Value
	placeholder string
	// values and trails say which parts differ from one member to the next. All others are shared.
	values map[*Value]bool
	trails map[*trail]bool
	// cost is about the number of bytes that one Fill makes.
	cost int

	// name is that of the member at hand, and filled and filledTrails have the parts that were made for it.
	name         string
	filled       map[*Value]*Value
	filledTrails map[*trail]*trail
}

// NewPattern returns the pattern of a value that only carries the index (see Index.Watch).
func NewPattern(v *Value, placeholder string) *Pattern {
	p := &Pattern{
		value: v, placeholder: placeholder,
		values: map[*Value]bool{}, trails: map[*trail]bool{},
		filled: map[*Value]*Value{}, filledTrails: map[*trail]*trail{},
	}
	p.varies(v)
	return p
}

// Cost is about the number of bytes that each call of Fill makes.
func (p *Pattern) Cost() int { return p.cost }

// Fill returns the value for the member of a name.
func (p *Pattern) Fill(name string) *Value {
	p.name = name
	clear(p.filled)
	clear(p.filledTrails)
	return p.fill(p.value)
}

// varies reports whether a value differs between members, and records that for all its parts and origins.
func (p *Pattern) varies(v *Value) bool {
	if v == nil {
		return false
	}
	if varies, known := p.values[v]; known {
		return varies
	}
	varies := p.trailVaries(v.trail) || v.isIndex() || p.namesMember(v.Term)
	for _, part := range slices.Concat(v.contents(), []*Value{v.Made, v.Untaken, v.Dropped}) {
		varies = p.varies(part) || varies
	}
	p.values[v] = varies
	if varies {
		p.cost += v.Cost()
	}
	return varies
}

func (p *Pattern) namesMember(t *Term) bool {
	return t != nil && t.readsResource() && strings.Contains(t.Name, p.placeholder)
}

func (p *Pattern) trailVaries(t *trail) bool {
	const trailCost = 96
	if t == nil {
		return false
	}
	if varies, known := p.trails[t]; known {
		return varies
	}
	outer := p.trailVaries(t.outer)
	inner := p.trailVaries(t.inner)
	own := t.hop != nil && (p.varies(t.hop.Because) || strings.Contains(t.hop.Name, p.placeholder))
	p.trails[t] = outer || inner || own
	if p.trails[t] {
		p.cost += trailCost
	}
	return p.trails[t]
}

func (p *Pattern) fill(v *Value) *Value {
	if !p.values[v] {
		return v
	}
	if filled := p.filled[v]; filled != nil {
		return filled
	}
	filled := p.fillContents(v)
	filled.Secret = v.Secret
	filled.Default = v.Default
	filled.Declared = v.Declared
	filled.Unordered = v.Unordered
	filled.Span = v.Span
	filled.Made = p.fill(v.Made)
	filled.Untaken = p.fill(v.Untaken)
	filled.Dropped = p.fill(v.Dropped)
	filled.trail = p.fillTrail(v.trail)
	p.filled[v] = filled
	return filled
}

// fillContents returns a new value without origins.
func (p *Pattern) fillContents(v *Value) *Value {
	switch {
	case v.isIndex():
		return NewString(p.name)
	case v.IsTerm(Concatenation):
		return Concat(p.fillAll(v.Term.Args))
	case v.Kind == Unknown:
		term := *v.Term
		term.Args = p.fillAll(term.Args)
		if term.readsResource() {
			term.Name = strings.ReplaceAll(term.Name, p.placeholder, p.name)
		}
		return NewUnknown(v.As, term)
	case v.Kind == List:
		return NewList(p.fillAll(v.Items)...)
	case v.Kind == Map:
		fields := slices.Clone(v.Fields)
		for i := range fields {
			fields[i].Value = p.fill(fields[i].Value)
		}
		return NewMap(fields...)
	}
	return v.Copy()
}

func (p *Pattern) fillAll(parts []*Value) []*Value {
	if !slices.ContainsFunc(parts, func(part *Value) bool { return p.values[part] }) {
		return parts
	}
	filled := make([]*Value, len(parts))
	for i, part := range parts {
		filled[i] = p.fill(part)
	}
	return filled
}

func (p *Pattern) fillTrail(t *trail) *trail {
	if !p.trails[t] {
		return t
	}
	if filled := p.filledTrails[t]; filled != nil {
		return filled
	}
	filled := &trail{outer: p.fillTrail(t.outer), inner: p.fillTrail(t.inner), kinds: t.kinds}
	if t.hop != nil {
		hop := *t.hop
		hop.Name = strings.ReplaceAll(hop.Name, p.placeholder, p.name)
		hop.Because = p.fill(hop.Because)
		filled.hop = &hop
	}
	p.filledTrails[t] = filled
	return filled
}
