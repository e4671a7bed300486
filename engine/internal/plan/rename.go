package plan

import (
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/value"
)

// mostRivals bounds how many created resources a deleted one is compared with.
const mostRivals = 32

// findRenames pairs deleted resources with created ones that look alike.
func (p *planner) findRenames() {
	created := map[string][]*verdict{}
	for _, v := range p.listed {
		if v.action == Create && v.after.Member == nil && v.after.Type() != nil {
			created[v.after.Type().Name] = append(created[v.after.Type().Name], v)
		}
	}
	renamed := map[string]*verdict{}
	for _, v := range p.listed {
		if v.action != Delete || v.before.Type() == nil {
			continue
		}
		if owner := v.before.Stack.Owner; owner != nil && renamed[owner.Address] != nil {
			// What is inside goes with its owner, for the same edit.
			renamed[v.before.Address] = renamed[owner.Address]
			v.causes[0] = inherited(renamed[owner.Address])
			continue
		}
		rivals := created[v.before.Type().Name]
		if at := p.likest(v, rivals); at >= 0 && v.before.Member == nil && p.edits.removed(v.before.Span) != nil {
			v.renamedTo, renamed[v.before.Address] = rivals[at], v
			created[v.before.Type().Name] = append(rivals[:at:at], rivals[at+1:]...)
			p.explainRename(v)
		}
	}
}

// likest returns the index of the rival that most resembles a deleted resource, or -1.
func (p *planner) likest(deleted *verdict, rivals []*verdict) int {
	best, fewest := -1, 0
	before := deleted.before.Properties()
	for i, rival := range rivals[:min(len(rivals), mostRivals)] {
		written, differing := map[string]bool{}, map[string]bool{}
		after := rival.after.Properties()
		for _, properties := range []*value.Value{before, after} {
			for _, field := range properties.Fields {
				if !field.Value.Default {
					written[field.Name] = true
				}
			}
		}
		comparer := value.Comparer{Textual: p.rules.Textual}
		for _, d := range comparer.Diff(before, after) {
			differing[append(d.Path, "")[0]] = true
		}
		alike := 2*len(differing) <= len(written) || rival.after.Name == deleted.before.Name
		if alike && (best < 0 || len(differing) < fewest) {
			best, fewest = i, len(differing)
		}
	}
	return best
}

func (p *planner) explainRename(v *verdict) {
	c, successor := &v.causes[0], v.renamedTo.after
	verb := "renamed"
	if successor.Name == v.before.Name {
		verb = "moved"
	}
	c.Message = "it is " + verb + " to " + model.Quote(successor.Address) + ", which destroys it and creates another"
	c.Remedy = "keep its name and place"
	if edit := p.edits.changed(successor.Span); edit != nil {
		c.Edit = successor.Span
	}
}
