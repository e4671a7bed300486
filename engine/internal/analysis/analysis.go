// Package analysis runs the core on one stack: it evaluates it, checks it, and compares it with its old version.
package analysis

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/engine/internal/aws"
	"stack-lint/engine/internal/eval"
	"stack-lint/engine/internal/heat"
	"stack-lint/engine/internal/load"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/plan"
	"stack-lint/engine/internal/rules"
	"stack-lint/engine/internal/source"
	"stack-lint/schema"
)

// Platforms lists the platforms. A new one is a package and an entry here.
func Platforms() []*model.Platform { return []*model.Platform{heat.Platform(), aws.Platform()} }

// Platform returns the platform with a name, or nil.
func Platform(name string) *model.Platform {
	for _, platform := range Platforms() {
		if platform.Name == name {
			return platform
		}
	}
	return nil
}

// Request describes a stack to analyse.
type Request struct {
	Platform *model.Platform
	// Types are the resource types without the platform's own rules. Nil means its catalogue.
	Types schema.Provider
	Cache *load.Cache
	// Release is the platform's major version that the stack is for, or 0.
	Release int

	New Version
	// Old is nil to validate only.
	Old *Version
	// Inferred means that the environments were guessed, so that what one of them could mend does not reject the update.
	Inferred bool
	// Unedited asks for a plan even if no file differs: some things happen on every update.
	Unedited bool
	// Forced gives what happens to a resource whatever the files say. It may be nil.
	Forced func(address string, t *schema.Type) *schema.Impact
}

// Version is one version of a stack's files and values.
type Version struct {
	Files        source.FS
	Template     string
	Environments []string
	Parameters   map[string]string
	// Written says where the values of Parameters are written, for those that come from a file.
	Written map[string]source.Span
	// Masked lists the parameters that have a value that is not known, and MaskedDefaults
	// those that have one as their default at any depth.
	Masked, MaskedDefaults []string
}

// Result is the outcome of an analysis.
type Result struct {
	Diagnostics []model.Diagnostic
	// Plan is nil if there is no old version to ask for.
	Plan *plan.Result
	// Stack is nil if the template's file cannot be read.
	Stack *eval.Stack
	// Reads holds every file of the new version that was asked for, with nil for one that could not be read.
	Reads map[string]*source.File
	// Evaluated holds the paths of the templates that were checked as a stack.
	Evaluated map[string]bool
	// Secrets are places, in either version, whose text no output may show.
	Secrets []source.Span
}

func (r *Request) input(v *Version) eval.Input {
	return eval.Input{
		Files: load.New(r.Cache, v.Files, r.Platform), Types: r.Cache.Provider(r.Platform, r.Types),
		Template: v.Template, Environments: v.Environments, Parameters: v.Parameters, Written: v.Written,
		Masked: v.Masked, MaskedDefaults: v.MaskedDefaults,
	}
}

// Run analyses a stack.
func Run(r Request) *Result {
	if r.Cache == nil {
		r.Cache = load.NewCache()
	}
	in, result := r.input(&r.New), &Result{Evaluated: map[string]bool{}}
	defer func() { result.Reads = in.Files.Reads() }()

	old := &base{Request: &r}
	if r.Old != nil {
		old.input = r.input(r.Old)
		in.Previous = old.stack
	}
	stack, err := eval.New(in)
	if err != nil {
		result.Diagnostics = []model.Diagnostic{unreadable(r.New.Template, err)}
		if r.Old != nil {
			result.Plan = &plan.Result{Rejected: true}
		}
		return result
	}
	findings, templates := rules.Check(stack, r.Release)
	result.Stack, result.Diagnostics = stack, Merge(findings)
	for _, template := range templates {
		result.Evaluated[template.Doc.File.Path] = true
	}
	if r.Old != nil {
		old.compare(result)
	}
	result.Secrets = append(result.Secrets, stack.Secrets...)
	return result
}

func unreadable(path string, err error) model.Diagnostic {
	return load.Unreadable(filepath.Base(path), source.NewFile(path, "").Line(1), err)
}

// CheckEnvironment checks an environment file on its own, with the platform, types and cache of a request and the files of its new version.
func CheckEnvironment(r Request, path string) *Result {
	if r.Cache == nil {
		r.Cache = load.NewCache()
	}
	files, result := load.New(r.Cache, r.New.Files, r.Platform), &Result{}
	if file, err := files.Environment(path); err != nil {
		result.Diagnostics = []model.Diagnostic{unreadable(path, err)}
	} else {
		result.Diagnostics = Merge(rules.CheckEnvironment(files, r.Cache.Provider(r.Platform, r.Types), file))
	}
	result.Reads = files.Reads()
	return result
}

