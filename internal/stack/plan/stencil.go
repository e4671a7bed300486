package plan

import (
	"iter"
	"slices"
	"strings"

	"stack-lint/internal/model"
)

// This file makes the changes and the losses of the members between the ends of a series. Those of the two ends must be
// the same but for their names. That is checked, and a series for which it does not hold is separated.

// A stencil is a text of each member of a series: the pieces around the places where it has the member's name.
type stencil []string

func (s stencil) fill(name string) string { return strings.Join(s, name) }

// stencilOf compares a text of the first member with that of the last. It is nil unless only their names differ.
func (s *series) stencilOf(first, last string) stencil {
	if len(first) != len(last) {
		return nil
	}
	// The names are in order and have one length, so all of them share what those at the ends start with.
	shared := sharedLength(s.first.Name, s.last.Name)
	var pieces stencil
	for first != last {
		start := sharedLength(first, last) - shared
		if start < 0 || !strings.HasPrefix(first[start:], s.first.Name) || !strings.HasPrefix(last[start:], s.last.Name) {
			return nil
		}
		pieces = append(pieces, first[:start])
		first = first[start+len(s.first.Name):]
		last = last[start+len(s.last.Name):]
	}
	return append(pieces, first)
}

// sharedLength is the length of what two different texts of one length start with.
func sharedLength(a, b string) (length int) {
	for a[length] == b[length] {
		length++
	}
	return length
}

// A copier makes something for the member of a name.
type copier[T any] func(name string) T

// A stretch is the items of the two ends of a series. Without a series, it has items of no end, in firsts.
type stretch[T any] struct {
	*series
	firsts, lasts []T
}

// stretches divides some items, given the end that each is at. Those of a last member follow those of the first.
func stretches[T any](items []T, at []end) iter.Seq[stretch[T]] {
	return func(yield func(stretch[T]) bool) {
		next := 0
		take := func(e end) []T {
			start := next
			for next < len(items) && at[next] == e {
				next++
			}
			return items[start:next]
		}
		for next < len(items) {
			s := stretch[T]{series: at[next].series}
			s.firsts = take(end{series: s.series})
			s.lasts = take(end{series: s.series, isLast: true})
			if !yield(s) {
				return
			}
		}
	}
}

// A copierOf is given like items of the two ends of a series. It returns nil if they differ in more than the names.
type copierOf[T any] func(s *series, first, last T) copier[T]

// copiers returns one for each item of an end, or nil if the ends are not alike.
func (s stretch[T]) copiers(of copierOf[T]) []copier[T] {
	if len(s.firsts) != len(s.lasts) {
		return nil
	}
	copiers := make([]copier[T], len(s.firsts))
	for i := range copiers {
		copiers[i] = of(s.series, s.firsts[i], s.lasts[i])
		if copiers[i] == nil {
			return nil
		}
	}
	return copiers
}

// separateUnlike separates each series whose ends differ in more than their names.
func (p *planner) separateUnlike() {
	if len(p.seriesOf) == 0 {
		return
	}
	for s := range stretches(changesOf(p.listed)) {
		if s.series != nil && s.copiers(changeCopier) == nil {
			p.separate(s.series)
		}
	}
}

// withCopies returns some items with those of the members between the ends of each series.
func withCopies[T any](items []T, at []end, of copierOf[T]) []T {
	total := len(items)
	for _, e := range at {
		total += e.copies()
	}
	if total == len(items) {
		return items
	}
	all := make([]T, 0, total)
	for s := range stretches(items, at) {
		all = append(all, s.firsts...)
		if s.series != nil {
			copiers := s.copiers(of)
			for _, member := range s.between {
				for _, copyFor := range copiers {
					all = append(all, copyFor(member.Name))
				}
			}
		}
		all = append(all, s.lasts...)
	}
	return all
}

// copies is the number of members that a verdict at this end counts for besides its own.
func (e end) copies() int {
	if e.series == nil || e.isLast {
		return 0
	}
	return len(e.between)
}

