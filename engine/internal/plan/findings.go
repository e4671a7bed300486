package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stack-lint/engine/internal/eval"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// harm is what one edit does to one resource.
type harm struct {
	*verdict
	cause *cause
	rule  string
	stake schema.Stake
}

// stakeOf says what the old resource holds. One that only holds others has no stake of its own.
func stakeOf(v *verdict) schema.Stake {
	r := v.before
	if r.Key(model.RoleExternalID) != nil || r.Child() != nil && !v.mayGo {
		return schema.Stake{Weight: schema.Stateless}
	}
	if t := r.Type(); t != nil {
		return t.Stake
	}
	return schema.Stake{}
}

// sparing says how a policy spares what a resource holds, or returns "".
func (p *planner) sparing(v *verdict) string {
	r, role := v.before, model.RoleDeletionPolicy
	switch {
	case v.action == Update:
		return ""
	case v.action != Delete && !v.mayGo:
		if role = p.rules.KeptOnReplace; p.rules.KeptByNew {
			r = v.after
		}
	}
	policy := r.Key(role)
	if !policy.Is(value.String) {
		return ""
	}
	key := r.Stack.Template.Language.ResourceKeys.For(role).Name
	switch name := strings.ToLower(policy.Str); {
	case strings.HasPrefix(name, "retain"):
		return key + " keeps the old one, outside the stack"
	case name == "snapshot":
		return key + " keeps a snapshot of the old one"
	}
	return ""
}

func ruleFor(v *verdict, c *cause) string {
	switch {
	case v.action == Delete:
		return model.RuleDeletion
	case v.action == Forbidden && c.effect == schema.Forbidden:
		return model.RuleForbiddenUpdate
	case v.action == Replace && c.effect == schema.Replace:
		return model.RuleReplacement
	case v.action == MayReplace && c.effect == schema.MayReplace:
		return model.RulePossibleReplacement
	case v.action <= MayReplace && c.effect == schema.Rebuild:
		return model.RuleRebuild
	}
	return ""
}

// findings gives one finding for each edit that does harm, however many resources it reaches.
func (p *planner) findings() []model.Diagnostic {
	type key struct {
		edit source.Span
		// forbidden keeps an error apart from the warnings for the same edit.
		forbidden bool
	}
	var order []key
	harms := map[key][]harm{}
	for _, v := range p.listed {
		for i := range v.causes {
			c := &v.causes[i]
			k := key{c.Edit, v.action == Forbidden}
			rule, earlier := ruleFor(v, c), harms[k]
			if rule == "" || len(earlier) > 0 && earlier[len(earlier)-1].verdict == v {
				continue
			}
			if earlier == nil {
				order = append(order, k)
			}
			harms[k] = append(earlier, harm{v, c, rule, stakeOf(v)})
		}
	}
	findings := make([]model.Diagnostic, len(order))
	for i, k := range order {
		findings[i] = p.finding(harms[k])
	}
	return findings
}

// worseFirst puts first what the user would most mind losing.
func worseFirst(a, b harm) int {
	rank := func(h harm) []int {
		flag := map[bool]int{true: 1}
		return []int{flag[h.stake.Weight > schema.Stateless], flag[h.rule != model.RulePossibleReplacement], int(h.stake.Weight), -len(h.cause.Chain)}
	}
	return slices.Compare(rank(b), rank(a))
}

