package plan

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file finds the resources that cannot be made, since the engine deletes last and an old resource still holds what
// they claim. It runs once all verdicts are in, and leaves their cascades as they are: what a replacement would take
// along is still reported, as it is lost once the collision is out of the way.

// A collision is a claim of the new version that an old resource stands in the way of.
type collision struct {
	wanted, held holding
	// attempted is the action that the engine sets out on.
	attempted Action
	tenure    tenure
	certain   bool
}

// A tenure says how long an old resource holds on to something.
type tenure uint8

const (
	// untilDeleted is for one that is removed or replaced, which happens after all else.
	untilDeleted tenure = iota
	// untilUpdated is for one that lets go of it in this update, at a moment that nothing fixes.
	untilUpdated
	forGood
)

// attempted is the action, or what it would be but for a collision or a guard.
func (v *Verdict) attempted() Action {
	if v.guard != nil {
		return v.guard.attempted
	}
	if v.collision != nil {
		return v.collision.attempted
	}
	return v.Action
}

func (p *planner) findCollisions() {
	if p.before == nil {
		return
	}
	old := sync.OnceValue(p.listOldHoldings)
	for _, v := range p.listed {
		if v.After == nil || v.Action == Forbidden || standsForRest(v.After) || p.stopped() {
			continue
		}
		if c := v.worstCollision(old); c != nil {
			v.applyCollision(c)
		}
	}
}

// worstCollision returns a certain collision if there is one, and else a possible one or nil.
func (v *Verdict) worstCollision(old func() *oldHoldings) (possible *collision) {
	p := v.planner
	madeAnew := v.Action == Create || v.Action == Replace || v.mayBeReplaced()
	claims := p.updates.Claims(v.After)
	for i := range claims {
		for _, wanted := range holdings(v.After, &claims[i]) {
			if !madeAnew && p.holds(v.Before, wanted) {
				continue
			}
			p.separateIfReferred(wanted)
			for _, held := range old().like(wanted) {
				if !p.collide(held, wanted) || !madeAnew && held.resource == v.Before {
					continue
				}
				p.separateIfAcross(held.resource, v.After)
				c := v.judge(wanted, held)
				if c != nil && c.certain {
					return c
				}
				possible = cmp.Or(possible, c)
			}
		}
	}
	return possible
}

func (v *Verdict) mayBeReplaced() bool {
	return v.Action == MayReplace && !v.mayBeDeleted && !v.mayOnlyBeRefused()
}

// holds reports whether an old resource has what its new version claims.
func (p *planner) holds(before *eval.Resource, wanted holding) bool {
	return before.Type() != nil &&
		slices.ContainsFunc(holdings(before, wanted.Claim), func(held holding) bool {
			return p.comparer.Compare(held.value, wanted.value) == value.Same &&
				slices.EqualFunc(held.within, wanted.within, func(a, b *value.Value) bool {
					return p.comparer.Compare(a, b) == value.Same
				})
		})
}

// judge says what comes of an old resource's holding what this one claims. It returns nil if that is free in time.
func (v *Verdict) judge(wanted, held holding) *collision {
	p := v.planner
	c := &collision{wanted: wanted, held: held, attempted: v.Action}
	successor := p.after.Find(held.resource)
	switch {
	case held.resource == v.Before && held.FreedFirst:
		return nil
	case held.resource == v.Before || !exists(successor):
	case p.decide(successor).attempted() == Replace && !held.FreedFirst:
	case successor.Type() != nil && slices.ContainsFunc(holdings(successor, held.Claim), func(kept holding) bool {
		return p.sameValue(held.value, kept.value, held.Match) && p.collide(kept, wanted)
	}):
		c.tenure = forGood
	case slices.ContainsFunc(v.After.Needs, func(need eval.Need) bool { return need.On == successor }):
		return nil
	default:
		c.tenure = untilUpdated
	}
	bothExist := held.resource.Reach() == model.Reached && v.After.Reach() == model.Reached ||
		held.resource.Reach() == v.After.Reach() && p.comparer.Compare(held.resource.Exists(), v.After.Exists()) == value.Same
	if !bothExist && held.resource != v.Before && exists(successor) {
		// Their conditions are there to keep them apart.
		return nil
	}
	c.certain = bothExist && c.tenure != untilUpdated && v.Action != MayReplace &&
		!wanted.unsure && !held.unsure && !wanted.Doubtful
	return c
}

// attempts words each action that can collide: after "cannot", and after "may fail to".
var attempts = map[Action]struct{ certain, possible string }{
	Create:     {"be created", "be created"},
	Replace:    {"be replaced", "be replaced"},
	Update:     {"be updated", "update"},
	MayReplace: {possible: "update"},
}