// changeCopier is a copierOf. The copies share the reasons that name no member.
func changeCopier(s *series, first, last Change) copier[Change] {
	address := s.stencilOf(first.Address, last.Address)
	reasons := listCopier(s, first.Reasons, last.Reasons, reasonCopier, sameReason)
	if address == nil || reasons == nil || first.outline() != last.outline() {
		return nil
	}
	return func(name string) Change {
		c := first
		c.Address = address.fill(name)
		c.Reasons = reasons(name)
		return c
	}
}

// outline has what must be equal in the changes of all the members of a series.
func (c Change) outline() any {
	return [...]any{
		c.Type, c.Action, c.Rebuild, c.Partial, c.Blocked, c.Protected, c.Retained, c.RenamedTo, c.Generated, c.Routine,
		c.Loses, c.Span, c.When,
	}
}

func (r Reason) outline() any { return [...]any{r.Property, r.Remedy, r.Forces, r.Edit} }

func sameReason(a, b Reason) bool {
	return a.outline() == b.outline() && a.Message == b.Message && a.Old == b.Old && a.New == b.New &&
		slices.Equal(a.Chain, b.Chain)
}

func reasonCopier(s *series, first, last Reason) copier[Reason] {
	message := s.stencilOf(first.Message, last.Message)
	before := s.stencilOf(first.Old, last.Old)
	after := s.stencilOf(first.New, last.New)
	chain := listCopier(s, first.Chain, last.Chain, noteCopier, func(a, b model.Related) bool { return a == b })
	if message == nil || before == nil || after == nil || chain == nil || first.outline() != last.outline() {
		return nil
	}
	return func(name string) Reason {
		r := first
		r.Message = message.fill(name)
		r.Old = before.fill(name)
		r.New = after.fill(name)
		r.Chain = chain(name)
		return r
	}
}

func noteCopier(s *series, first, last model.Related) copier[model.Related] {
	message := s.stencilOf(first.Message, last.Message)
	if message == nil || first.Span != last.Span {
		return nil
	}
	return func(name string) model.Related { return model.Related{Span: first.Span, Message: message.fill(name)} }
}

// listCopier copies a list item by item, unless it is the same for each member.
func listCopier[T any](s *series, first, last []T, of copierOf[T], same func(a, b T) bool) copier[[]T] {
	if slices.EqualFunc(first, last, same) {
		return func(string) []T { return slices.Clip(first) }
	}
	copiers := stretch[T]{series: s, firsts: first, lasts: last}.copiers(of)
	if copiers == nil {
		return nil
	}
	return func(name string) []T {
		items := make([]T, len(copiers))
		for i, c := range copiers {
			items[i] = c(name)
		}
		return items
	}
}

// lossCopier is a copierOf. Of a loss's chain only the places count, and those are the same.
func lossCopier(s *series, first, last model.Loss) copier[model.Loss] {
	address := s.stencilOf(first.Address, last.Address)
	written := s.stencilOf(first.WrittenAddress, last.WrittenAddress)
	if address == nil || written == nil {
		return nil
	}
	return func(name string) model.Loss {
		loss := first
		loss.Address = address.fill(name)
		loss.WrittenAddress = written.fill(name)
		return loss
	}
}

// copyCost is about the number of bytes that a copy of the verdict takes, from the plan to the output.
func (v *Verdict) copyCost() int {
	const changeCost, reasonCost, noteCost = 512, 384, 160
	cost := changeCost
	for _, c := range v.Causes {
		cost += reasonCost + len(c.Chain)*noteCost
	}
	return cost
}

// chargeForCopies counts them as work. If that passes the limit, the plan has only the ends of each series.
func (p *planner) chargeForCopies() {
	cost := 0
	for _, v := range p.listed {
		cost += v.copies() * v.copyCost()
	}
	if cost > 0 && !p.after.Spend(cost, p.listed[0].resource().Span) {
		for _, s := range p.seriesOf {
			s.between = nil
		}
	}
}

// OldAddresses gives the address of the resource's old version, and those of its likes in the members that share the verdict.
func (v *Verdict) OldAddresses() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(v.Before.Address) || v.copies() == 0 {
			return
		}
		inside := v.Before.Address[len(v.first.Address):]
		for _, member := range v.between {
			if !yield(member.Address + inside) {
				return
			}
		}
	}
}
