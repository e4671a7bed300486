package rules

import (
	"stack-lint/internal/model"
	"stack-lint/internal/spell"
)

// checkUnusedParameters reports parameters that nothing reads. It stays quiet where some uses may be out of sight:
// a name is computed, a part of the template could not be read, or a transform rewrites it.
func (p *pass) checkUnusedParameters(t *model.Module) {
	if t.ComputedNames || t.Incomplete || t.Transform != model.NoTransform {
		return
	}
	// With many names wrong, it cannot be told which parameters are meant to be read.
	const maxMisspelt = 50
	misspelt := 0
	used := make(map[string]bool, len(t.Parameters.All))
	for _, ref := range t.References {
		if ref.Kind != model.ParameterName || ref.Listing {
			continue
		}
		_, pseudo := t.Language.Pseudo[ref.Name]
		if t.Parameters.Get(ref.Name) == nil && !pseudo && !used[ref.Name] {
			misspelt++
			if misspelt > maxMisspelt {
				return
			}
			// A misspelt name is one mistake, and has its own finding.
			used[spell.Nearest(ref.Name, t.Parameters.Names())] = true
		}
		used[ref.Name] = true
	}
	for _, parameter := range t.Parameters.All {
		if !used[parameter.Name] && parameter.Type != nil {
			d := model.Errorf(model.RuleUnusedParameter, parameter.Key,
				"%s %s is never read", t.Nouns().Parameter, model.Quote(parameter.Name))
			p.report(d.As(model.Info))
		}
	}
}
