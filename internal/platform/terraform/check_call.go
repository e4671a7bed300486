package terraform

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
)

// checkCall checks a module call against what the module declares. Its variables check the values.
func checkCall(r *eval.Resource, block *config.Block) {
	for _, passed := range block.Passed {
		checkProviderName(r, passed.Outer)
	}
	called := r.Template()
	if called == nil || called.Language == nil || called.Incomplete {
		return
	}
	checkInputs(r, called)
	checkPassedProviders(r, block, called)
	if own := slices.IndexFunc(called.Resources.All, evaluate.ConfiguresProvider); own >= 0 {
		if r.Definition.Repeat != nil || len(r.Definition.DependsOn) > 0 {
			d := model.Errorf(model.RuleStructure, r.Span,
				"a module that configures its own provider cannot have count, for_each or depends_on; pass the provider to it")
			refuse(r, d.Note(called.Resources.All[own].Key, "it configures one here"))
		}
	}
}

func checkInputs(r *eval.Resource, called *model.Module) {
	arguments := r.Definition.Properties.Node
	var meant []string
	for _, pair := range arguments.Pairs {
		if called.Parameters.Get(pair.Name) != nil {
			continue
		}
		d := model.Errorf(model.RuleUnknownProperty, pair.Key, "%s has no variable %s", model.Quote(r.Definition.Name), model.Quote(pair.Name))
		d = d.Suggest(pair.Name, called.Parameters.Names())
		d.Property = pair.Name
		meant = append(meant, d.Suggestion)
		refuse(r, d)
	}
	var missing, quoted []string
	for _, p := range called.Parameters.All {
		if p.Default == nil && arguments.Get(p.Name) == nil && !slices.Contains(meant, p.Name) {
			missing = append(missing, p.Name)
			quoted = append(quoted, model.Quote(p.Name))
		}
	}
	if len(missing) > 0 {
		d := model.Errorf(model.RuleMissingProperty, r.Span, "%s needs a value for %s", model.Quote(r.Definition.Name), model.Join(quoted, "and"))
		d.Names = missing
		refuse(r, d)
	}
}

// checkPassedProviders reports the configuration aliases that a module asks for and the call does not pass.
func checkPassedProviders(r *eval.Resource, block *config.Block, called *model.Module) {
	for name, required := range config.ModuleOf(called).Requirements {
		for _, alias := range required.Aliases {
			isIt := func(p config.PassedProvider) bool { return p.Inner.Name == name && p.Inner.Alias == alias }
			if alias != "" && !slices.ContainsFunc(block.Passed, isIt) {
				d := model.Errorf(model.RuleStructure, r.Span, "%s needs %s.%s among its providers", model.Quote(r.Definition.Name), name, alias)
				refuse(r, d.Note(required.Span, "it asks for it here"))
			}
		}
	}
}
