package cli

import (
	"bytes"

	"stack-lint/engine"
)

// This file is our own JSON format. Its keys are promised to users: add to them, but never rename one.

// jsonReport writes the parts of one document.
type jsonReport struct {
	*output
	jsonStream
	// files has each path as it is shown.
	files map[string]string
}

// writeJSON writes the whole document. Only the plan command adds the entries of a plan, and "stacks" only if the
// template has several or none was named.
func writeJSON(w *bytes.Buffer, o *output) {
	j := &jsonReport{output: o, jsonStream: jsonStream{w: w}, files: map[string]string{}}
	j.open('{')
	j.number("version", 1)
	writeObjects(&j.jsonStream, "diagnostics", o.Diagnostics, j.diagnostic)
	j.value("unexamined", mapSlice(o.Unexamined, o.jsonUnexamined))
	if o.OldFindings != 0 {
		j.number("old_findings", o.OldFindings)
	}
	switch {
	case o.wholeChange:
		j.plan(mergeTouched(o.Stacks))
	case o.planning:
		j.plan(mergePlans(o.Stacks))
	}
	if o.wholeChange || o.planning && len(o.Stacks) > 1 {
		writeObjects(&j.jsonStream, "stacks", o.Stacks, j.stack)
	}
	j.close('}')
	w.WriteByte('\n')
}

func (j *jsonReport) diagnostic(d *engine.Diagnostic) {
	j.place(d.Location)
	j.text("severity", d.Severity.String())
	j.text("rule", d.Rule)
	j.text("message", d.Message)
	writeObjects(&j.jsonStream, "related", d.Related, j.related)
	if d.Where != nil {
		j.value("where", d.Where)
	}
	if d.Folded != 0 {
		j.number("folded", d.Folded)
	}
	if len(d.OnlyWith) > 0 {
		j.value("only_with", d.OnlyWith)
	}
}

func (j *jsonReport) stack(s *engine.Stack) {
	var unexamined []engine.Unexamined
	if s.Plan != nil {
		unexamined = s.Plan.Unexamined
	}
	j.textIfAny("name", s.Name)
	j.text("template", j.file(s.Template))
	j.value("environments", mapSlice(s.Environments, j.file))
	j.value("unexamined", mapSlice(unexamined, j.jsonUnexamined))
	j.plan(s.Plan)
}

// mergePlans joins the plans of one template's stacks, with the worst action for each address.
func mergePlans(stacks []engine.Stack) *engine.Plan {
	if len(stacks) == 1 {
		return stacks[0].Plan
	}
	var all *engine.Plan
	index := map[string]int{}
	for _, group := range groupByPlan(stacks) {
		plan := group[0].Plan
		if all == nil {
			all = &engine.Plan{}
		}
		all.Absent = all.Absent || plan.Absent
		all.Broken = all.Broken || plan.Broken
		all.Rejected = all.Rejected || plan.Rejected
		all.Elsewhere = append(all.Elsewhere, plan.Elsewhere...)
		for _, change := range plan.Changes {
			if at, ok := index[change.Address]; !ok {
				index[change.Address] = len(all.Changes)
				all.Changes = append(all.Changes, change)
			} else if harmRank(&change) > harmRank(&all.Changes[at]) {
				all.Changes[at] = change
			}
		}
	}
	return all
}

func (j *jsonReport) plan(plan *engine.Plan) {
	base := "comparable"
	switch {
	case plan == nil:
		base = "none"
		plan = &engine.Plan{}
	case plan.Absent:
		base = "absent"
	case plan.Broken:
		base = "broken"
	}
	j.text("base", base)
	j.boolean("rejected", plan.Rejected)
	writeObjects(&j.jsonStream, "changes", plan.Changes, j.change)
	writeObjects(&j.jsonStream, "elsewhere", plan.Elsewhere, j.change)
}

func (j *jsonReport) change(c *engine.Change) {
	j.text("address", c.Address)
	j.text("type", c.Type)
	j.text("action", string(c.Action))
	j.flag("rebuild", c.Rebuild)
	j.flag("retained", c.Retained)
	j.textIfAny("renamed_to", c.RenamedTo)
	writeObjects(&j.jsonStream, "reasons", c.Reasons, j.reason)
	if c.Where != nil {
		j.value("where", c.Where)
	}
	j.spill()
}

func (j *jsonReport) reason(r *engine.Reason) {
	j.text("property", r.Property)
	j.text("message", r.Message)
	j.textIfAny("old", r.Old)
	j.textIfAny("new", r.New)
	j.boolean("forces", r.Forces)
	j.textIfAny("remedy", r.Remedy)
	if r.Edit.Path != "" {
		j.key("edit")
		j.open('{')
		j.place(r.Edit)
		j.close('}')
	}
	writeObjects(&j.jsonStream, "chain", r.Chain, j.related)
}

// place counts lines and characters from 1. Its end is exclusive.
func (j *jsonReport) place(at engine.Location) {
	j.text("file", j.file(at.Path))
	j.number("line", at.Start.Line)
	j.number("column", at.Start.Column)
	j.number("end_line", at.End.Line)
	j.number("end_column", at.End.Column)
	j.flag("old_version", at.Old)
}

func (j *jsonReport) related(r *engine.Related) {
	j.place(r.Location)
	j.text("message", r.Message)
}

func (j *jsonReport) file(path string) string {
	name, known := j.files[path]
	if !known {
		name = relative(j.dir, path)
		j.files[path] = name
	}
	return name
}
