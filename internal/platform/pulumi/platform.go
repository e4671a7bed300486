// Package pulumi describes Pulumi's YAML programs as a platform. Package program reads and evaluates the language, and
// package packages knows the resource types. This one has the engine: what it checks (check.go), what it takes for the
// same resource (identity.go), and what an update does (updates.go, providers.go).
//
// What must stay true: nothing here runs a plug-in or reads the state. A project in another language is left alone.
package pulumi

import (
	"path/filepath"
	"sync"

	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/types/schemafile"
	"stack-lint/schema"
)

// Platform returns Pulumi. The value is built once and shared by all checks, so it must not be changed.
var Platform = sync.OnceValue(func() *stack.Platform {
	return &stack.Platform{
		Name: "pulumi", Title: "Pulumi",
		TemplateExtensions:    program.Extensions,
		EnvironmentExtensions: program.Extensions,
		Recognize:             recognize,
		NamesTemplate:         program.IsProjectName,
		Keywords:              stack.Keywords{Hidden: "secret: true"},
		Unseen:                whyUnseen,
		MatchesAddress:        matchesAddress,

		Catalog:       packages.Catalog,
		Provider:      packages.New,
		ForeignSchema: readSchema,

		Reader:    program.Reader{},
		Semantics: semantics{},
		Updates:   updates{},
	}
})

// recognize knows Pulumi's files by their names. Only its project tells whether a stack's file is for a YAML program.
func recognize(f *sniff.File) sniff.Class {
	switch {
	case program.IsProject(f.File):
		return sniff.Class{Kind: sniff.Template, Scope: filepath.Dir(f.Path)}
	case program.StackName(f.Path) != "":
		// With stackConfigDir, the project is in a folder above.
		scope := filepath.Dir(filepath.Dir(f.Path))
		return sniff.Class{Kind: sniff.Environment, Deploys: true, Doubtful: true, Scope: scope}
	}
	return sniff.Class{}
}

// readSchema is the schemafile.Foreign for the output of "pulumi package get-schema".
func readSchema(file *source.File) (types schema.Provider, problems []schemafile.Problem, claimed bool) {
	opened, faultAt := packages.Open(file.Text)
	switch {
	case opened == nil:
		return nil, nil, false
	case faultAt >= 0:
		const message = `this package's schema is not valid JSON; write it again with "pulumi package get-schema"`
		return nil, []schemafile.Problem{{Span: file.Span(faultAt, faultAt), Message: message}}, true
	}
	return opened, nil, true
}
