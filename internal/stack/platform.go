package stack

import (
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/link"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/types/schemafile"
	"stack-lint/schema"
)

// A Platform is an engine that deploys stacks, as far as the core needs to know it: how to recognise its files,
// its resource types, and one answer for each step of an analysis (reading, evaluating and comparing).
type Platform struct {
	// Name is the value of --platform, and Title the name in messages.
	Name, Title string
	// TemplateExtensions and EnvironmentExtensions are the endings of the files that are looked into, in lower case.
	TemplateExtensions, EnvironmentExtensions []string
	// NamesEnvironment tells by its path a file that is looked into although it has another ending than those. It may be nil.
	NamesEnvironment func(path string) bool
	// NamesTemplate tells by its path a file that is the platform's, even if Recognize passes it over. It may be nil.
	NamesTemplate func(path string) bool
	// Recognize says what a file is. The platforms are asked in order, and the first that knows it counts.
	Recognize func(f *sniff.File) sniff.Class
	// Folders is set if a module is a folder. Such a platform knows its files by their names, and is asked first.
	Folders *Folders
	// Guest is set if the platform also reads the templates that another calls shared.
	Guest *Guest

	// Fragment reports whether a template is only a part of one that a tool puts together, and returns the paths of the
	// other parts. It may be nil.
	Fragment func(template *source.File, files source.Reader) (others []string, isFragment bool)

	// Generator is nil if no program is known to write the platform's templates.
	Generator *Generator
	// Links is nil if stacks cannot read each other's outputs.
	Links *link.Language
	// Unseen says why a part of what an edit does to a resource cannot be worked out, or returns "". It may be nil.
	Unseen func(before, after *eval.Resource) (why string)

	// Catalog returns the built-in types. Provider adds the platform's own rules to them, or to others.
	Catalog  func() schema.Provider
	Provider func(types schema.Provider) schema.Provider
	// ForeignSchema reads the schemas that the platform's own tools write. It may be nil.
	ForeignSchema schemafile.Foreign
	// Releases is nil if users cannot be on an older release.
	Releases *model.Releases

	// Keywords let secrets be masked in a file that is too broken to analyse.
	Keywords Keywords

	// These are for a platform with Folders whose files are not YAML. Any may be nil.

	// FormatOf returns the format of a file, or nil if it is JSON.
	FormatOf func(path string) syntax.Format
	// FindSecrets takes the place of Keywords. It says by a file's text alone where a secret may be written, given the
	// names that speak of one. guess means that no analysis could tell the rest, so it must err on the side of too much.
	FindSecrets func(file *source.File, guess bool, isSecretName func(string) bool) []source.Span

	// MatchesAddress is set if addresses are no paths. It reports whether a user's pattern matches a resource, or one that
	// holds it. wide asks that it also match what it may mean, such as the same name at another depth.
	MatchesAddress func(pattern, address string, wide bool) bool
	// IsLookup tells the Unmanaged resources that others read, and that a picture shows. It may be nil.
	IsLookup func(r *eval.Resource) bool

	Reader    load.Reader
	Semantics eval.Semantics
	Updates   plan.Updates
}

// Grammar returns the tables of a platform whose templates are YAML or JSON files. For any other they are empty.
func (p *Platform) Grammar() *read.Grammar {
	switch reader := p.Reader.(type) {
	case *read.Grammar:
		return reader
	case TableReader:
		return reader.Tables()
	}
	return &read.Grammar{}
}

// A TableReader is a load.Reader that builds on a grammar.
type TableReader interface{ Tables() *read.Grammar }

// Guest says, by their text, which of another platform's templates a platform could deploy.
type Guest struct {
	// Reads is about the language, and HasTypes about the resources.
	Reads, HasTypes func(text string) bool
}

// Keywords are the words of a platform's files that say where a secret may be written. Any may be empty.
type Keywords struct {
	// Hidden marks a parameter as secret.
	Hidden string
	// TypePrefix starts the names of the built-in types, none of which is a template with hidden parameters of its own.
	TypePrefix string
	// AliasSection is the section of an environment that holds no values.
	AliasSection string
}

// An EncodingChecker is a Semantics whose engine cannot read a template in every encoding that a parser decodes.
type EncodingChecker interface {
	CheckEncoding(template *source.File) []model.Diagnostic
}

func (p *Platform) checkEncodings(modules []*model.Module) (found []model.Diagnostic) {
	checker, ok := p.Semantics.(EncodingChecker)
	if !ok {
		return nil
	}
	for _, module := range modules {
		found = append(found, checker.CheckEncoding(module.Doc.File)...)
	}
	return found
}
