package plan

import (
	"cmp"
	"fmt"

	"stack-lint/internal/model"
)

// names quotes the addresses of some resources that are alike.
func names(kind []harm) string {
	first := model.Quote(kind[0].Address())
	count := len(kind)
	for _, h := range kind {
		count += h.copies()
	}
	switch count {
	case 1:
		return first
	case 2:
		return first + " and " + model.Quote(kind[1].Address())
	}
	return fmt.Sprintf("%s and %d more like it", first, count-1)
}

// outcome completes `"name" ...`.
func (h harm) outcome() string {
	certain := !h.Witness.undecided()
	var event string
	switch {
	case h.rule == model.RuleForbiddenUpdate && certain && h.attempted() == Replace:
		return "cannot be replaced" + h.Witness.clause()
	case h.rule == model.RuleForbiddenUpdate && certain && h.attempted() == Delete:
		return "cannot be deleted" + h.Witness.clause()
	case h.rule == model.RuleForbiddenUpdate && certain:
		return "cannot be updated" + h.Witness.clause()
	case h.isRefusal():
		event, certain = "fail to update", false
	case h.rule == model.RuleRebuild && h.cause.loses != "":
		event, certain = "lose "+h.cause.loses, certain && !h.cause.uncertain
	case h.rule == model.RuleRebuild:
		event, certain = "be rebuilt", certain && !h.cause.uncertain
	case h.rule == model.RuleDeletion && h.Before.Key(model.RoleExternalID) != nil:
		event = "leave the stack"
	case h.rule == model.RuleDeletion:
		event = "be deleted"
	case h.rule == model.RuleReplacement:
		event = "be replaced"
	case h.mayBeDeleted && !h.atRiskAsWhole():
		event, certain = "lose members", false
	case h.mayBeDeleted:
		event, certain = "be deleted", false
	default:
		event, certain = "be replaced", false
	}
	if certain {
		return "will " + event + h.Witness.clause()
	}
	return "may " + event + h.Witness.clause()
}

// consequence follows the outcome, for one resource or for several alike.
func (h harm) consequence(several bool) string {
	switch {
	case h.guard != nil:
		return ", as " + h.guard.key + " makes the plan fail"
	case h.rule == model.RuleForbiddenUpdate && !h.Witness.undecided():
		return h.planner.updates.Wording().Fails
	case h.isRefusal() || h.cause.loses != "":
		return ""
	case h.cause.fails:
		return ", which fails while the old one has its name"
	case h.retention != nil:
		return " (" + h.retention.String() + ")"
	case h.rule == model.RuleRebuild:
		return ", which wipes " + cmp.Or(h.stake.Loses, "what it holds")
	case h.stake.Loses == "":
		return ""
	case several:
		return ", each losing " + h.stake.Loses
	}
	return ", losing " + h.stake.Loses
}

// why gives the cause, and for a resource that goes with its owner, the owner's cause too.
func (h harm) why(several bool) string {
	if owner := h.cause.owner; owner != nil {
		return owner.holds(several) + " because " + owner.Leading().Message
	}
	return h.cause.Message
}

// briefWhy is why without the owner's cause.
func (h harm) briefWhy(several bool) string {
	if several && h.cause.Inherited() {
		return h.cause.nearestOwner.holds(several)
	}
	return h.cause.Message
}

// message tells of the worst harm, and names the others.
func message(kinds [][]harm) string {
	const mostNamed = 4
	lead := kinds[0][0]
	text := names(kinds[0]) + " " + lead.outcome() + lead.consequence(len(kinds[0]) > 1) + ": " + lead.why(len(kinds[0]) > 1)
	if lead.unguarded != "" {
		text += "; " + lead.unguarded
	}
	var others []string
	for _, kind := range kinds[1:min(len(kinds), 1+mostNamed)] {
		other := names(kind)
		if clause := kind[0].Witness.clause(); clause != lead.Witness.clause() && clause != "" {
			other += " (" + clause[1:] + ")"
		}
		others = append(others, other)
	}
	if len(kinds) > 1+mostNamed {
		others = append(others, fmt.Sprintf("%d more", len(kinds)-1-mostNamed))
	}
	if len(others) > 0 {
		text += "; this also hits " + model.Join(others, "and")
	}
	return text + cmp.Or(advice(kinds), lead.wayPastCollision())
}
