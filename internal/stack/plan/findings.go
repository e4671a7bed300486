package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/schema"
)

// harm is what one edit does to one resource.
type harm struct {
	*Verdict
	cause *Cause
	rule  string
	stake schema.Stake
	// retention is set if a policy spares what is at stake.
	retention *retention
}

// ruleFor names the finding that a cause gives, or returns "" if it is harmless or not what decides the action.
func ruleFor(v *Verdict, c *Cause) string {
	switch {
	case v.isRoutine() || c.reported:
		return ""
	case v.Action == Delete:
		return model.RuleDeletion
	case v.Action == Forbidden && c.Effect == schema.Forbidden:
		return model.RuleForbiddenUpdate
	case v.Action == Replace && c.Effect == schema.Replace:
		return model.RuleReplacement
	case v.Action == MayReplace && c.Effect == schema.MayReplace:
		return model.RulePossibleReplacement
	case v.Action <= MayReplace && c.Effect == schema.Rebuild:
		return model.RuleRebuild
	}
	return ""
}

// reportedRule is the rule of the finding. What happens only under other values is no more than possible.
func (h harm) reportedRule() string {
	if h.Witness == nil || h.rule == model.RuleDeletion && !h.Witness.undecided() {
		return h.rule
	}
	return model.RulePossibleReplacement
}

// isRefusal reports whether the harm is that the update fails, and not that the resource is lost.
func (h harm) isRefusal() bool { return h.rule == model.RuleForbiddenUpdate || h.cause.Refusal }

// findings gives one finding for each edit that does harm, however many resources it reaches.
func findings(verdicts []*Verdict) []model.Diagnostic {
	type key struct {
		edit source.Span
		// forbidden keeps an error apart from the warnings for the same edit.
		forbidden bool
	}
	var order []key
	verdicts = withAttached(verdicts)
	harms, whole := map[key][]harm{}, wholeEdits(verdicts)
	for _, v := range verdicts {
		for i := range v.Causes {
			c := &v.Causes[i]
			k := key{whole[c.Edit], v.Action == Forbidden && v.Witness == nil}
			rule, earlier := ruleFor(v, c), harms[k]
			if rule == "" || v.isQuietOwner() || len(earlier) > 0 && earlier[len(earlier)-1].Verdict == v {
				continue
			}
			if earlier == nil {
				order = append(order, k)
			}
			harms[k] = append(earlier, harm{v, c, rule, v.stake(), v.retention()})
		}
	}
	found := make([]model.Diagnostic, len(order))
	for i, k := range order {
		found[i] = finding(k.edit, harms[k])
	}
	return found
}

// wholeEdits maps the place of each cause to the widest one around it: an expression that is rewritten is one edit.
func wholeEdits(verdicts []*Verdict) map[source.Span]source.Span {
	whole := map[source.Span]source.Span{}
	for _, v := range verdicts {
		for _, c := range v.Causes {
			if c.Forces && c.Edit.Valid() {
				whole[c.Edit] = c.Edit
			}
		}
	}
	var widest source.Span
	for _, span := range slices.SortedFunc(maps.Keys(whole), func(a, b source.Span) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	}) {
		if span.File != widest.File || span.End > widest.End {
			widest = span
		}
		whole[span] = widest
	}
	return whole
}

