// Package update holds what Terraform's plan does beyond the rules of each type: moved, removed and import blocks,
// lifecycle settings, providers' settings, and data sources that are read late.
//
// The core pairs and compares the resources, and calls Updates at each step. A resource's own arguments are judged by
// package provider; this package says which differences count, and adds the causes that lie outside the arguments.
//
// What must stay true: what only the state or an unseen module could tell is "may" or is listed as not examined, and
// no message quotes a sensitive value or key.
package update

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Semantics is the part of Terraform's eval.Semantics that looks at both versions. It is there to be embedded.
type Semantics struct{}

// Relocate implements eval.Pairer.
func (Semantics) Relocate(before, after *eval.Stack) map[*eval.Resource]*eval.Relocation {
	return eval.PairByMoves(before, after)
}

// Replaces implements eval.Replacer.
func (Semantics) Replaces(r *eval.Resource) value.Sameness { return plan.Replaces(r, Updates{}) }

// ShownType implements plan.TypeNamer. The type of a module call is its source, and a URL may hold credentials, before
// its host or in its query.
func (Semantics) ShownType(written string) string {
	scheme, rest, isURL := strings.Cut(written, "://")
	if !isURL {
		shown, _, _ := strings.Cut(written, "?")
		return shown
	}
	rest, _, _ = strings.Cut(rest, "?")
	return scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:]
}

// Updates is Terraform's plan.Updates.
type Updates struct{ plan.Defaults }

// Comparer follows the plan, in which a value that is "known after apply" differs from any other.
func (Updates) Comparer() value.Comparer {
	return value.Comparer{Contagious: true, IDsMayBeNames: true, Typed: true}
}

// ListsOwners is false: a plan has no row for a module.
func (Updates) ListsOwners() bool { return false }

var wording = plan.Wording{
	Gone:         "its block is removed",
	Fails:        ", so the provider will refuse the change",
	OtherModule:  "%s now has another source",
	UnseenModule: "the module that %s calls is not among the files, so what the edit does inside it is not known",
	UnseenInput:  "goes to a provider or a module that cannot be seen offline",
	Hops: model.HopWords{
		value.ReadParameter: "variable %s is read here",
		value.Pass:          "it is passed to a module as %s",
	},
}

// Wording implements plan.Updates.
func (Updates) Wording() *plan.Wording { return &wording }

// Amend implements plan.Updates.
func (Updates) Amend(v *plan.Verdict) {
	// Order alone changes nothing. Another type or source is explained below.
	v.Drop(func(c plan.Cause) bool {
		return !c.Inherited() && !c.IsOfProperty() && (c.Property == "type" || c.Effect == schema.InPlace)
	})
	switch {
	case v.After.Exists().Is(value.Failed) || v.After.Type() == nil:
		return
	case blockOf(v.After).Mode == config.Call:
		amendCall(v)
		return
	case blockOf(v.Before).Type != blockOf(v.After).Type:
		amendRetyped(v)
	case v.Compared:
		amendUnknownArguments(v)
		amendRetypings(v)
		amendProvider(v)
		amendSensitivity(v)
		explainPinned(v)
		noteUpgrade(v)
		warnOfRefusals(v)
	}
	amendTriggers(v)
	guard(v, v.After.Definition)
}

func blockOf(r *eval.Resource) *config.Block { return config.BlockOf(r.Definition) }

// leaveUnexamined lists a resource of the new version as not examined.
func leaveUnexamined(v *plan.Verdict, why string) {
	v.LeaveUnexamined(model.UnexaminedAt(v.After.Span, v.After.Address, why))
}

// effectOf is the effect of a difference that replaces if it is certain.
func effectOf(sameness value.Sameness) schema.Effect {
	if sameness == value.Different {
		return schema.Replace
	}
	return schema.MayReplace
}
