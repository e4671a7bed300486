package update

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file plans what a provider block's settings do to the resources that use it.

// habits is how a provider applies its settings, beyond provider.Placement.
type habits struct {
	// imposes means that a type of the newer plug-in kit takes the provider's setting anew whenever it is updated, for
	// an argument of that name that is not set. As a rule, a resource keeps the value in its state.
	imposes bool
	// onlyByArgument means that a type with no argument of a setting's name does not depend on that setting.
	onlyByArgument bool
	// account lists the settings that may lead to another account.
	account []string
	// labels is the path of the labels that all resources get. A type takes them if it has the attribute merged, and
	// its own argument wins.
	labels      []string
	own, merged string
}

var googleHabits = habits{
	onlyByArgument: true,
	labels:         []string{"default_labels"}, own: "labels", merged: "terraform_labels",
}

var providerHabits = map[string]habits{
	"aws": {
		imposes: true, onlyByArgument: true,
		account: []string{"profile", "assume_role", "assume_role_with_web_identity", "allowed_account_ids"},
		labels:  []string{"default_tags", "tags"}, own: "tags", merged: "tags_all",
	},
	"google":      googleHabits,
	"google-beta": googleHabits,
	"azurerm":     {account: []string{"tenant_id"}},
	"kubernetes":  {account: []string{"config_path", "config_paths"}},
}

// providerName is the name of a resource's provider, whatever its module calls it.
func providerName(r *eval.Resource) string {
	return path.Base(sourceOf(r.Stack, blockOf(r).Provider.Name))
}

func sourceOf(s *eval.Stack, local string) string {
	if required := config.ModuleOf(s.Template).Requirements[local]; required != nil && required.Source != "" {
		return required.Source
	}
	return "hashicorp/" + local
}

// A configuration is the provider block that a resource or a module uses in each version. Either may be nil.
type configuration struct {
	*plan.Verdict
	name     string
	old, now *eval.Resource
	// switched means that another alias is named. At is where, or else the resource.
	switched bool
	at       source.Span
}

func configurationOf(v *plan.Verdict) configuration {
	was, is := blockOf(v.Before).Provider, blockOf(v.After).Provider
	c := configuration{
		Verdict: v, name: providerName(v.After), old: evaluate.ProviderOf(v.Before), now: evaluate.ProviderOf(v.After),
		switched: was.Alias != is.Alias, at: cmp.Or(is.Span, v.After.Span),
	}
	if c.old != nil && c.now != nil {
		c.switched = c.old.Name != c.now.Name
	}
	return c
}

// setting returns a setting of a provider block, or nil if it is left to the environment.
func setting(block *eval.Resource, name string) *value.Value {
	if block == nil {
		return nil
	}
	if v := block.Properties().Lookup(name); !v.Missing() {
		return v
	}
	return nil
}

// compare says whether a setting stays. What is left to the environment may have any value.
func (c configuration) compare(before, after *value.Value) value.Sameness {
	switch {
	case before == nil && after == nil && c.switched && (c.old == nil || c.now == nil):
		return value.Maybe
	case (before == nil) != (after == nil) && !after.Is(value.Failed):
		return value.Maybe
	}
	return c.Comparer().Compare(before, after)
}

// blame finds the edit behind another value of a setting.
func (c configuration) blame(before, after *value.Value) *plan.Origin {
	if c.switched {
		if o := cmp.Or(c.Edited(c.at), c.Removal(blockOf(c.Before).Provider.Span)); o != nil {
			return o
		}
		for call := c.After; call != nil; call = call.Stack.Owner {
			for _, passed := range blockOf(call).Passed {
				if o := c.Edited(passed.Outer.Span); o != nil {
					return o
				}
			}
		}
	}
	return cmp.Or(c.Blame(before, after), &plan.Origin{Edit: c.at})
}

// addCause adds the effect of a setting that differs.
func (c configuration) addCause(name string, effect schema.Effect, consequence string) {
	before, after := setting(c.old, name), setting(c.now, name)
	d := value.Difference{Path: []string{name}, Before: before, After: after}
	d.Uncertain = c.compare(before, after) == value.Maybe
	message := fmt.Sprintf("its provider's %s%s", c.Describe(d), consequence)
	origin := c.blame(before, after).Note(c.at, "%s uses that provider", model.Quote(c.After.Address))
	c.Force(effect, message, origin)
}

// followsProvider reports whether an argument takes the provider's setting of its name where it is not set.
func followsProvider(r *eval.Resource, name string) bool {
	p := r.Type().Properties.Fields[name]
	return p != nil && !p.ReadOnly && slices.Contains(provider.Placement(providerName(r)), name)
}

// placedDifference is count for an argument that followsProvider, and that only one version sets.
func placedDifference(v *plan.Verdict, d value.Difference) (value.Difference, bool) {
	c := configurationOf(v)
	name := d.Path[0]
	if d.After == nil {
		return d, false
	}
	sameness := c.compare(setting(c.old, name), d.After)
	d.Uncertain = sameness == value.Maybe
	return d, sameness != value.Same
}