func (v *Verdict) applyCollision(c *collision) {
	problem := v.describeCollision(c)
	switch {
	case v.mayBeReplaced():
		for i := range v.Causes {
			if cause := &v.Causes[i]; cause.Effect == schema.MayReplace && !cause.Refusal {
				cause.Message += "; a replacement would fail, as " + problem
			}
		}
	case c.certain && v.Action == Replace:
		for i := range v.Causes {
			if cause := &v.Causes[i]; cause.Effect == schema.Replace {
				cause.Effect = schema.Forbidden
				cause.Message += ", and " + problem
			}
		}
		v.collision = c
		v.Action = Forbidden
	case c.certain:
		cause := v.collisionCause(c, problem)
		if !c.isValidated() {
			v.report(cause, model.Error, "cannot "+attempts[v.Action].certain+", so the stack will fail midway")
		}
		v.collision = c
		v.Add(cause)
	case !c.isValidated():
		v.report(v.collisionCause(c, problem), model.Warning, "may fail to "+attempts[v.Action].possible)
	}
}

// isValidated reports whether validation has a finding for it already, as the new version has both in one template.
func (c *collision) isValidated() bool {
	holder, claimant := c.held.resource, c.wanted.resource
	sameTemplate := slices.Equal(holder.Stack.Path(), claimant.Stack.Path())
	// Validation compares names letter for letter.
	onlyInOtherCase := c.wanted.Match == rule.InAnyCase && c.held.value.Str != c.wanted.value.Str
	return c.tenure == forGood && c.wanted.Validated && sameTemplate && !onlyInOtherCase &&
		holder.Resolution().Type == claimant.Resolution().Type
}

// describeCollision says what is in the way: `its Priority, 10, is still taken by "WebRule", which is deleted last`.
func (v *Verdict) describeCollision(c *collision) string {
	shown := v.planner.masked(value.Difference{Path: c.wanted.path, Before: c.held.value, After: c.wanted.value})
	claimed := "its " + model.PropertyPath(shown.Path)
	if shown.After.Quotable() || isReference(shown.After) {
		claimed += ", " + shown.After.Brief() + ","
	}
	holder := model.Quote(c.held.resource.Address)
	if c.held.resource == v.Before {
		holder = "the old one"
	}
	verb := "is still taken by"
	if c.wanted.Match == rule.Overlapping {
		verb = "overlaps that of"
	}
	switch c.tenure {
	case untilDeleted:
		holder += ", which only goes after the new one is made"
	case untilUpdated:
		holder += ", unless that happens to be updated first"
	}
	return fmt.Sprintf("%s %s %s", claimed, verb, holder)
}

// collisionCause is the cause for a finding that is about the collision alone.
func (v *Verdict) collisionCause(c *collision, problem string) Cause {
	cause := Cause{
		Reason:   Reason{Property: c.wanted.path[0], Message: problem, Remedy: c.remedy(), Forces: true},
		Effect:   schema.Forbidden,
		reported: true,
	}
	origin := v.blameCollision(c).then(note(c.wanted.value.Span, "%s claims it here", model.Quote(v.After.Address)))
	cause.Edit = origin.Edit
	cause.Chain = origin.chain
	if held := v.planner.renamed[c.held.resource.Address]; held != nil && held.renamedTo == v {
		cause.Remedy = held.Causes[0].Remedy + ", or " + cause.Remedy
		cause.Edit = held.Causes[0].Edit
	}
	return cause
}

func (c *collision) remedy() string {
	if c.tenure == untilUpdated {
		return "make it depend on " + model.Quote(c.held.resource.Address)
	}
	return cmp.Or(c.wanted.Remedy, "give it another "+c.wanted.lastName())
}

// lastName is the name of the property that holds the value, or of the list that it is in.
func (h holding) lastName() string {
	last := len(h.path) - 1
	if isIndex(h.path[last]) {
		last--
	}
	return h.path[last]
}

// blameCollision finds the edit that makes the resource claim the value, or be made anew.
func (v *Verdict) blameCollision(c *collision) *Origin {
	p, r := v.planner, v.After
	switch {
	case v.Action == Replace:
		return &Origin{Edit: v.Leading().Edit, chain: v.Leading().Chain}
	case v.Before != nil:
		path := c.wanted.path
		d := value.Difference{Path: path, Before: v.Before.Properties().Lookup(path...), After: c.wanted.value}
		return cmp.Or(v.BlameProperty(d), v.BlameAny())
	}
	// A file that is new holds no edit, but what includes it does.
	for at := r; at != nil && at.Previous() == nil; at = at.Stack.Owner {
		if dormant := p.before.Find(at); dormant != nil && at.Definition != nil && at.Definition.Condition != nil {
			return p.blameCondition(dormant, at)
		}
		if p.edits.changed(at.Span) != nil {
			return &Origin{Edit: at.Span}
		}
	}
	return &Origin{Edit: r.Span}
}

// wayPastCollision ends the message for a replacement that collides, and that nothing would spare.
func (h harm) wayPastCollision() string {
	if h.attempted() != Replace || h.collision == nil {
		return ""
	}
	if h.stake.Loses == "" || h.retention != nil {
		return "; to replace it, " + h.collision.remedy()
	}
	return fmt.Sprintf("; to replace it, losing %s, %s", h.stake.Loses, h.collision.remedy())
}
