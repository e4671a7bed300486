package query

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
)

// resourceKey is a key of an environment that limits the entries below it to
// some resources. It is a resource's name, or a pattern such as "web_*".
type resourceKey struct {
	*syntax.Node
	// templates are the templates whose resources it chooses from.
	templates []*file
}

// resourceKeys returns the keys of the maps that lie within a map in an environment's section of types.
func (f *file) resourceKeys(stacks []*stackTree) (keys []resourceKey) {
	if !f.environment.PerResource {
		return nil
	}
	var visit func(node *syntax.Node, at level, outermost bool)
	visit = func(node *syntax.Node, at level, outermost bool) {
		for _, pair := range node.Pairs {
			if outermost || pair.Value.Is(syntax.Map) {
				keys = append(keys, resourceKey{pair.KeyNode(), at.templates})
				visit(pair.Value, at.below(pair.Name), false)
			}
		}
	}
	var top level
	for _, tree := range stacks {
		top.templates = append(top.templates, tree.top)
	}
	for _, pair := range f.doc.Root.Get(f.Platform.Grammar().EnvironmentSections.For(model.RoleType).Name).Pairs {
		visit(pair.Value, top, true)
	}
	return keys
}

// level is the nested stacks at one depth, which the resource keys at that depth
// choose from. A group's stack has no template: its resources are its members,
// whose names are made up at deployment, so that any key may match them.
type level struct {
	templates []*file
	members   []*target
}

// below returns the stacks that are held by the resources that match a pattern.
func (l level) below(pattern string) (next level) {
	holders := slices.Clone(l.members)
	for _, parent := range l.templates {
		for _, name := range parent.resources().all() {
			if matchesPattern(pattern, name) {
				holders = append(holders, parent.targets(name)...)
			}
		}
	}
	for _, holder := range holders {
		if child := holder.template(); child != nil && !slices.Contains(next.templates, child) {
			next.templates = append(next.templates, child)
		}
		next.members = append(next.members, holder.members()...)
	}
	return next
}

// matchesPattern matches as a shell does.
func matchesPattern(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return matched || pattern == name
}

// patternWarnings names the patterns that choose a resource under only one of its two names.
func (f *file) patternWarnings(resource symbol, to string) (warnings []string) {
	home := f.templateAt(resource.path)
	for _, tree := range home.inStacks() {
		for _, environment := range tree.environments {
			for _, key := range environment.resourceKeys([]*stackTree{tree}) {
				before := matchesPattern(key.Text, resource.name)
				after := matchesPattern(key.Text, to)
				if before == after || key.Text == resource.name || !slices.Contains(key.templates, home) {
					continue
				}
				change := "no longer applies"
				if after {
					change = "then applies"
				}
				warning := fmt.Sprintf("The entry %s at %s %s to it.",
					model.Quote(key.Text), authoring.LineName(f.path, key.Span), change)
				if !slices.Contains(warnings, warning) {
					warnings = append(warnings, warning)
				}
			}
		}
	}
	return warnings
}
