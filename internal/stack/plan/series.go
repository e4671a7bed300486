package plan

import (
	"slices"

	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// This file lets the members of a large group share their plan. The group's pattern (see eval.Resource.Pattern) is
// planned first, and is never shown. If nothing in that consulted the index, all the members that it stands for fare
// alike. Only the two ends of each series of them are then planned, and those between are copies (see stencil.go).
//
// What must stay true: the result is the one that planning each member would give. What compares resources across
// members, as the search for renames does, must call separate if the copies could have a say in it.

// A series is a run of members that have one pattern, and names of one length, as a message may give that of a text.
type series struct {
	// group is the address of their owner.
	group       string
	first, last *eval.Resource
	between     []*eval.Resource
}

// An end says that a verdict is that of the first or last member of a series, or of something inside it.
type end struct {
	// series is nil for any other verdict.
	*series
	isLast bool
}

// sharing is what a planner knows of the members that share. Under its zero value none do.
type sharing struct {
	// separated has the addresses of the groups whose members must not share. An attempt at a plan may add to it,
	// and is then void.
	separated map[string]bool
	void      bool
	// patterns has the contents of each pattern that has been planned, or nil for one that stands for no member.
	patterns map[*eval.Resource][]*eval.Resource
	// seriesOf has the members of each series, in both versions.
	seriesOf map[*eval.Resource]*series
	// claimed has the kinds of claim that the resources in the patterns make.
	claimed map[string]bool
}

func newSharing(separated map[string]bool) sharing {
	return sharing{
		separated: separated,
		patterns:  map[*eval.Resource][]*eval.Resource{},
		seriesOf:  map[*eval.Resource]*series{},
		claimed:   map[string]bool{},
	}
}

// untilSound makes attempts at a plan until one stands. Each that is void has separated the members of one more group.
func untilSound(after *eval.Stack, updates Updates, forced Forced, attempt func(*planner)) *planner {
	after.PairUp()
	separated := map[string]bool{}
	for {
		p := newPlanner(after, updates, forced)
		p.sharing = newSharing(separated)
		attempt(p)
		if !p.void || p.stopped() {
			return p
		}
	}
}

// separate gives up the attempt, so that the next one plans each member of a series on its own. Nil does nothing.
func (p *planner) separate(s *series) {
	if s != nil {
		p.separated[s.group] = true
		p.void = true
	}
}

// patternOf returns the pattern whose fate a member shares, or nil. Plan is called on a pattern's first use.
func (p *planner) patternOf(member *eval.Resource, plan func(pattern *eval.Resource) *Verdict) *eval.Resource {
	if p.patterns == nil {
		return nil
	}
	pattern := member.Pattern()
	if pattern == nil || p.separated[member.Stack.Owner.Address] {
		return nil
	}
	if _, planned := p.patterns[pattern]; !planned && !pattern.IndexMatters() {
		// It is on record before it is settled, which ends a cycle of references.
		p.patterns[pattern] = nil
		p.patterns[pattern] = p.planPattern(pattern, plan)
	}
	contents := p.patterns[pattern]
	if contents == nil || pattern.IndexMatters() {
		return nil
	}
	isForced := func(r *eval.Resource) bool {
		address := member.Address + r.Address[len(pattern.Address):]
		return !p.after.Spend(len(address), member.Span) || p.forced(address, r.Type()) != nil
	}
	if p.forced != nil && slices.ContainsFunc(contents, isForced) {
		return nil
	}
	return pattern
}

// planPattern asks of a pattern all that a plan asks of a member, so that its index is consulted if it has a say.
func (p *planner) planPattern(pattern *eval.Resource, plan func(*eval.Resource) *Verdict) []*eval.Resource {
	contents, worthSharing := pattern.Contents()
	var old []*eval.Resource
	if previous := pattern.Previous(); previous != nil && worthSharing {
		old, worthSharing = previous.Contents()
	}
	if !worthSharing {
		return nil
	}
	for _, r := range slices.Concat(contents, old) {
		claims := p.updates.Claims(r)
		for i := range claims {
			p.claimed[kindOf(r, &claims[i])] = true
			for _, h := range holdings(r, &claims[i]) {
				for _, v := range h.values() {
					r.Index().ConsultIfIn(v)
				}
			}
		}
	}
	if !pattern.IndexMatters() {
		p.walkInside(plan(pattern))
	}
	return contents
}

// findSeries records the series among the members of two versions of a group, either of which may be nil.
func (p *planner) findSeries(before, after *eval.Stack, owner *Verdict) {
	if owner == nil || owner.series != nil {
		return
	}
	members := p.membersOf(before, after)
	remove := func(pattern *eval.Resource) *Verdict { return p.removal(pattern, after, owner) }
	var run []*eval.Resource
	var shared *eval.Resource
	for _, member := range members {
		plan := p.decide
		if member.Stack == before {
			plan = remove
		}
		pattern := p.patternOf(member, plan)
		if pattern == nil || pattern != shared || len(member.Name) != len(run[0].Name) {
			p.addSeries(run)
			run = nil
		}
		run = append(run, member)
		shared = pattern
	}
	p.addSeries(run)
}

// membersOf lists the members of the new version of a group, and those that it has lost, in the order of the plan.
func (p *planner) membersOf(before, after *eval.Stack) (members []*eval.Resource) {
	isGroup := func(s *eval.Stack) bool { return s == nil || s.Template == nil }
	if !isGroup(before) || !isGroup(after) {
		return nil
	}
	if after != nil {
		members = slices.Clone(after.Resources.All)
	}
	if before != nil {
		for _, r := range before.Resources.All {
			if p.isRemoved(r, after) {
				members = append(members, r)
			}
		}
	}
	members = slices.DeleteFunc(members, func(r *eval.Resource) bool { return !exists(r) || !p.focus.takesIn(r.Path) })
	slices.SortFunc(members, compareResources)
	return members
}

func (p *planner) addSeries(members []*eval.Resource) {
	last := len(members) - 1
	if last < 2 {
		return
	}
	s := &series{group: members[0].Stack.Owner.Address, first: members[0], last: members[last], between: members[1:last]}
	for _, member := range members {
		p.seriesOf[member] = s
		if previous := member.Previous(); previous != nil {
			p.seriesOf[previous] = s
		}
	}
}

// isCopy reports whether a resource of either version is a member between the ends of a series.
func (p *planner) isCopy(r *eval.Resource) bool {
	s := p.seriesOf[r]
	return s != nil && r.Name != s.first.Name && r.Name != s.last.Name
}

// endOf says at which end of a series a listed verdict is, given that of its owner, which may be nil.
func (p *planner) endOf(v, owner *Verdict) end {
	if s := p.seriesOf[v.resource()]; s != nil {
		return end{series: s, isLast: v.resource() == s.last}
	}
	if owner == nil {
		return end{}
	}
	return owner.end
}

// seriesAround returns the series that a resource of either version is in, at any depth, and the name of its member.
func (p *planner) seriesAround(r *eval.Resource) (s *series, member string) {
	for ; r != nil; r = r.Stack.Owner {
		if s := p.seriesOf[r]; s != nil {
			return s, r.Name
		}
	}
	return nil, ""
}

// separateIfAcross separates the members around a resource, unless the one that it has to do with is in the same member.
func (p *planner) separateIfAcross(r, other *eval.Resource) {
	s, member := p.seriesAround(r)
	if otherSeries, otherMember := p.seriesAround(other); s != otherSeries || member != otherMember {
		p.separate(s)
	}
}

// separateIfReferred separates the members that a holding refers to from outside, if they make claims of its kind.
func (p *planner) separateIfReferred(h holding) {
	if !p.claimed[kindOf(h.resource, h.Claim)] {
		return
	}
	var visit func(*value.Value) bool
	visit = func(part *value.Value) bool {
		if isReference(part) {
			p.separateIfAcross(h.resource.Stack.Nearest(part.Term.Name), h.resource)
		} else if part.Is(value.Unknown) {
			value.NewList(part.Term.Args...).Sources(visit)
		}
		return true
	}
	for _, v := range h.values() {
		if v != nil && !v.Known() {
			v.Sources(visit)
		}
	}
}

// askAlike answers a question about the resource at an address of the new version. If that is in a member which has not
// been evaluated, it asks about its like in the pattern.
func (p *planner) askAlike(address string, ask func(address string) value.Sameness) value.Sameness {
	if member := p.after.SharingMember(address); member != nil {
		if pattern := p.patternOf(member, p.decide); pattern != nil {
			answer := ask(pattern.Address + address[len(member.Address):])
			if !pattern.IndexMatters() {
				return answer
			}
		}
	}
	return ask(address)
}

// inPattern reports whether the verdict is that of no real resource, so that nothing may be told of it.
func (v *Verdict) inPattern() bool { return v.resource().Index() != nil }
