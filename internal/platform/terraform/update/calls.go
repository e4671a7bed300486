package update

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file plans the calls of remote modules. A local one is planned by what is inside it.

// amendCall adds what the source, the version and the providers do to a remote module.
func amendCall(v *plan.Verdict) {
	if !v.Compared || isLocal(v.Before) && isLocal(v.After) {
		return
	}
	before, after := blockOf(v.Before), blockOf(v.After)
	risks := len(v.Causes)
	addRisk(v, "source", before.Source, after.Source)
	addRisk(v, "version", before.Version, after.Version)
	if v.After.Opaque() {
		amendInheritedProviders(v)
	}
	if len(v.Causes) > risks {
		leaveUnexamined(v, fmt.Sprintf("the files do not hold both versions of the module that %s calls, "+
			"so what the edit does inside it is not known", model.Quote(v.After.Address)))
	}
}

func isLocal(call *eval.Resource) bool { return isLocalSource(call.Resolution().Target.Str) }

func isLocalSource(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// addRisk adds a cause if a meta-argument of a call differs. A source is never quoted, as it may hold a password.
func addRisk(v *plan.Verdict, name string, was, is *model.Expr) {
	d := value.Difference{Path: []string{name}, Before: attempt(v.Before, was), After: attempt(v.After, is)}
	sameness := v.Comparer().Compare(d.Before, d.After)
	if sameness == value.Same {
		return
	}
	d.Uncertain = sameness == value.Maybe
	message := "its source changes"
	if name != "source" {
		message = "its " + v.Describe(d)
	}
	v.Force(schema.MayReplace, message, cmp.Or(v.Blame(d.Before, d.After), &plan.Origin{Edit: v.After.Span}))
}

// attempt evaluates an expression of a resource, or nil, without reporting its faults again.
func attempt(r *eval.Resource, e *model.Expr) *value.Value {
	if e == nil {
		return nil
	}
	needs := r.Needs
	defer func() { r.Needs = needs }()
	return r.Scope().Attempt(new(bool)).Eval(e, model.Reached)
}

// amendInheritedProviders adds a cause if a provider that an unseen module gets now places its resources elsewhere.
func amendInheritedProviders(v *plan.Verdict) {
	var names []config.ProviderName
	for _, passed := range slices.Concat(blockOf(v.After).Passed, blockOf(v.Before).Passed) {
		names = append(names, passed.Inner)
	}
	for s := v.After.Stack; s != nil; s = caller(s) {
		for _, definition := range s.Template.Resources.All {
			if block := config.BlockOf(definition); block.Mode == config.Provider && block.Name == "" {
				names = append(names, config.ProviderName{Name: block.Type})
			}
		}
	}
	for _, name := range names {
		c := configuration{
			Verdict: v, name: name.Name, at: v.After.Span,
			old: passedTo(v.Before, name), now: passedTo(v.After, name),
		}
		c.switched = c.old != nil && c.now != nil && c.old.Name != c.now.Name
		risks := len(v.Causes)
		for _, placement := range provider.Placement(name.Name) {
			if c.compare(setting(c.old, placement), setting(c.now, placement)) != value.Same && mayUse(v.After, name.Name) {
				c.addCause(placement, schema.MayReplace, "")
			}
		}
		c.amendAccount(providerHabits[name.Name].account)
		if len(v.Causes) > risks {
			return
		}
	}
}

// passedTo returns the provider block that a call's module knows by a name, or nil.
func passedTo(call *eval.Resource, name config.ProviderName) *eval.Resource {
	for _, passed := range blockOf(call).Passed {
		if passed.Inner.String() == name.String() {
			name = passed.Outer
			break
		}
	}
	block := evaluate.FindProvider(call, name)
	return block
}

// mayUse reports whether a remote module may use a provider. The address of one in a registry ends in its main provider,
// and a module for one cloud is taken not to use another's.
func mayUse(call *eval.Resource, name string) bool {
	source, _, _ := strings.Cut(call.Resolution().Target.Str, "//")
	main := path.Base(source)
	return main == name || name == "google-beta" && main == "google" || len(provider.Placement(main)) == 0
}
