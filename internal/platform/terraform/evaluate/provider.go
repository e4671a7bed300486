package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/stack/eval"
)

// ProviderOf returns the provider block that configures a resource, through the module calls, or nil.
func ProviderOf(r *eval.Resource) *eval.Resource {
	return FindProvider(r, config.BlockOf(r.Definition).Provider)
}

// FindProvider follows the name of a provider configuration, as a resource or a module call writes it, up to its block.
// It returns nil if there is none.
func FindProvider(user *eval.Resource, name config.ProviderName) (block *eval.Resource) {
	for {
		s := user.Stack
		if definition := s.Template.Resources.Get(name.String()); definition != nil && len(s.Instances(definition)) > 0 {
			block = providerInstance(user, name, s.Instances(definition))
			// An empty block only stands for one that the caller passes.
			if len(definition.Node.Pairs) > 1 || len(definition.Node.Pairs) == 1 && name.Alias == "" {
				return block
			}
		}
		user = s.Owner
		if user == nil {
			return block
		}
		passed := config.BlockOf(user.Definition).Passed
		at := slices.IndexFunc(passed, func(p config.PassedProvider) bool { return p.Inner.String() == name.String() })
		switch {
		case at >= 0:
			name = passed[at].Outer
		case name.Alias != "":
			return block
		}
	}
}

// providerInstance returns the instance of a provider block that a name's key chooses. If that is not known, it is the
// last, which stands for any.
func providerInstance(user *eval.Resource, name config.ProviderName, instances []*eval.Resource) *eval.Resource {
	if name.Key != nil {
		key, _ := quietly(user.Scope(), name.Key, model.Reached)
		if chosen := user.Stack.Resources.Get(name.String() + InstanceKey(key)); key.Scalar() && chosen != nil {
			return chosen
		}
	}
	return instances[len(instances)-1]
}

// Type is what is known of a block's type, in the release of its provider that the module asks for.
type Type struct{ provider.Found }

var typePrefixes = map[config.Mode]string{
	config.Data: "data.", config.Ephemeral: "ephemeral.", config.Provider: "provider.",
}

// TypeName returns the name that the catalogue has a block's type under.
func TypeName(block *config.Block) string { return typePrefixes[block.Mode] + block.Type }

// TypeOf looks up the type of a block that is no module call.
func TypeOf(r *eval.Resource) Type {
	block := config.BlockOf(r.Definition)
	local := block.Provider.Name
	if block.Mode == config.Provider {
		local = block.Type
	}
	run := runOf(r.Stack)
	key := typeKey{r.Stack, local, TypeName(block)}
	t, known := run.types[key]
	if !known {
		t = Type{provider.Find(r.Stack.Types, wanted(r.Stack, local), key.name)}
		run.types[key] = t
		run.hasUncertainTypes = run.hasUncertainTypes || t.Known && !t.Fits
	}
	return t
}

type typeKey struct {
	stack          *eval.Stack
	provider, name string
}

// wanted gathers what a module, its callers and the root's lock file say of a provider.
func wanted(s *eval.Stack, local string) provider.Want {
	want := provider.Want{Source: "hashicorp/" + local}
	if local == "terraform" {
		return provider.Want{}
	}
	if required := config.ModuleOf(s.Template).Requirements[local]; required != nil && required.Source != "" {
		want.Source = required.Source
	}
	for ; ; s = s.Owner.Stack {
		module := config.ModuleOf(s.Template)
		for _, required := range module.Requirements {
			if required.Source == want.Source && required.Constraint != "" {
				want.Constraints = append(want.Constraints, required.Constraint)
			}
		}
		if s.Owner == nil {
			want.Locked = module.Locked[want.Source]
			return want
		}
	}
}

// Lacks reports whether a name that the schema does not have, at a path, is surely not in the provider either.
func (t Type) Lacks(path ...string) bool { return t.Fits && t.Elsewhere(path...) == "" }

// Doubt returns a finding as it stands if the schema may be that of another release than the module runs. It is only
// worth telling if it looks like a slip of the pen.
func (t Type) Doubt(d model.Diagnostic) (doubted model.Diagnostic, worth bool) {
	d.Severity = max(d.Severity, model.Warning)
	d.Aside = "in version " + t.Version + " of the provider, which may not be the one in use"
	for i := range d.Fixes {
		d.Fixes[i].Sure = false
	}
	return d, d.Suggestion != ""
}
