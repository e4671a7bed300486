package provider

import (
	"slices"
	"strings"

	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// replacedWhen returns the rule for arguments that replace a resource if all the questions hold, and otherwise do not.
func replacedWhen(arguments, reason string, questions ...edit.Question) edit.Rule {
	return edit.On(arguments, edit.ReplacedAs(reason).When(questions...), edit.InPlace)
}

// Rules for changes that are made in place in one direction only.

func replacedIfSmaller(arguments string) edit.Rule {
	return replacedWhen(arguments, "can only grow in place", edit.Shrinks)
}

func replacedIfOlder(arguments string) edit.Rule {
	return replacedWhen(arguments, "cannot go back to an older version in place", edit.IsDowngrade)
}

func replacedIfTurnedOff(arguments string) edit.Rule {
	return replacedWhen(arguments, "cannot be turned off in place", edit.IsRemoved)
}

func replacedIfRemoved(arguments string) edit.Rule {
	return replacedWhen(arguments, "cannot be removed in place", edit.IsRemoved)
}

func replacedOnceSet(arguments string) edit.Rule {
	return replacedWhen(arguments, "cannot be updated in place once it is set", edit.WasSet)
}

func replacedIfLeft(arguments, choice string) edit.Rule {
	return replacedWhen(arguments, "cannot leave "+choice+" in place", wasOneOf(choice))
}

// The provider plans these as updates, and the cloud refuses them when they are applied.
var (
	failsIfSmaller = edit.Caution("can only grow").When(edit.Shrinks)
	failsIfOlder   = edit.Caution("cannot go back to an older version").When(edit.IsDowngrade)
)

// onlyGrows returns the rule for a size that is always planned as an update.
func onlyGrows(arguments string) edit.Rule { return edit.On(arguments, failsIfSmaller, edit.InPlace) }

// dropsOlder is for a time of retention, of which 0 may mean for ever.
func dropsOlder(what string) edit.Outcome {
	isShorter := edit.Numbers(func(before, after float64) bool { return after > 0 && after < before })
	return edit.Loses("its older "+what, "is shorter than it was").When(isShorter)
}

func wasOneOf(choices ...string) edit.Question { return edit.Was(edit.OneOf("", choices...)) }
func isOneOf(choices ...string) edit.Question  { return edit.Now(edit.OneOf("", choices...)) }

// wasLeftOut holds if the old version gives no value or an empty one, whatever the provider chose then.
func wasLeftOut(e edit.Edit) rule.Tally {
	return rule.Not(rule.Filled(""))(rule.Scope{Resource: asWritten{e.Change.Old}, Path: e.Path})
}

// losesItem holds if a set lacks an item that it had. A shorter one does, even if the items are unknown.
func losesItem(e edit.Edit) rule.Tally {
	before, wasList := e.Before().([]any)
	after, isList := e.After().([]any)
	if wasList && isList && len(after) < len(before) {
		return rule.Yes
	}
	return edit.Not(edit.KeepsItems)(e)
}

// isOn holds if another argument is true, or not empty, in the new version.
func isOn(name string) edit.Question { return edit.Now(rule.Filled(name)) }

func startsWith(name string, prefixes ...string) rule.Condition {
	return rule.Satisfies(name, func(text string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	})
}

// crosses holds if a condition is true of one version only.
func crosses(condition rule.Condition) edit.Question {
	return edit.AnyOf(
		edit.AllOf(edit.Was(condition), edit.Now(rule.Not(condition))),
		edit.AllOf(edit.Was(rule.Not(condition)), edit.Now(condition)))
}

// climbs holds if the value moves to a later one of some choices.
func climbs(choices ...string) edit.Question {
	return edit.Texts(func(before, after string) bool {
		from := slices.Index(choices, before)
		return from >= 0 && from < slices.Index(choices, after)
	})
}