// worseFirst puts first what the user would most mind losing.
func worseFirst(a, b harm) int {
	return cmp.Or(
		trueFirst(a.cause.fails && a.Witness == nil, b.cause.fails && b.Witness == nil),
		trueFirst(a.unguarded != "", b.unguarded != ""),
		trueFirst(a.stake.Weight > schema.Stateless, b.stake.Weight > schema.Stateless),
		trueFirst(a.retention == nil, b.retention == nil),
		trueFirst(a.Witness == nil, b.Witness == nil),
		trueFirst(!a.Witness.undecided(), !b.Witness.undecided()),
		trueFirst(a.rule != model.RulePossibleReplacement, b.rule != model.RulePossibleReplacement),
		cmp.Compare(b.stake.Weight, a.stake.Weight),
		cmp.Compare(len(a.cause.Chain), len(b.cause.Chain)),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func finding(edit source.Span, harms []harm) model.Diagnostic {
	slices.SortStableFunc(harms, worseFirst)
	kinds := alike(withoutOwners(harms))
	lead := kinds[0][0]
	d := model.Diagnostic{
		Rule: lead.reportedRule(), Severity: model.Warning, Span: edit,
		Address: lead.Address(), Property: lead.cause.Property, Where: lead.Witness.values(),
	}
	switch {
	case d.Rule == model.RuleForbiddenUpdate:
		d.Severity = model.Error
	case lead.stake.Weight == schema.Stateless && !lead.cause.fails && !lead.isRefusal() && lead.unguarded == "":
		d.Severity = model.Info
	}
	d.Related = append(notesElsewhere(lead.cause.Chain, edit), lead.Witness.notes()...)
	d.Message = message(kinds)
	d.Fixes = fixesOf(harms)
	d.Suggestion = lead.rootCause().Suggestion
	const mostNoted = 12
	for _, kind := range kinds[1:min(len(kinds), 1+mostNoted)] {
		h := kind[0]
		several := len(kind) > 1
		at := cmp.Or(h.planner.edits.kept(h.resource()), d.Span)
		d = d.Note(at, "%s %s%s: %s", names(kind), h.outcome(), h.consequence(several), h.briefWhy(several))
	}
	var ends []end
	for _, h := range harms {
		if !h.isRefusal() {
			d.Losses = append(d.Losses, h.planner.loss(h))
			ends = append(ends, h.end)
		}
	}
	d.Losses = withCopies(d.Losses, ends, lossCopier)
	return d
}

// rootCause is the cause, or that of the owner which the resource only goes with.
func (h harm) rootCause() *Cause {
	if h.cause.owner != nil {
		return h.cause.owner.Leading()
	}
	return h.cause
}

// fixesOf lists the fixes of some harms, each once.
func fixesOf(harms []harm) (fixes []model.Fix) {
	const mostFixes = 8
	for _, h := range harms {
		for _, fix := range h.rootCause().Fixes {
			isSame := func(other model.Fix) bool { return slices.Equal(other.Edits, fix.Edits) }
			if len(fixes) < mostFixes && !slices.ContainsFunc(fixes, isSame) {
				fixes = append(fixes, fix)
			}
		}
	}
	return fixes
}

// notesElsewhere leaves out the notes on the line of a finding, which would only repeat it.
func notesElsewhere(notes []model.Related, at source.Span) (kept []model.Related) {
	for _, step := range notes {
		if step.Span.File != at.File || step.Span.File.LineOf(int(step.Span.Start)) != at.File.LineOf(int(at.Start)) {
			kept = append(kept, step)
		}
	}
	return kept
}

func (p *planner) loss(h harm) model.Loss {
	r := h.resource()
	loss := model.Loss{
		Address: h.Address(), Type: typeName(r), Span: r.Span, Chain: h.cause.Chain,
		Stateless: h.stake.Weight == schema.Stateless && !h.cause.fails && h.unguarded == "",
	}
	loss.WrittenAddress, loss.WrittenType = asWritten(r)
	for owner := r.Stack.Owner; owner != nil; owner = owner.Stack.Owner {
		loss.Owners = append(loss.Owners, p.newestSpan(owner))
	}
	return loss
}

// withoutOwners leaves out the stacks and groups that are named anyway, as what something is inside.
func withoutOwners(harms []harm) []harm {
	holds := map[*eval.Resource]bool{}
	for _, h := range harms {
		if h.Before.Stack.Owner != nil {
			holds[h.Before.Stack.Owner] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(harms), func(h harm) bool { return holds[h.Before] && h.stake.Weight == schema.Stateless })
}

// alike gathers the resources that differ only in which member of a group they are in.
func alike(harms []harm) (kinds [][]harm) {
	index := map[string]int{}
	for _, h := range harms {
		r := h.resource()
		key := h.rule + h.Witness.clause() + " " + r.Stack.Semantics.Spell(r.Path.AnyMember())
		at, ok := index[key]
		if !ok {
			at = len(kinds)
			index[key] = at
			kinds = append(kinds, nil)
		}
		kinds[at] = append(kinds[at], h)
	}
	return kinds
}

// newestSpan is where a resource of either version is named: in the new one, if it is still there.
func (p *planner) newestSpan(r *eval.Resource) source.Span {
	if r.Stack.Run != p.after.Run {
		r = cmp.Or(p.after.Find(r), r)
	}
	return r.Span
}