func (p *planner) finding(harms []harm) model.Diagnostic {
	slices.SortStableFunc(harms, worseFirst)
	lead := harms[0]
	d := model.Diagnostic{
		Rule: lead.rule, Severity: model.Warning, Span: lead.cause.Edit,
		Address: lead.resource().Address, Property: lead.cause.Property,
	}
	switch {
	case lead.rule == model.RuleForbiddenUpdate:
		d.Severity = model.Error
	case lead.stake.Weight == schema.Stateless && !lead.cause.fails:
		d.Severity = model.Info
	}
	for _, note := range lead.cause.Chain {
		// A note on the line of the finding would only repeat it.
		if note.Span.File != d.Span.File || note.Span.File.LineOf(int(note.Span.Start)) != d.Span.File.LineOf(int(d.Span.Start)) {
			d.Related = append(d.Related, note)
		}
	}

	kinds := alike(harms)
	d.Message = p.headline(kinds[0])
	const mostNamed, mostNoted = 4, 12
	var others []string
	for i, kind := range kinds[1:] {
		h := kind[0]
		if i < mostNamed {
			others = append(others, name(kind))
		}
		if i < mostNoted && h.after != nil {
			d = d.Note(h.after.Span, "%s %s too: %s", name(kind), h.outcome(), h.cause.Message)
		}
	}
	if len(kinds) > 1+mostNamed {
		others = append(others, fmt.Sprintf("%d more", len(kinds)-1-mostNamed))
	}
	if len(others) > 0 {
		d.Message += "; this also hits " + model.Join(others, "and")
	}
	if lead.cause.Remedy != "" {
		d.Message += "; to avoid this, " + lead.cause.Remedy
	}
	for _, h := range harms {
		if lead.rule != model.RuleForbiddenUpdate {
			d.Losses = append(d.Losses, model.Loss{Address: h.resource().Address, Type: p.change(h.verdict).Type, Span: h.resource().Span})
		}
	}
	return d
}

// alike gathers the resources that differ only in which member of a group they are in.
func alike(harms []harm) (kinds [][]harm) {
	index := map[string]int{}
	for _, h := range harms {
		key := h.rule + " " + pattern(h.resource())
		at, ok := index[key]
		if !ok {
			at, index[key], kinds = len(kinds), len(kinds), append(kinds, nil)
		}
		kinds[at] = append(kinds[at], h)
	}
	return kinds
}

// pattern is an address with "*" for each member.
func pattern(r *eval.Resource) string {
	name := r.Name
	if r.Member != nil {
		name = "*"
	}
	if owner := r.Stack.Owner; owner != nil {
		return pattern(owner) + "/" + name
	}
	return name
}

func name(kind []harm) string {
	first := model.Quote(kind[0].resource().Address)
	switch len(kind) {
	case 1:
		return first
	case 2:
		return first + " and " + model.Quote(kind[1].resource().Address)
	}
	return fmt.Sprintf("%s and %d more like it", first, len(kind)-1)
}

func (h harm) outcome() string {
	switch {
	case h.rule == model.RuleForbiddenUpdate:
		return "cannot be updated"
	case h.rule == model.RuleRebuild:
		return "will be rebuilt"
	case h.rule == model.RuleDeletion && h.before.Key(model.RoleExternalID) != nil:
		return "will leave the stack"
	case h.rule == model.RuleDeletion:
		return "will be deleted"
	case h.rule == model.RuleReplacement:
		return "will be replaced"
	case h.mayGo && !h.renews():
		return "may lose members"
	case h.mayGo:
		return "may be deleted"
	}
	return "may be replaced"
}

func (p *planner) headline(kind []harm) string {
	h := kind[0]
	subject, consequence := name(kind)+" "+h.outcome(), ""
	switch spared := p.sparing(h.verdict); {
	case h.rule == model.RuleForbiddenUpdate:
		consequence = ", so the stack will fail midway"
	case h.cause.fails:
		consequence = ", which fails while the old one has its name"
	case spared != "":
		consequence = " (" + spared + ")"
	case h.rule == model.RuleRebuild:
		consequence = ", which wipes " + cmp.Or(h.stake.Loses, "what it holds")
	case h.stake.Loses != "" && len(kind) > 1:
		consequence = ", each losing " + h.stake.Loses
	case h.stake.Loses != "":
		consequence = ", losing " + h.stake.Loses
	}
	return subject + consequence + ": " + h.cause.Message
}
