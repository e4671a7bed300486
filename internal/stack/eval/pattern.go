package eval

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file lets the members of a large group share their evaluation. The group gets a pattern: one more member, which
// its Resources do not list, and whose index is unknown. What is true of the pattern is true of each member, unless
// something has consulted the index (see value.Index). Every place that looks into a value must therefore watch for it.
//
// A member that shares is only left unevaluated. Whatever asks for a part of it gets that evaluated as usual.

// fewestToShare is the size of a group from which a pattern saves more work than it takes.
const fewestToShare = 8

// The names of the patterns. A member may ask for its old version, so those that have none need a pattern of their own.
const (
	anyMember = "(any member)"
	newMember = "(new member)"
)

// A Discerner is a model.Environment with settings for single resources.
type Discerner interface {
	// TellsApart reports whether a setting applies to only one of two names, or to what is inside it.
	TellsApart(a, b string) bool
}

// Pattern returns the member with an unknown index that may stand for this one, in both versions, or nil.
// It does so for as long as IndexMatters is false.
func (r *Resource) Pattern() *Resource {
	name := anyMember
	if !r.fits(name) {
		return nil
	}
	if previous := r.Previous(); previous == nil && r.Stack.Previous != nil {
		name = newMember
	} else if previous != nil && !previous.fits(name) {
		return nil
	}
	if name != anyMember && !r.fits(name) {
		return nil
	}
	return r.Stack.pattern(name)
}

// fits reports whether the resource is a member that only its index sets apart from the pattern of some name.
func (r *Resource) fits(pattern string) bool {
	s := r.Stack
	if r.Member == nil || r.Member.WithIndex == nil || r.Member.Sample || r.Member.Rest {
		return false
	}
	if s.Unshared || s.index != nil || len(s.Resources.All) < fewestToShare {
		return false
	}
	settings, discerns := s.Environment.(Discerner)
	return !discerns || !settings.TellsApart(r.Name, pattern)
}

// pattern returns a group's pattern of some name. It is nil if the members have no index.
func (s *Stack) pattern(name string) *Resource {
	if s.patterns[name] != nil || len(s.Resources.All) == 0 {
		return s.patterns[name]
	}
	first := s.Resources.All[0]
	if first.Member == nil || first.Member.WithIndex == nil {
		return nil
	}
	index := value.NewIndex()
	member := *first.Member
	member.Name = name
	member.Properties = func() *value.Value { return member.WithIndex(index.Value()) }
	r := &Resource{Stack: s, Name: name, Span: member.Span, TypeName: member.Type, Member: &member, index: index}
	r.Path = append(slices.Clip(s.Path()), model.Step{Key: name})
	r.Address = s.Semantics.Spell(r.Path)
	s.byAddress[r.Address] = r
	if s.patterns == nil {
		s.patterns = map[string]*Resource{}
	}
	s.patterns[name] = r
	s.hasPatterns = true
	return r
}

// HasPatterns reports whether any group has been given a pattern so far.
func (run *Run) HasPatterns() bool { return run.hasPatterns }

// isPattern reports whether the resource is a pattern itself, and not only inside one.
func (r *Resource) isPattern() bool { return r.index != nil && r.Stack.index == nil }

// Index returns the unknown index of the pattern that the resource is, or is inside. It is nil for a real resource.
func (r *Resource) Index() *value.Index { return r.index }

// IndexMatters reports whether anything that has been asked of a pattern, in either version, may hang on its index.
func (r *Resource) IndexMatters() bool {
	previous := r.Previous()
	return r.index.Consulted() || previous != nil && previous.index.Consulted()
}

// Contents evaluates a pattern in full, and lists it with the resources that may exist inside it. The flag is false if
// it holds a group that is larger than its own, as it then saves more to share within that one.
func (r *Resource) Contents() (all []*Resource, worthSharing bool) {
	all = []*Resource{r}
	for i := 0; i < len(all); i++ {
		all[i].Evaluate()
		child := all[i].Child()
		if child == nil {
			continue
		}
		if child.Template == nil && len(child.Resources.All) > len(r.Stack.Resources.All) {
			return nil, false
		}
		for _, inner := range child.Resources.All {
			if inner.Reach() != model.Dormant {
				all = append(all, inner)
			}
		}
	}
	return all, true
}

