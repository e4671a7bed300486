package job

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// This file deals with a named file that no platform knows as a template, such as one that is still empty.

// guessPlatform returns the platform whose words the file's findings should have: the one whose name or resources
// section it has, or else that of its environments or of the templates around it. It is nil if nothing tells.
func (s *Selection) guessPlatform(stated project.Stack) *stack.Platform {
	for _, p := range platform.All() {
		if p.NamesTemplate != nil && p.NamesTemplate(stated.Template) {
			return p
		}
	}
	if file, err := s.Project.Files.Read(stated.Template); err == nil {
		keys := sniff.At(syntax.Decode(file), func(string) bool { return false })
		for _, p := range platform.All() {
			if dialects := p.Grammar().Dialects; len(dialects) > 0 && keys.Has(resourcesKey(dialects[0])) {
				return p
			}
		}
	}
	for _, path := range stated.Environments {
		if e := s.Index.Lookup(path); e != nil && e.Kind == sniff.Environment {
			return e.Platform
		}
	}
	return s.Index.NearestPlatform(stated.Template)
}

func resourcesKey(dialect *model.Dialect) string {
	return dialect.Language(dialect.Versions[len(dialect.Versions)-1]).Sections.For(model.RoleResources).Name
}

// nameAllVersionKeys rewords the finding of an empty file whose platform is only the default one.
func (j *Job) nameAllVersionKeys(d *model.Diagnostic) {
	if !j.platformIsDefault || d.Rule != model.RuleVersion || strings.TrimSpace(d.Span.File.Text) != "" {
		return
	}
	var keys []string
	for _, p := range platform.All() {
		if dialects := p.Grammar().Dialects; len(dialects) > 0 {
			keys = append(keys, dialects[0].VersionKey)
		}
	}
	d.Message = "this is not a template: it is empty; start it with " + model.Join(keys, "or")
}
