package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// revised implements value.Comparer.Revised.
func (p *planner) revised(address string, attribute []*value.Value) value.Sameness {
	return p.askAlike(address, func(address string) value.Sameness {
		edit := p.revision(address, attribute)
		switch {
		case edit == nil:
			return value.Same
		case edit.Certain:
			return value.Different
		}
		return value.Maybe
	})
}

// revision returns the edit by which an attribute may change although its resource stays, or nil.
func (p *planner) revision(address string, attribute []*value.Value) *Origin {
	r := p.after.At(address)
	if !exists(r) || len(attribute) == 0 {
		return nil
	}
	v := p.decide(r)
	if !v.Compared || v.attempted() == Replace {
		return nil
	}
	steps := make([]string, len(attribute))
	for i, step := range attribute {
		if step.Scalar() {
			steps[i] = step.Text()
		}
	}
	key := strings.Join(steps, "\x00")
	if o, known := v.revisions[key]; known {
		return o
	}
	if v.revisions == nil {
		v.revisions = map[string]*Origin{}
	}
	// It is on record before it is settled, which ends a cycle of references.
	v.revisions[key] = nil
	v.revisions[key] = p.updates.Revises(v, attribute)
	return v.revisions[key]
}

// blameRevision finds the edit that revises the attribute which a value is, or returns nil.
func (p *planner) blameRevision(v *value.Value) *Origin {
	if !v.IsTerm(value.Attribute) || v.Term.Old {
		return nil
	}
	edit := p.revision(v.Term.Name, v.Term.Args)
	if edit == nil {
		return nil
	}
	read := fmt.Sprintf("reads an attribute of %s that the update may change", model.Quote(v.Term.Name))
	if edit.Certain {
		read = fmt.Sprintf("reads %s, which the update changes", v.Brief())
	}
	o := edit.then(note(v.Span, "this %s", read))
	o.upstream = nil
	o.revised = read
	return o
}

// Revision finds the edit behind a difference at a path of the properties, for an attribute that changes whenever
// that value does. It returns nil if there is no difference.
func (v *Verdict) Revision(path ...string) *Origin {
	var found *Origin
	for _, d := range v.Comparer().Diff(v.Before.Properties().Lookup(path...), v.After.Properties().Lookup(path...)) {
		if found != nil && d.Uncertain {
			continue
		}
		d.Path = slices.Concat(path, d.Path)
		origin := *cmp.Or(v.BlameProperty(d), &Origin{Edit: v.PropertyKey(path[0])})
		origin.Certain = !d.Uncertain
		found = &origin
		if !d.Uncertain {
			break
		}
	}
	return found
}

// BlameProperties finds the edit behind a difference in any of some top-level properties, or returns nil if none differs.
func (v *Verdict) BlameProperties(names ...string) *Origin {
	if !v.Compared || v.Action == None || len(names) == 0 {
		return nil
	}
	for _, d := range v.Differences() {
		if !slices.Contains(names, d.Path[0]) {
			continue
		}
		if o := v.BlameProperty(d); o != nil {
			return o
		}
		return &Origin{Edit: v.PropertyKey(d.Path[0])}
	}
	return nil
}

// Referent returns the verdict of the resource whose id a value of the new version is, or nil.
func (v *Verdict) Referent(id *value.Value) *Verdict {
	if !id.IsTerm(value.ID) {
		return nil
	}
	if r := v.planner.after.At(id.Term.Name); exists(r) {
		return v.planner.decide(r)
	}
	return nil
}

// PropertyCause explains the impact of a difference in the first of some properties that has one.
func (v *Verdict) PropertyCause(impact schema.Impact, names ...string) (c Cause, differs bool) {
	for _, d := range v.Differences() {
		if slices.Contains(names, d.Path[0]) {
			return v.propertyCause(d, impact), true
		}
	}
	return c, false
}
