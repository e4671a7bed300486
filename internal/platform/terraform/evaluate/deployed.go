package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
)

// IsDeployed reports whether a module has what only a root has: a backend, or a provider's settings.
func IsDeployed(m *model.Module) bool {
	return config.ModuleOf(m).Backend.Valid() || slices.ContainsFunc(m.Resources.All, ConfiguresProvider)
}

// ConfiguresProvider reports whether a definition is a provider block that does more than name an alias.
func ConfiguresProvider(r *model.Resource) bool {
	return config.BlockOf(r).Mode == config.Provider && r.Properties != nil && len(r.Properties.Items) > 0
}
