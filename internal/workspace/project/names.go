package project

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
)

// templateStems returns the paths, without an extension, of the templates that an environment may be named after.
// Each of app.env, app-env.yaml, app_params.json, env_app.yaml and environments/app.yaml gives "app".
func templateStems(env string) (paths []string) {
	dir, name := filepath.Split(env)
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	if extension == ".env" {
		return []string{dir + stem}
	}
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, extension) {
		return nil
	}
	suffixes := []string{"env", "environment", "params", "parameters"}
	if at := strings.LastIndexAny(stem, "_-."); at >= 0 && slices.Contains(suffixes, stem[at+1:]) {
		paths = append(paths, dir+stem[:at])
	}
	if strings.HasPrefix(stem, "env_") || strings.HasPrefix(stem, "env-") {
		paths = append(paths, dir+stem[len("env_"):])
	}
	if above, folder := filepath.Split(source.Dir(env)); folder == "env" || folder == "environments" {
		paths = append(paths, above+stem)
	}
	return slices.Compact(paths)
}

func stemOf(template string) string { return strings.TrimSuffix(template, filepath.Ext(template)) }

// namedAfter returns the templates whose name an environment bears. One that it maps an alias to does not count: the
// environment then picks that template as a part of another stack.
func (idx *Index) namedAfter(env *Entry) (templates []*Entry) {
	for _, stem := range templateStems(env.File.Path) {
		for _, t := range idx.templatesWithStem(stem) {
			if idx.PlatformOf(t) == env.Platform && !idx.mapsTo(env, t) {
				templates = append(templates, t)
			}
		}
	}
	return templates
}

// mapsTo reports whether either version of an environment has an alias for a template.
func (idx *Index) mapsTo(env, template *Entry) bool {
	if idx.Includes(env, template.File.Path) {
		return true
	}
	before := idx.former(env)
	return before != nil && idx.Includes(before, template.File.Path)
}

// namesakes returns the environments that bear a template's name, whichever platform they are for.
func (idx *Index) namesakes(template *Entry) []*Entry {
	return idx.pairingTables().namesakes[stemOf(template.File.Path)]
}

// IsNamedAfter reports whether a file is an environment that bears a template's name.
func (e *Entry) IsNamedAfter(template string) bool {
	return e.Kind == sniff.Environment && slices.Contains(templateStems(e.File.Path), stemOf(template))
}
