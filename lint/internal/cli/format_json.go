package cli

import (
	"bytes"

	"stack-lint/engine"
)

type jsonPlace struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Old       bool   `json:"old_version,omitempty"`
}

type jsonRelated struct {
	jsonPlace
	Message string `json:"message"`
}

type jsonDiagnostic struct {
	jsonPlace
	Severity string        `json:"severity"`
	Rule     string        `json:"rule"`
	Message  string        `json:"message"`
	Related  []jsonRelated `json:"related"`
}

type jsonReason struct {
	Property string        `json:"property"`
	Message  string        `json:"message"`
	Old      string        `json:"old,omitempty"`
	New      string        `json:"new,omitempty"`
	Forces   bool          `json:"forces"`
	Remedy   string        `json:"remedy,omitempty"`
	Edit     *jsonPlace    `json:"edit,omitempty"`
	Chain    []jsonRelated `json:"chain"`
}

type jsonChange struct {
	Address   string        `json:"address"`
	Type      string        `json:"type"`
	Action    engine.Action `json:"action"`
	Rebuild   bool          `json:"rebuild,omitempty"`
	Retained  bool          `json:"retained,omitempty"`
	RenamedTo string        `json:"renamed_to,omitempty"`
	Reasons   []jsonReason  `json:"reasons"`
}

type jsonPlan struct {
	// Base is "comparable", "absent", "broken" or "none".
	Base     string       `json:"base"`
	Rejected bool         `json:"rejected"`
	Changes  []jsonChange `json:"changes"`
}

type jsonStack struct {
	Name         string   `json:"name,omitempty"`
	Template     string   `json:"template"`
	Environments []string `json:"environments"`
	jsonPlan
}

func writeJSON(w *bytes.Buffer, o *output) {
	document := struct {
		Version     int              `json:"version"`
		Diagnostics []jsonDiagnostic `json:"diagnostics"`
		*jsonPlan
		Stacks []jsonStack `json:"stacks,omitempty"`
	}{Version: 1, Diagnostics: each(o.Diagnostics, func(d engine.Diagnostic) jsonDiagnostic {
		return jsonDiagnostic{o.jsonPlace(d.Location), d.Severity.String(), d.Rule, d.Message, each(d.Related, o.jsonRelated)}
	})}
	if o.planning {
		document.jsonPlan = new(o.jsonPlan(worstOf(o.Stacks)))
	}
	if o.planning && len(o.Stacks) > 1 {
		document.Stacks = each(o.Stacks, func(s engine.Stack) jsonStack {
			name := func(path string) string { return relative(o.dir, path) }
			return jsonStack{s.Name, name(s.Template), each(s.Environments, name), o.jsonPlan(s.Plan)}
		})
	}
	encode(w, document)
}

// worstOf joins the plans of one template's stacks, with the worst action for each address.
func worstOf(stacks []engine.Stack) *engine.Plan {
	if len(stacks) == 1 {
		return stacks[0].Plan
	}
	var all *engine.Plan
	index := map[string]int{}
	for _, group := range samePlans(stacks) {
		plan := group[0].Plan
		if all == nil {
			all = &engine.Plan{}
		}
		all.Absent, all.Broken, all.Rejected = all.Absent || plan.Absent, all.Broken || plan.Broken, all.Rejected || plan.Rejected
		for _, change := range plan.Changes {
			if at, ok := index[change.Address]; !ok {
				index[change.Address], all.Changes = len(all.Changes), append(all.Changes, change)
			} else if harm(&change) > harm(&all.Changes[at]) {
				all.Changes[at] = change
			}
		}
	}
	return all
}

func (o *output) jsonPlan(plan *engine.Plan) jsonPlan {
	base := "comparable"
	switch {
	case plan == nil:
		base, plan = "none", &engine.Plan{}
	case plan.Absent:
		base = "absent"
	case plan.Broken:
		base = "broken"
	}
	return jsonPlan{base, plan.Rejected, each(plan.Changes, func(c engine.Change) jsonChange {
		return jsonChange{c.Address, c.Type, c.Action, c.Rebuild, c.Retained, c.RenamedTo, each(c.Reasons, o.jsonReason)}
	})}
}

func (o *output) jsonReason(r engine.Reason) jsonReason {
	reason := jsonReason{r.Property, r.Message, r.Old, r.New, r.Forces, r.Remedy, nil, each(r.Chain, o.jsonRelated)}
	if r.Edit.Path != "" {
		reason.Edit = new(o.jsonPlace(r.Edit))
	}
	return reason
}

func (o *output) jsonPlace(at engine.Location) jsonPlace {
	return jsonPlace{relative(o.dir, at.Path), at.Start.Line, at.Start.Column, at.End.Line, at.End.Column, at.Old}
}

func (o *output) jsonRelated(r engine.Related) jsonRelated {
	return jsonRelated{o.jsonPlace(r.Location), r.Message}
}