// Nearest returns the resource with an address, or else the innermost that holds it, without evaluating anything.
func (run *Run) Nearest(address string) *Resource {
	for {
		end := strings.LastIndexByte(address, '/')
		if r := run.byAddress[address]; r != nil || end < 0 {
			return r
		}
		address = address[:end]
	}
}

// SharingMember returns the member that has or holds an address, if all that was read of it came from its pattern.
func (run *Run) SharingMember(address string) *Resource {
	if !run.sharesReads {
		return nil
	}
	if r := run.Nearest(address); r != nil && r.readFromPattern && r.values == nil {
		return r
	}
	return nil
}

// AtOrLike is At for a question about the resource's type, which its like in a pattern can answer.
func (run *Run) AtOrLike(address string) *Resource {
	if member := run.SharingMember(address); member != nil {
		if like := run.byAddress[member.Pattern().Address+address[len(member.Address):]]; like != nil {
			return like
		}
	}
	return run.At(address)
}

// open evaluates what it takes to list the resource at an address, if that is inside a member that has shared so far.
func (run *Run) open(address string) *Resource {
	var opened *Resource
	for {
		holder := run.Nearest(address)
		if holder != nil && holder.Address == address {
			return holder
		}
		if holder == opened || !holder.wasReadFromPattern() {
			return nil
		}
		holder.Child()
		opened = holder
	}
}

func (r *Resource) wasReadFromPattern() bool {
	return r != nil && (r.readFromPattern || r.Stack.Owner.wasReadFromPattern())
}

// index returns the unknown index that the frame's values may hold, or nil.
func (f *frame) index() *value.Index {
	if f.resource != nil {
		return f.resource.index
	}
	return f.stack.index
}

// watchProperties consults the index if the properties of a resource in a pattern do more than carry it.
func (r *Resource) watchProperties(properties *value.Value, t *schema.Type) {
	r.index.Watch(properties)
	watchSchema(r.index, properties, t.Properties)
	composite := r.Composite()
	if composite == nil {
		return
	}
	// An inner group may pass the index on to its members, but nothing else of it may follow from the index.
	rest := properties
	for _, name := range composite.MemberProperties {
		if !rest.Is(value.Map) {
			break
		}
		for _, field := range rest.Fields {
			if field.Name != name {
				r.index.ConsultIfIn(field.Value)
			}
		}
		rest = rest.Get(name)
	}
	if len(composite.MemberProperties) == 0 {
		r.index.ConsultIfIn(properties)
	}
}

// watchSchema consults the index if it is in a value that a schema would convert or constrain, were it known.
func watchSchema(index *value.Index, v *value.Value, p *schema.Property) {
	switch {
	case p == nil || !index.IsIn(v):
	case v.IsTerm(value.Choice):
		for _, branch := range v.Term.Args[1:] {
			watchSchema(index, branch, p)
		}
	case len(p.Constraints) > 0 || p.Kind != schema.Any && p.Kind != v.Shape():
		index.Consult()
	default:
		for _, item := range v.Items {
			watchSchema(index, item, p.Element)
		}
		for _, field := range v.Fields {
			if own := p.Fields[field.Name]; own != nil {
				watchSchema(index, field.Value, own)
			} else {
				watchSchema(index, field.Value, p.Element)
			}
		}
	}
}

// watchParameter consults the index if a parameter's type would parse or constrain a value that holds it.
func watchParameter(index *value.Index, p *model.Parameter, v *value.Value) {
	index.Watch(v)
	switch {
	case v.IsTerm(value.Choice):
		for _, branch := range v.Term.Args[1:] {
			watchParameter(index, p, branch)
		}
	case len(p.Constraints) > 0 || v.Kind == value.Unknown && p.Type.Kind != schema.String:
		index.ConsultIfIn(v)
	}
}
