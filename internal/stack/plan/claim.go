package plan

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/stack/eval"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/value"
)

// A holding is one value that a resource claims.
type holding struct {
	*rule.Claim
	resource *eval.Resource
	path     []string
	value    *value.Value
	within   []*value.Value
	// shared is the value of the claim's SharedWithin.
	shared *value.Value
	// unsure means that the resource may turn out not to claim it.
	unsure bool
}

// values are all those that decide whether it collides with another. Some may be nil.
func (h holding) values() []*value.Value {
	return append([]*value.Value{h.value, h.shared}, h.within...)
}

func kindOf(r *eval.Resource, claim *rule.Claim) string {
	return cmp.Or(claim.Kind, r.Resolution().Type+" "+claim.Property)
}

// holdings reads what a resource has for one claim.
func holdings(r *eval.Resource, claim *rule.Claim) (found []holding) {
	properties := r.Properties()
	if !properties.Is(value.Map) {
		return nil
	}
	pattern := strings.Split(claim.Property, "/")
	for _, path := range expand(properties, pattern) {
		h := holding{Claim: claim, resource: r, path: path, value: properties.Lookup(path...)}
		if h.value.Missing() || h.value.HoldsFailed() || h.value.Is(value.String) && h.value.Str == "" {
			continue
		}
		applies := rule.Yes
		if claim.When != nil {
			applies = claim.When(rule.Scope{Resource: r.PlanView(), Path: path[:itemDepth(pattern)]})
		}
		for _, name := range claim.Within {
			h.within = append(h.within, properties.Lookup(inSameItem(name, path)...))
		}
		if claim.SharedWithin != "" {
			h.shared = properties.Lookup(inSameItem(claim.SharedWithin, path)...)
		}
		h.unsure = applies != rule.Yes || h.mayBeLeftOut(h.value)
		isFaulty := func(v *value.Value) bool { return v != nil && v.HoldsFailed() }
		if applies != rule.No && !slices.ContainsFunc(h.within, isFaulty) {
			found = append(found, h)
		}
	}
	return found
}

// expand returns the paths that a pattern stands for, with each "*" replaced by the positions of its list.
func expand(properties *value.Value, pattern []string) (paths [][]string) {
	star := slices.Index(pattern, "*")
	if star < 0 {
		return [][]string{pattern}
	}
	if list := properties.Lookup(pattern[:star]...); list.Is(value.List) {
		for i := range list.Items {
			one := slices.Clone(pattern)
			one[star] = strconv.Itoa(i)
			paths = append(paths, expand(properties, one)...)
		}
	}
	return paths
}

// itemDepth is the length of a pattern up to its last "*".
func itemDepth(pattern []string) int {
	for i, step := range slices.Backward(pattern) {
		if step == "*" {
			return i + 1
		}
	}
	return 0
}

// inSameItem fills each "*" of a name with the position that a path has there.
func inSameItem(name string, path []string) []string {
	steps := strings.Split(name, "/")
	for i, step := range steps {
		if step == "*" {
			steps[i] = path[i]
		}
	}
	return steps
}

// mayBeLeftOut reports whether an unknown may turn out to be no value, or one that leaves the choice to the cloud.
func (h holding) mayBeLeftOut(v *value.Value) bool {
	switch {
	case v.IsTerm(value.Choice):
		return slices.ContainsFunc(v.Term.Args[1:], h.mayBeLeftOut)
	case v.IsTerm(value.Parameter):
		// A pseudo parameter is not declared, and never empty.
		return h.ChosenIfEmpty && h.resource.Stack.Root().Template.Parameters.Get(v.Term.Name) != nil
	}
	return v.Missing() || v.Is(value.String) && v.Str == ""
}

// bucket is equal for any two holdings that may collide. It spares comparing each with all.
func (h holding) bucket() string {
	switch {
	case h.Match == rule.Overlapping:
		return ""
	case h.value.Scalar():
		return strings.ToLower(h.value.JSONText())
	case h.value.Is(value.Unknown):
		return h.value.Term.Name
	}
	return ""
}

// collide reports whether a holding of the old version is certainly the same as one of the new. Two unknowns that only
// may be equal are not taken for it, or every new resource would be suspect.
func (p *planner) collide(old, wanted holding) bool {
	if len(old.within) != len(wanted.within) || !p.sameValue(old.value, wanted.value, wanted.Match) {
		return false
	}
	for i := range old.within {
		if p.comparer.Compare(old.within[i], wanted.within[i]) != value.Same {
			return false
		}
	}
	return wanted.SharedWithin == "" || p.comparer.Compare(old.shared, wanted.shared) == value.Different
}

func (p *planner) sameValue(before, after *value.Value, match rule.Match) bool {
	if before.Is(value.String) && after.Is(value.String) {
		switch match {
		case rule.InAnyCase:
			return strings.EqualFold(before.Str, after.Str)
		case rule.Overlapping:
			a, aErr := netip.ParsePrefix(before.Str)
			b, bErr := netip.ParsePrefix(after.Str)
			return aErr == nil && bErr == nil && a.Overlaps(b)
		}
	}
	return p.comparer.Compare(before, after) == value.Same
}

// oldHoldings finds what the old version holds, in all of its nested stacks. It evaluates only the kinds that are asked for.
type oldHoldings struct {
	planner *planner
	// unread has the claims of each kind, until their values are read into buckets.
	unread  map[string][]holding
	buckets map[[2]string][]holding
}

func (p *planner) listOldHoldings() *oldHoldings {
	old := &oldHoldings{planner: p, unread: map[string][]holding{}, buckets: map[[2]string][]holding{}}
	var visit func(s *eval.Stack)
	visit = func(s *eval.Stack) {
		for _, r := range s.Resources.All {
			if !exists(r) || standsForRest(r) || p.isCopy(r) || p.stopped() {
				continue
			}
			claims := p.updates.Claims(r)
			for i := range claims {
				kind := kindOf(r, &claims[i])
				old.unread[kind] = append(old.unread[kind], holding{Claim: &claims[i], resource: r})
			}
			if child := r.Child(); child != nil {
				visit(child)
			}
		}
	}
	visit(p.before)
	return old
}

// like returns the holdings that may collide with one of the new version.
func (o *oldHoldings) like(wanted holding) []holding {
	kind := kindOf(wanted.resource, wanted.Claim)
	for _, claimed := range o.unread[kind] {
		for _, h := range holdings(claimed.resource, claimed.Claim) {
			o.planner.separateIfReferred(h)
			key := [2]string{kind, h.bucket()}
			o.buckets[key] = append(o.buckets[key], h)
		}
	}
	delete(o.unread, kind)
	return o.buckets[[2]string{kind, wanted.bucket()}]
}
