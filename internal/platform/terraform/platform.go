// Package terraform is the platform for Terraform and OpenTofu. It puts together the packages below it, and answers
// the evaluator's questions about the engine:
//
//	reader      a module's folder, and files of values, into the model; config has what the model lacks
//	evaluate    the expression language, with convert for types and functions for the built-in functions
//	provider    the resource types and their rules, over the generated catalog
//	update      what a plan does beyond the types' rules: moves, lifecycle settings and providers
//
// Nothing here needs a state, an init or a provider's program. What must stay true: a provider or a module that cannot
// be seen is never an error, and an edit of it is never silence.
package terraform

import (
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/platform/terraform/update"
	"stack-lint/internal/stack"
)

// Platform describes Terraform and OpenTofu.
func Platform() *stack.Platform {
	return &stack.Platform{
		Name: "terraform", Title: "Terraform",
		TemplateExtensions: []string{".tf", ".tofu", ".json"}, EnvironmentExtensions: []string{".tfvars", ".json"},
		Recognize: recognize, Folders: &folders, Fragment: fragment,
		FormatOf: formatOf, FindSecrets: findSecrets, MatchesAddress: matchesAddress, IsLookup: isLookup,
		Catalog: provider.Catalog, Provider: provider.New, ForeignSchema: provider.ReadSchema,
		Reader: reader.Reader{}, Semantics: semantics{}, Updates: update.Updates{},
	}
}
