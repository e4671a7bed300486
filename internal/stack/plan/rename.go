package plan

import (
	"fmt"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
)

// mostCandidates bounds how many created resources a deleted one is compared with.
const mostCandidates = 32

// redirection is a change of the resource that a value is read from.
type redirection struct{ from, to string }

func (p *planner) noteRedirection(o *Origin, before, after *value.Value) {
	if isReference(before) && isReference(after) && before.Term.Name != after.Term.Name && o.upstream == nil {
		p.redirections[o.Edit] = redirection{before.Term.Name, after.Term.Name}
	}
}

// findRenames pairs deleted resources with created ones that look alike.
func (p *planner) findRenames() {
	created := map[string][]*Verdict{}
	for _, v := range p.listed {
		if v.Action == Create && v.After.Member == nil && v.After.Type() != nil {
			created[v.After.Type().Name] = append(created[v.After.Type().Name], v)
		}
	}
	renamed := map[string]*Verdict{}
	for _, v := range p.listed {
		if v.attempted() != Delete || v.Before.Type() == nil {
			continue
		}
		if owner := v.Before.Stack.Owner; owner != nil && renamed[owner.Address] != nil {
			rename := renamed[owner.Address]
			renamed[v.Before.Address] = rename
			v.Causes[0].Edit = rename.Causes[0].Edit
			v.Causes[0].Chain = nil
			continue
		}
		if v.Before.Member != nil || p.edits.removed(v.Before.Span) == nil && !v.isRekeyed() {
			continue
		}
		candidates := created[v.Before.Type().Name]
		// Any member may hold the one that is most alike.
		for _, candidate := range candidates[:min(len(candidates), mostCandidates)] {
			p.separate(v.series)
			p.separate(candidate.series)
		}
		if at := p.mostSimilar(v, candidates); at >= 0 {
			v.renamedTo = candidates[at]
			renamed[v.Before.Address] = v
			// Each created resource is paired once.
			copy(candidates[1:], candidates[:at])
			created[v.Before.Type().Name] = candidates[1:]
			p.explainRename(v)
		}
	}
	p.renamed = renamed
	p.updates.Conclude(p.listed)
	p.followRenamedSources(renamed)
	p.blameRenames(renamed)
}

// relatedOrRenamed is related, but also takes a deleted resource and a created one of its type for the same, since
// resources that refer to each other are often renamed together.
func (p *planner) relatedOrRenamed(oldAddress, newAddress string) value.Sameness {
	before, after := p.before.At(oldAddress), p.after.At(newAddress)
	if before != nil && after != nil && typeName(before) == typeName(after) &&
		after.Previous() == nil && !exists(p.after.Find(before)) {
		return value.Same
	}
	return p.related(oldAddress, newAddress)
}

// isRekeyed reports whether a deleted resource's definition now makes instances under other keys.
func (v *Verdict) isRekeyed() bool {
	return v.planner.after.Relocates() && slices.ContainsFunc(v.Siblings(), exists)
}

// blameRenames counts the edit of a reference that only follows a rename as a part of that rename.
func (p *planner) blameRenames(renamed map[string]*Verdict) {
	for _, v := range p.listed {
		for i := range v.Causes {
			c := &v.Causes[i]
			redirected := p.redirections[c.Edit]
			rename := renamed[redirected.from]
			if rename == nil && len(renamed) > 0 {
				// A copy is not among those that are renamed with their owner.
				if s, _ := p.seriesAround(p.before.Nearest(redirected.from)); s != nil && renamed[s.first.Address] != nil {
					p.separate(s)
				}
			}
			target := p.after.At(redirected.to)
			if rename == nil || target == nil || !target.Path.HasPrefix(rename.renamedTo.After.Path) {
				continue
			}
			step := note(c.Edit, "this now refers to %s, which is new", model.Quote(rename.renamedTo.After.Address))
			c.Chain = append([]model.Related{step}, c.Chain...)
			c.Edit = rename.Causes[0].Edit
			c.Remedy = rename.Causes[0].Remedy
			c.RemedyStandsAlone = rename.Causes[0].RemedyStandsAlone
			if c.Property != "" && v.Action != Forbidden && c.upstream == nil {
				c.Message = fmt.Sprintf("%s depends on %s, which %s", c.Property, model.Quote(rename.Before.Address), rename.newName())
			}
		}
	}
}

// newName completes "it ..." for a resource that is renamed.
func (v *Verdict) newName() string {
	if v.renamedTo.After.Name == v.Before.Name {
		return "is moved to " + model.Quote(v.renamedTo.After.Address)
	}
	return "is renamed to " + model.Quote(v.renamedTo.After.Address)
}

// explainRename makes the new name the cause of a deletion.
func (p *planner) explainRename(v *Verdict) {
	c := &v.Causes[0]
	c.Message = "it " + v.newName() + ", which destroys it and creates another"
	c.Remedy = "keep the name " + model.Quote(v.Before.Name)
	c.owner = nil
	if v.renamedTo.After.Name == v.Before.Name {
		c.Remedy = "keep it where it was"
	}
	v.adviseOnRename(c)
	if v.isRekeyed() {
		return
	}
	// A file that is new holds no edit, but what includes it does.
	for r := v.renamedTo.After; r != nil && r.Previous() == nil; r = r.Stack.Owner {
		if p.edits.changed(r.Span) != nil {
			c.Edit = r.Span
			c.Chain = nil
			return
		}
	}
}

// mostSimilar returns the index of the candidate that most resembles a deleted resource, or -1.
func (p *planner) mostSimilar(deleted *Verdict, candidates []*Verdict) int {
	best, fewest := -1, 0
	before := deleted.Before.Properties()
	for i, candidate := range candidates[:min(len(candidates), mostCandidates)] {
		if deleted.isRekeyed() && candidate.After.Definition != deleted.Siblings()[0].Definition {
			continue
		}
		written, differing := map[string]bool{}, map[string]bool{}
		after := candidate.After.Properties()
		for _, properties := range []*value.Value{before, after} {
			for _, field := range properties.Fields {
				if !field.Value.Default {
					written[field.Name] = true
				}
			}
		}
		comparer := p.updates.Comparer()
		if p.comparer.Related != nil {
			comparer.Related = p.relatedOrRenamed
		}
		for _, d := range comparer.Diff(before, after) {
			property := "" // The properties as a whole may differ.
			if len(d.Path) > 0 {
				property = d.Path[0]
			}
			differing[property] = true
		}
		alike := 2*len(differing) <= len(written) || candidate.After.Name == deleted.Before.Name
		if alike && (best < 0 || len(differing) < fewest) {
			best, fewest = i, len(differing)
		}
		if best >= 0 && fewest == 0 {
			break
		}
	}
	return best
}