// base is the old version, which is only read if something needs it.
type base struct {
	*Request
	input eval.Input

	evaluated *eval.Stack
	err       error
}

// stack returns the old version, or nil if its template cannot be read.
func (b *base) stack() *eval.Stack {
	if b.evaluated == nil && b.err == nil {
		// An environment that is new was no part of the old version.
		b.input.Environments = slices.DeleteFunc(slices.Clone(b.input.Environments), func(path string) bool {
			_, err := b.input.Files.Read(path)
			return errors.Is(err, fs.ErrNotExist)
		})
		b.evaluated, b.err = eval.New(b.input)
	}
	return b.evaluated
}

// unedited reports whether the old version would read the very same texts as the new one did.
func (b *base) unedited(reads map[string]*source.File) bool {
	before, after := b.Old, &b.New
	if before.Template != after.Template || !slices.Equal(before.Environments, after.Environments) ||
		!maps.Equal(before.Parameters, after.Parameters) || !slices.Equal(before.Masked, after.Masked) {
		return false
	}
	for path, file := range reads {
		if old, _ := b.input.Files.Read(path); (old == nil) != (file == nil) || old != nil && old.Text != file.Text {
			return false
		}
	}
	return true
}

func (b *base) blocks(d model.Diagnostic) bool {
	return d.Severity == model.Error && (!d.NeedsEnvironment || !b.Inferred)
}

func (b *base) compare(result *Result) {
	stack := result.Stack
	result.Plan = &plan.Result{Rejected: slices.ContainsFunc(result.Diagnostics, b.blocks)}
	if stack.Template.Language == nil || !b.Unedited && b.Forced == nil && b.unedited(stack.Files.Reads()) {
		return
	}
	old, at := b.stack(), stack.Template.Version
	if !at.Valid() {
		at = stack.Template.Doc.File.Line(1)
	}
	var findings []model.Diagnostic
	switch {
	case errors.Is(b.err, fs.ErrNotExist):
		result.Plan.Base = plan.Absent
	case b.err != nil || old.Template.Language == nil:
		cause := "it is not a template"
		if b.err != nil {
			cause = source.Cause(b.err).Error()
		} else if old.Template.Doc.Root == nil {
			cause = "it has a syntax error"
		}
		result.Plan.Base = plan.Broken
		d := model.Errorf(model.RuleBrokenBase, at, "the old version cannot be read, as %s, so no replacement can be ruled out; compare with the version that is deployed", cause)
		result.Diagnostics = Merge(append(result.Diagnostics, d.As(model.Warning)))
		return
	default:
		if d, broken := b.brokenness(result.Diagnostics, at); broken {
			result.Plan.Base, findings = plan.Broken, append(findings, d)
		}
	}
	planned, warnings := plan.Compare(stack, b.Forced)
	result.Plan.Changes, result.Plan.Rejected = planned.Changes, result.Plan.Rejected || planned.Rejected
	result.Diagnostics = Merge(slices.Concat(result.Diagnostics, findings, warnings))
	if old != nil {
		result.Secrets = old.Secrets
	}
}

// brokenness says so if the old version has errors that the new one has mended: it cannot be what is deployed.
func (b *base) brokenness(current []model.Diagnostic, at source.Span) (model.Diagnostic, bool) {
	findings, _ := rules.Check(b.stack(), 0)
	still := map[string]bool{}
	for _, d := range current {
		still[d.Rule+d.Message] = true
	}
	mended := slices.DeleteFunc(Merge(findings), func(d model.Diagnostic) bool { return !b.blocks(d) || still[d.Rule+d.Message] })
	if len(mended) == 0 {
		return model.Diagnostic{}, false
	}
	first := mended[0]
	d := model.Errorf(model.RuleBrokenBase, at, "the old version has an error (%s in %s, line %d), so it may not be what is deployed, and the plan may miss changes",
		first.Rule, filepath.Base(first.Span.File.Path), first.Span.File.LineOf(int(first.Span.Start))).As(model.Info)
	if slices.ContainsFunc(mended, func(d model.Diagnostic) bool { return d.Rule == model.RuleSyntax || d.Rule == model.RuleMissingFile }) {
		d.Severity = model.Warning
	}
	return d, true
}
