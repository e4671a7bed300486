package workspace

import (
	"cmp"

	"stack-lint/internal/model"
	"stack-lint/internal/platform"
	"stack-lint/internal/stack"
	"stack-lint/schema"
)

// Types returns the resource types of a template in Options.Dir, for the platform that the options or the
// configuration name, or else that of the folder, or else the default one.
// A faulty schema file gives a *ConfigError.
func (s *Snapshot) Types() (schema.Provider, error) {
	options := s.Workspace.Options
	config, err := s.ConfigIn(options.Dir)
	if err != nil {
		return nil, err
	}
	target := platform.Named(cmp.Or(options.Platform, config.Platform))
	if target == nil {
		target = cmp.Or(s.platformOfFolder(options.Dir), PlatformOrDefault(""))
	}
	types, faults := s.CustomTypes(target, options.Dir)
	for _, fault := range faults {
		if fault.Severity == model.Error {
			return nil, &ConfigError{fault.Span, fault.Text()}
		}
	}
	if types == nil {
		types = target.Catalog()
	}
	return target.Provider(types), nil
}

// PlatformOrDefault returns the platform of some name, or the default one if the name is empty.
func PlatformOrDefault(name string) *stack.Platform {
	return cmp.Or(platform.Named(name), platform.All()[0])
}

// CustomTypes returns the catalogue for the templates in a folder, with the faults of its schema files. That is the one
// in Options.Providers, or else the project's schema files over the built-in one. It is nil if there is neither.
func (s *Snapshot) CustomTypes(target *stack.Platform, dir string) (schema.Provider, []model.Diagnostic) {
	if types := s.Workspace.Options.Providers[target.Name]; types != nil {
		return types, nil
	}
	schemas := s.schemasIn(dir)
	if schemas == nil {
		return nil, nil
	}
	types := schemas.providers.GetOrCompute(target.Name, func() schema.Provider {
		return schemas.set.Over(target.Catalog(), target.Name)
	})
	return types, schemas.diagnostics
}
