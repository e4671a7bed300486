package update

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file plans data sources. One is read during the plan, and is then taken to give what it gave before, unless its
// arguments change. But if it must wait for the apply, all its results are unknown, and so replace their readers.

// AmendUnmanaged implements plan.Updates.
func (Updates) AmendUnmanaged(v *plan.Verdict) {
	if blockOf(v.After).Mode != config.Data || v.After.Type() == nil {
		return
	}
	arguments := v.After.Properties()
	if pending := v.Comparer().Pending(arguments); pending != value.Same {
		origin := cmp.Or(v.BlamePending(arguments), &plan.Origin{Edit: v.After.Span})
		v.Force(effectOf(pending), "an argument is only known after the apply",
			origin.Note(v.After.Span, "so %s cannot be read during the plan", model.Quote(v.After.Address)))
	}
	if v.Action != plan.Replace {
		amendDependencies(v)
	}
	if v.Before != nil && v.Action == plan.None {
		c := configurationOf(v)
		for _, name := range provider.Placement(c.name) {
			if c.compare(setting(c.old, name), setting(c.now, name)) != value.Same && arguments.Get(name) == nil {
				c.addCause(name, schema.MayReplace, "")
			}
		}
	}
}

// SameLookup also asks for the same settings of the provider.
func (u Updates) SameLookup(before, after *eval.Resource, comparer *value.Comparer) bool {
	was, is := evaluate.ProviderOf(before), evaluate.ProviderOf(after)
	sameProvider := was == nil && is == nil && blockOf(before).Provider.Alias == blockOf(after).Provider.Alias ||
		was != nil && is != nil && comparer.Compare(was.Properties(), is.Properties()) == value.Same
	return sameProvider && u.Defaults.SameLookup(before, after, comparer)
}

// A wait finds the changes that a data source waits for.
type wait struct {
	*plan.Verdict
	seen map[*eval.Resource]bool
	// cause is the resource that most surely changes, and at the reference that leads to it.
	cause    *plan.Verdict
	sameness value.Sameness
	at       source.Span
	// lost is a resource of the old version that is destroyed, and lostAt the reference that leads to it.
	lost   *eval.Resource
	lostAt source.Span
}

// amendDependencies defers a data source for the changes of what it depends on: by depends_on, by that of a module
// around it, or by naming a resource in an argument.
func amendDependencies(v *plan.Verdict) {
	w := wait{Verdict: v, seen: map[*eval.Resource]bool{v.After: true}}
	for r := v.After; r != nil; r = r.Stack.Owner {
		w.seen[r] = true
		for _, reference := range r.Definition.DependsOn {
			w.visitAll(plan.InstancesOf(r.Stack, reference.Name), reference.Span, false)
		}
	}
	if arguments := v.After.Definition.Properties; arguments != nil {
		eachReference(v.After.Definition.Node, func(name string, at source.Span) {
			targets := plan.InstancesOf(v.After.Stack, name)
			if len(targets) > 0 && blockOf(targets[0]).Mode == config.Managed {
				w.visitAll(targets, at, false)
			}
		})
	}
	if w.lost != nil && w.sameness != value.Different {
		origin := cmp.Or(v.Removal(w.lost.Span), w.blameInstances(), &plan.Origin{Edit: w.lostAt})
		origin = origin.Note(w.lostAt, "this waits for the deletion of %s", model.Quote(w.lost.Address))
		v.Force(schema.Replace, "it waits for the deletion of "+model.Quote(w.lost.Address), origin)
	} else if w.cause != nil {
		origin := originOf(w.cause, w.at).
			Note(v.After.Span, "so %s cannot be read during the plan", model.Quote(v.After.Address))
		v.Force(effectOf(w.sameness), "it waits for "+model.Quote(w.cause.After.Address)+", "+fateOf(w.cause), origin)
	}
}

