package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// An Origin is the edit behind a difference.
type Origin struct {
	Edit source.Span
	// Certain is for an answer of Updates.Revises. It means that the attribute does change.
	Certain bool
	// chain leads from the edit to the difference.
	chain []model.Related
	// upstream is the last resource on the way whose replacement passes the difference on.
	upstream *Verdict
	// revised is set instead if the last such resource stays, but one of its attributes may change. It says so.
	revised string
	// fresh means that nothing was edited: Edit is a call that gives another value at each update.
	fresh bool
}

// longestChain keeps the two ends of a long cascade, so that its cost does not grow with the square of its length.
const longestChain = 24

// then returns the origin with its chain continued.
func (o *Origin) then(notes ...model.Related) *Origin {
	if o == nil {
		return nil
	}
	longer := *o
	longer.chain = slices.Clone(o.chain)
	for _, note := range notes {
		if !note.Span.Valid() || slices.Contains(longer.chain, note) {
			continue
		}
		if len(longer.chain) == longestChain {
			longer.chain = slices.Delete(longer.chain, longestChain/2, longestChain/2+1)
		}
		longer.chain = append(longer.chain, note)
	}
	return &longer
}

// BlameProperty finds the edit behind one of the Differences, or returns nil. If the parts that differ
// do not tell, those around them may: a list's length, say, is decided by the call that makes it.
func (v *Verdict) BlameProperty(d value.Difference) *Origin {
	before, after := v.Before.Properties(), v.After.Properties()
	search := v.planner.search()
	if d.After == nil && len(d.Path) > 0 {
		if holder := after.Lookup(d.Path[:len(d.Path)-1]...); holder != nil && holder.Dropped != nil {
			dropped := holder.Dropped.Get(d.Path[len(d.Path)-1])
			for _, candidate := range append(holder.Dropped.Parts(), dropped) {
				if o := search.pair(nil, candidate); o != nil {
					return o
				}
			}
		}
	}
	if o := search.pair(d.Before, d.After); o != nil {
		return o
	}
	for length := len(d.Path) - 1; length >= 0; length-- {
		if a, b := before.Lookup(d.Path[:length]...), after.Lookup(d.Path[:length]...); b != nil && b.Made != nil {
			if o := search.pair(a, b); o != nil {
				return o
			}
		}
	}
	return nil
}

// Blame finds the edit that makes two values differ, or returns nil.
func (v *Verdict) Blame(before, after *value.Value) *Origin { return v.planner.blame(before, after) }

// BlameAny finds some edit that is a reason to update the resource, and else gives its name.
func (v *Verdict) BlameAny() *Origin {
	for _, d := range v.Differences() {
		if o := v.BlameProperty(d); o != nil {
			return o
		}
	}
	if d, differs := v.MetadataDifference(); differs {
		if o := v.Blame(d.Before, d.After); o != nil {
			return o
		}
	}
	if definition := v.After.Definition; definition != nil {
		if o := v.planner.edits.changed(definition.Node.Span); o != nil {
			return o
		}
	}
	return &Origin{Edit: v.After.Span}
}

func (p *planner) blame(before, after *value.Value) *Origin { return p.search().pair(before, after) }

// blameCondition finds the edit that changes whether a resource exists.
func (p *planner) blameCondition(before, after *eval.Resource) *Origin {
	if after.Definition.Condition == nil {
		return p.blameRepeat(before, after)
	}
	written := after.Definition.Condition.Node.Span
	o := cmp.Or(p.blame(before.Exists(), after.Exists()), p.otherTemplate(after.Stack), &Origin{Edit: written})
	return o.then(note(written, "this is the condition of %s", model.Quote(after.Address)))
}

// otherTemplate finds the edit that made a nested stack, or one around it, use another file.
func (p *planner) otherTemplate(s *eval.Stack) *Origin {
	for ; s.Owner != nil; s = s.Owner.Stack {
		owner, previous := s.Owner, s.Owner.Previous()
		if previous == nil || previous.Resolution().File == owner.Resolution().File {
			continue
		}
		if o := p.blame(previous.Resolution().Target, owner.Resolution().Target); o != nil {
			return o.then(note(owner.Span, p.updates.Wording().OtherModule, model.Quote(owner.Address)))
		}
	}
	return nil
}

// upstream returns the verdict of the resource that a value is the id or an attribute of, if it is replaced.
func (p *planner) upstream(v *value.Value) *Verdict {
	if isReference(v) && !v.Term.Old && p.renewed(v.Term.Name) != value.Same {
		if verdict := p.decide(p.after.At(v.Term.Name)); verdict.attempted() != Create {
			return verdict
		}
	}
	return nil
}

func isReference(v *value.Value) bool { return v.IsTerm(value.ID) || v.IsTerm(value.Attribute) }

// lostFile returns the file that an old value came from, if the new version lacks it or has dropped it from its
// environments, or else "".
func (p *planner) lostFile(before *value.Value) (path string) {
	isLost := func(path string) bool {
		_, err := p.after.Files.Read(path)
		dropped := slices.Contains(p.before.Environments, path) && !slices.Contains(p.after.Environments, path)
		return dropped || errors.Is(err, fs.ErrNotExist)
	}
	before.Sources(func(part *value.Value) bool {
		if part.Span.Valid() && isLost(part.Span.File.Path) {
			path = part.Span.File.Path
		}
		return path == ""
	})
	return path
}