// amendProvider adds what another provider block, or an edit of it, does to a resource.
func amendProvider(v *plan.Verdict) {
	c := configurationOf(v)
	if c.old == nil && c.now == nil && !c.switched {
		return
	}
	habits := providerHabits[c.name]
	for _, name := range provider.Placement(c.name) {
		switch {
		case followsProvider(v.After, name):
			c.amendFollower(name, habits.imposes)
		case c.compare(setting(c.old, name), setting(c.now, name)) == value.Same:
		case !habits.onlyByArgument || isPlacedBy(v.After, name):
			c.addCause(name, schema.MayReplace, notFoundThere)
		}
	}
	c.amendAccount(habits.account)
	c.amendLabels(habits)
	if len(catalog.Named(c.name)) == 0 && len(provider.Placement(c.name)) == 0 {
		c.amendUnknownProvider()
	}
}

// amendFollower deals with an argument that followsProvider, where the new version does not set it.
func (c configuration) amendFollower(name string, imposes bool) {
	if c.After.Properties().Get(name) != nil || c.After.Ignores([]string{name}) {
		return
	}
	was := cmp.Or(c.Before.Properties().Get(name), setting(c.old, name))
	sameness := c.compare(was, setting(c.now, name))
	if sameness == value.Same {
		return
	}
	if updated := changes(c.Verdict); imposes && !blursUnset(c.After) && updated != value.Same {
		origin := c.blame(was, setting(c.now, name))
		cause := c.Force(effectOf(min(sameness, updated)), "an update gives it its provider's "+name+", which is another", origin)
		if was.Quotable() {
			cause.Remedy = "set " + name + " = " + was.Brief() + " in its block"
		}
		return
	}
	c.leaveBlockUnexamined("%s has another " + name + " than some resources that use it; " +
		"they stay where they are if their state records that, and only new ones follow it")
}

const notFoundThere = "; if it is not found there, another is created and the old one is left behind"

// isPlacedBy reports whether a type depends on a setting although it has no argument for it: the newest release has one.
func isPlacedBy(r *eval.Resource, name string) bool {
	releases := catalog.Named(providerName(r))
	if r.Opaque() || len(releases) == 0 {
		return r.Opaque()
	}
	t := releases[0].Resource(blockOf(r).Type)
	if blockOf(r).Mode == config.Data {
		t = releases[0].DataSource(blockOf(r).Type)
	}
	return t == nil || t.Properties.Fields[name] != nil
}

// amendAccount deals with other credentials. Another alias is there for another account, as a rule; an edit of the
// block more often only changes the way into the same one.
func (c configuration) amendAccount(settings []string) {
	for _, name := range settings {
		before, after := setting(c.old, name), setting(c.now, name)
		switch {
		case c.Comparer().Compare(before, after) == value.Same:
		case c.switched:
			c.Force(schema.MayReplace, "it now uses a provider with another "+name+notFoundThere, c.blame(before, after))
			return
		default:
			const risk = "if that is another account, its resources are not found there"
			c.leaveBlockUnexamined("the " + name + " of %s changes; " + risk)
		}
	}
}

func (c configuration) leaveBlockUnexamined(format string) {
	at, name := c.at, c.name
	if c.now != nil {
		at = c.now.Span
		name = c.now.Name
	}
	c.LeaveUnexamined(model.UnexaminedAt(at, "", fmt.Sprintf(format, model.Quote(name))))
}

// amendUnknownProvider deals with the settings of a provider of which nothing is known.
func (c configuration) amendUnknownProvider() {
	before, after := value.NewMap(), value.NewMap()
	if c.old != nil {
		before = c.old.Properties()
	}
	if c.now != nil {
		after = c.now.Properties()
	}
	if c.Comparer().Compare(before, after) == value.Same && (!c.switched || c.old != nil && c.now != nil) {
		return
	}
	c.Force(schema.MayReplace, "the settings of its provider change", c.blame(before, after))
	c.leaveBlockUnexamined("nothing is known of %s, so what its settings do to its resources is not known")
}

// amendLabels updates a resource for the provider's default tags or labels, unless it sets those keys itself.
func (c configuration) amendLabels(h habits) {
	if h.labels == nil || c.After.Type().Properties.Fields[h.merged] == nil || c.After.Ignores([]string{h.merged}) {
		return
	}
	labels := func(block *eval.Resource) *value.Value {
		v := setting(block, h.labels[0])
		if v.Is(value.List) && len(v.Items) > 0 {
			v = v.Index(0)
		}
		if len(h.labels) > 1 {
			v = v.Lookup(h.labels[len(h.labels)-1])
		}
		if v.Missing() {
			return value.NewMap()
		}
		return v
	}
	own := c.After.Properties().Get(h.own)
	for _, d := range c.Comparer().Diff(labels(c.old), labels(c.now)) {
		if len(d.Path) == 0 || own.Field(d.Path[0]) == nil {
			c.Add(plan.Cause{Reason: plan.Reason{Property: h.merged, Message: "its provider's " + h.labels[0] + " change"}})
			return
		}
	}
}
