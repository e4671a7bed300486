// Package reader turns a folder of Terraform or OpenTofu files into a model.Module, whose Details are those of package
// config, and a .tfvars file into an environment. It accepts what either tool accepts.
//
// Reading has three steps. Each file's blocks are checked against the Grammar and gathered by name. Override files
// are then merged into them, still as trees. Last, each block is compiled into its declaration.
//
// The reader reports the faults that need no evaluation, no schema and no other module. It never stops at one, and one
// mistake gets one finding: a file with a syntax error gets no other, and makes the module Incomplete, so that what it
// may have declared is called neither undeclared nor deleted.
package reader

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// Reader is the load.Reader of Terraform.
type Reader struct{}

// Unit implements load.Reader: a module is a folder.
func (Reader) Unit(path string) string {
	if extensionOf(path) != "" {
		return filepath.Dir(path)
	}
	return path
}

// Declares implements load.Reader. A file's name is all that makes it part of a module.
func (Reader) Declares(f *source.File) bool { return IsModuleFile(f.Path) }

// language tells the core the few keys that it looks for by their role.
var language = &model.Language{
	Dialect: &model.Dialect{Optional: true},
	Nouns:   model.Nouns{Parameter: "variable", Nested: "module"},
	ParameterKeys: model.Keys{List: []model.Key{
		{Name: "type", Role: model.RoleType},
		{Name: "default", Role: model.RoleDefault},
		{Name: "description", Role: model.RoleDescription},
		{Name: "sensitive", Role: model.RoleHidden},
	}},
	ResourceKeys: model.Keys{List: []model.Key{{Name: "depends_on", Role: model.RoleDependsOn}}},
	OutputKeys: model.Keys{List: []model.Key{
		{Name: "value", Role: model.RoleValue},
		{Name: "description", Role: model.RoleDescription},
	}},
}

// A moduleReader reads one folder.
type moduleReader struct {
	*model.Module
	details *config.Module

	// blocks holds the named blocks by their type and name, as in "variable x" and "resource aws_instance.web".
	blocks model.Table[*namedBlock]
	locals model.Table[*syntax.Pair]
	// unnamed holds the moved, removed and import blocks.
	unnamed []hcl.BlockOf
	// settings holds the blocks in terraform blocks that a module may have only once, by what they are for.
	settings map[string]hcl.BlockOf

	// broken holds the files that have a syntax error.
	broken map[*source.File]bool
	// lost is set if a file could not be read in full, and meant holds the names in blocks that declare nothing
	// because they are faulty.
	lost  bool
	meant map[string]bool
	// mentions are the expressions that nothing evaluates, but whose names are in use all the same.
	// The uses are those of them that are no part of a fault.
	mentions, uses []*syntax.Node
}

// Module implements load.Reader. It fails with fs.ErrNotExist for a folder that has no file of a module.
func (Reader) Module(dir string, files load.Files) (*model.Module, error) {
	listed, err := files.List(dir)
	if err != nil {
		return nil, err
	}
	details := &config.Module{Dir: dir, Requirements: map[string]*config.Requirement{}}
	r := &moduleReader{
		Module: &model.Module{Language: language, Details: details}, details: details,
		settings: map[string]hcl.BlockOf{}, broken: map[*source.File]bool{}, meant: map[string]bool{},
	}
	if err := r.parse(chooseFiles(listed), files); err != nil {
		return nil, err
	}
	r.reportMiscased(listed, files)
	for _, doc := range r.Docs {
		r.gather(doc)
	}
	r.applyOverrides()
	r.putMainFirst()
	r.noteGaps()
	r.compile()
	details.Locked = readLocks(dir, listed, files)
	details.Installed = readInstalled(dir, files)
	r.finish()
	return r.Module, nil
}

// parse fills in Docs. It fails if there are none.
func (r *moduleReader) parse(paths []string, files load.Files) error {
	load.ParseAhead(files, paths, func(string) syntax.Format { return Parse })
	failure := source.ReadError(r.details.Dir, fs.ErrNotExist)
	for _, path := range paths {
		doc, err := files.Parse(path, Parse)
		if err != nil {
			failure = err
			r.lost = true
			r.report(load.Unreadable(filepath.Base(path), source.NewFile(path, "").Span(0, 0), err))
			continue
		}
		r.Docs = append(r.Docs, doc)
		if isBroken(doc) {
			r.broken[doc.File] = true
			r.lost = true
		}
	}
	if len(r.Docs) == 0 {
		return failure
	}
	return nil
}

func isBroken(doc *syntax.Document) bool {
	return slices.ContainsFunc(doc.Problems, func(p syntax.Problem) bool { return p.Kind != syntax.DuplicateKey })
}

func (r *moduleReader) reportMiscased(listed []string, files load.Files) {
	for _, path := range listed {
		if !IsModuleFile(path) || !isMiscased(path) {
			continue
		}
		if doc, err := files.Parse(path, Parse); err == nil {
			r.warnf(model.RuleStructure, doc.File.Span(0, 0),
				"Terraform does not read this file, as its extension has capitals; make it %q", extensionOf(path))
		}
	}
}

// putMainFirst chooses the file that takes the findings about the whole module.
func (r *moduleReader) putMainFirst() {
	at := max(0, slices.IndexFunc(r.Docs, func(doc *syntax.Document) bool {
		return filepath.Base(stem(doc.File.Path)) == "main"
	}))
	r.Doc = r.Docs[at]
	r.Docs = slices.Insert(slices.Delete(r.Docs, at, at+1), 0, r.Doc)
}

// compile makes the declarations of all that has been gathered.
func (r *moduleReader) compile() {
	r.readRequirements()
	for _, pair := range r.locals.All {
		declaration := model.Declaration{Name: pair.Name, Key: pair.Key, Node: pair.Value}
		r.Locals.Add(pair.Name, &model.Local{Declaration: declaration, Value: evaluate.Expression(pair.Value)})
	}
	r.Resources.Reserve(len(r.blocks.All))
	for _, block := range r.blocks.All {
		switch block.Type {
		case "variable":
			r.Parameters.Add(block.name, r.variable(block))
		case "output":
			r.Outputs.Add(block.name, r.output(block))
		case "check":
			r.checkBlock(block)
		case "action":
			r.use(block.Body)
		default:
			r.Resources.Add(block.name, r.resource(block))
		}
	}
	r.readRefactorings()
}

// finish resolves the names in expressions, and leaves a broken file with just its syntax error.
func (r *moduleReader) finish() {
	evaluate.Link(r.Module)
	r.referToMentions()
	r.checkUses()
	r.Findings = slices.DeleteFunc(r.Findings, func(d model.Diagnostic) bool { return r.broken[d.Span.File] })
	for _, doc := range r.Docs {
		r.Findings = append(r.Findings, textFindings(doc)...)
	}
}

// noteGaps tells the core which names may be declared though the module lacks them.
func (r *moduleReader) noteGaps() {
	lost, meant := r.lost, r.meant
	r.Incomplete = lost || len(meant) > 0
	if r.Incomplete {
		r.MayDeclare = func(name string) bool {
			return lost || slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return meant[part] })
		}
	}
}

func (r *moduleReader) report(d model.Diagnostic) { r.Findings = append(r.Findings, d) }

func (r *moduleReader) errorf(rule string, span source.Span, format string, args ...any) {
	r.report(model.Errorf(rule, span, format, args...))
}

func (r *moduleReader) warnf(rule string, span source.Span, format string, args ...any) {
	r.report(model.Errorf(rule, span, format, args...).As(model.Warning))
}
