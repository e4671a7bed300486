package program

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/stack/eval"
)

// CheckConfigKeys warns of a key that nothing reads, and that is a slip away from one that is not set. Pulumi accepts
// any key, so the stack would silently get the default.
func CheckConfigKeys(s *eval.Stack) {
	config := StackOf(s)
	for _, field := range config.config.Map().Fields {
		namespace, name, isSetting := strings.Cut(field.Name, ":")
		var meant []string
		if isSetting {
			provider, _ := config.Type(s.Types, packages.ProviderPrefix+namespace)
			meant = slices.Collect(maps.Keys(provider.Properties.Fields))
			namespace += ":"
		} else {
			name = field.Name
			namespace = ""
			for _, p := range s.Template.Parameters.All {
				// One without a default has a finding already.
				if p.Default != nil || configOf(p).key == name {
					meant = append(meant, configOf(p).key)
				}
			}
		}
		if slices.Contains(meant, name) || isRead(s.Template, field.Name) {
			continue
		}
		d := model.Errorf(model.RuleUndefinedParameter, model.Within(field.Key, name),
			"nothing reads the key %s", model.Quote(field.Name))
		d = d.As(model.Warning).Suggest(name, slices.Values(meant))
		isPlural := strings.HasPrefix(d.Suggestion, name) && strings.HasSuffix(d.Suggestion, "s") && isSetting
		if d.Suggestion != "" && !isPlural && config.config.Get(namespace+d.Suggestion) == nil {
			s.Scope().Report(model.Fault{Diagnostic: d})
		}
	}
}

func isRead(m *model.Module, key string) bool {
	return slices.ContainsFunc(m.References, func(ref model.Reference) bool {
		return ref.Kind == model.ParameterName && ref.Name == key
	})
}