// eachReference visits the pairs of names that the references in a tree start with, such as aws_vpc.main.
func eachReference(n *syntax.Node, visit func(name string, at source.Span)) {
	if n.Tag == hcl.Attribute && n.Items[0].Tag == hcl.Name {
		visit(n.Items[0].Text+"."+n.Items[1].Text, n.Span)
		return
	}
	for _, item := range n.Items {
		eachReference(item, visit)
	}
	for _, pair := range n.Pairs {
		// What a block repeats over, and its conditions, are no arguments.
		isMeta := n.Tag == hcl.Block && (pair.Name == "count" || pair.Name == "for_each")
		if !isMeta {
			eachReference(pair.Value, visit)
		}
	}
}

// visitAll looks at some resources. To wait for a module or a data source is to wait for all that it depends on, too.
func (w *wait) visitAll(resources []*eval.Resource, at source.Span, transitive bool) {
	for _, r := range resources {
		if w.seen[r] || w.sameness == value.Different {
			continue
		}
		w.seen[r] = true
		w.findLost(r, at)
		if w.Of(r) == nil {
			continue
		}
		isManaged := blockOf(r).Mode == config.Managed
		if isManaged || blockOf(r).Mode == config.Call && r.Opaque() {
			w.consider(w.Of(r), at)
		}
		if child := r.Child(); child != nil {
			w.visitAll(child.Resources.All, at, true)
		}
		if transitive || !isManaged {
			w.visitNeeds(r, at)
		}
	}
}

// findLost looks for what is destroyed of the block that makes a resource, or of what is inside that.
func (w *wait) findLost(r *eval.Resource, at source.Span) {
	old := w.Top().Previous()
	if r.Stack.Owner != nil && old != nil {
		old = nil
		if call := r.Stack.Owner.Previous(); call != nil {
			old = call.Child()
		}
	}
	if old == nil || w.lost != nil || slices.Index(plan.InstancesOf(r.Stack, r.Definition.Name), r) != 0 {
		return
	}
	w.lost = firstLost(w.Top(), plan.InstancesOf(old, r.Definition.Name))
	w.lostAt = at
}

// firstLost returns the first managed resource among or inside some old ones that is certainly destroyed, or nil.
func firstLost(top *eval.Stack, old []*eval.Resource) *eval.Resource {
	for _, r := range old {
		if r.Reach() != model.Reached {
			continue
		}
		if child := r.Child(); child != nil {
			if lost := firstLost(top, child.Resources.All); lost != nil {
				return lost
			}
		} else if now := top.Find(r); blockOf(r).Mode == config.Managed && (now == nil || now.Reach() == model.Dormant) {
			return r
		}
	}
	return nil
}

// blameInstances finds the edit of the count or for_each that no longer makes the lost resource, or returns nil.
func (w *wait) blameInstances() *plan.Origin {
	address := w.Top().Destination(w.lost)
	s := w.Top()
	if len(address) > 1 {
		call := s.Locate(address[:len(address)-1])
		if call == nil || call.Child() == nil {
			return nil
		}
		s = call.Child()
	}
	now := s.Template.Resources.Get(address.Last().Name)
	if now == nil || now.Repeat == nil || w.lost.Definition.Repeat == nil {
		return nil
	}
	return w.Blame(w.lost.Stack.RepeatValue(w.lost.Definition), s.RepeatValue(now))
}

func (w *wait) visitNeeds(r *eval.Resource, at source.Span) {
	r.Properties()
	for _, need := range r.Needs {
		// Only some outputs of a module may be read.
		if blockOf(need.On).Mode != config.Call {
			w.visitAll([]*eval.Resource{need.On}, at, true)
		}
	}
	for _, reference := range r.Definition.DependsOn {
		w.visitAll(plan.InstancesOf(r.Stack, reference.Name), at, true)
	}
}

func (w *wait) consider(other *plan.Verdict, at source.Span) {
	sameness := changes(other)
	if other.After.Reach() != model.Reached || other.Before != nil && other.After.Opaque() {
		sameness = min(sameness, value.Maybe)
	}
	if sameness > w.sameness {
		w.cause = other
		w.sameness = sameness
		w.at = at
	}
}
