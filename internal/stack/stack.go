// Package stack analyses one stack: it evaluates it (package eval), checks it (rules), and compares it with its old
// version (plan). Run is the entry point.
//
// The package does no discovery and applies no user's settings. It is handed a Platform and two versions of the files,
// and its result depends only on those and on the files in Result.Reads, which is what lets callers cache it.
package stack

import (
	"cmp"
	"path/filepath"
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/stack/rules"
	"stack-lint/schema"
)

// Request describes a stack to analyse.
type Request struct {
	Platform *Platform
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
	// Stated means that the deployment is known, so that a parameter which is given no value has its default.
	// Otherwise, and unless an environment sets parameters, such a parameter may have any value.
	Stated bool
	// Suppressed reports whether the user has turned an error off, so that it does not reject the update. It may be nil.
	Suppressed func(d *model.Diagnostic) bool
	// Unedited asks for a plan even if no file differs: some things happen on every update.
	Unedited bool
	// Labelled asks that messages call the resources of a generated template what its author does. The addresses within
	// Result.Stack are then those labels too.
	Labelled bool
	// Forced gives what happens to a resource whatever the files say. It may be nil.
	Forced plan.Forced
	// Ticket bounds the memory of analyses that run side by side. It may be nil, and has no effect on the result.
	Ticket *limits.Ticket
	// KeptOld makes a series of analyses quicker. It may be nil.
	KeptOld *KeptOld
	// Unshared is as in eval.Input, and has no effect on the result within the limits.
	Unshared bool

	// semantics take the place of the platform's, if they are set.
	semantics eval.Semantics
}

// Version is one version of a stack's files and values.
type Version struct {
	Files        source.FS
	Template     string
	Environments []string
	// Deployment chooses among the stacks that the environments describe. It is nil if they describe none.
	Deployment *string
	Parameters map[string]string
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
	// Exports is nil unless the update takes away or changes what other stacks could import.
	Exports *Exports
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
	p, types := r.Platform, r.Types
	if types == nil {
		types = p.Catalog()
	}
	semantics := r.semantics
	if semantics == nil {
		semantics = p.Semantics
	}
	return eval.Input{
		Title: p.Title, Semantics: semantics,
		Files: r.Loader(v), Types: r.Cache.Provider(p.Name, types, p.Provider),
		Template: v.Template, Environments: v.Environments, Parameters: v.Parameters, Written: v.Written,
		Masked: v.Masked, MaskedDefaults: v.MaskedDefaults,
		Ticket: r.Ticket, Unshared: r.Unshared,
	}
}

// Loader returns a new loader of one of the request's versions, which reads the environments for its deployment.
func (r *Request) Loader(v *Version) *load.Loader {
	files := load.New(r.Cache, v.Files, r.Platform.Reader)
	if v.Deployment != nil {
		for _, path := range v.Environments {
			files.Choose(path, *v.Deployment)
		}
	}
	return files
}

func (r *Request) release() rules.Release {
	if r.Platform.Releases == nil {
		return rules.Release{}
	}
	return rules.Release{Number: r.Release, Name: r.Platform.Releases.Name}
}

// Run analyses a stack. Whatever is wrong with the files becomes a finding.
func Run(r Request) *Result {
	r.Cache = cmp.Or(r.Cache, load.NewCache())
	labels := r.label()
	in := r.input(&r.New)
	result := &Result{Evaluated: map[string]bool{}}
	defer func() { result.Reads = in.Files.Reads() }()

	var update *update
	if r.Old != nil {
		update = newUpdate(&r)
		in.Previous = update.oldStack
	}
	stack, err := eval.New(in)
	if err != nil {
		result.Diagnostics = []model.Diagnostic{unreadable(r.New.Template, err)}
		if update != nil {
			result.Plan = &plan.Result{Rejected: true}
		}
		return result
	}
	if update != nil {
		update.checkOldAhead(stack)
		defer update.oldCheck.wait()
	}
	findings, modules := rules.Check(stack, r.release())
	result.Stack = stack
	result.Diagnostics = Merge(append(findings, r.Platform.checkEncodings(modules)...))
	for _, module := range modules {
		for _, doc := range module.Docs {
			result.Evaluated[doc.File.Path] = true
		}
	}
	if update != nil {
		update.addPlan(result)
	}
	result.Secrets = slices.Concat(result.Secrets, stack.Secrets, unusedSecrets(stack))
	result.restoreAddresses(labels)
	if update != nil {
		update.keepOld()
	}
	return result
}

// unusedSecrets returns the places of the values in a deployment that reach no parameter, and may be meant for a secret
// one. Evaluation does not come by them, and they may share a line with a value that has a finding.
func unusedSecrets(s *eval.Stack) (spans []source.Span) {
	for _, file := range s.EnvironmentFiles {
		if file.Chosen == nil {
			continue
		}
		for _, field := range slices.Concat(file.Chosen.Parameters, file.Chosen.Overridden) {
			if p := s.Template.Parameters.Get(field.Name); p == nil || p.Type == nil || p.Secret() {
				spans = append(spans, field.Value.Span)
			}
		}
	}
	return spans
}

func unreadable(path string, err error) model.Diagnostic {
	return load.Unreadable(filepath.Base(path), source.NewFile(path, "").Line(1), err)
}

// CheckEnvironment checks an environment file on its own, among the files of a request's new version.
func CheckEnvironment(r Request, path string) *Result {
	r.Cache = cmp.Or(r.Cache, load.NewCache())
	in := r.input(&r.New)
	result := &Result{}
	if file, err := in.Files.Environment(path); err != nil {
		result.Diagnostics = []model.Diagnostic{unreadable(path, err)}
	} else {
		result.Diagnostics = Merge(rules.CheckEnvironment(in, file))
		for _, deployment := range file.Deployments {
			result.Diagnostics = Merge(append(result.Diagnostics, deployment.Findings...))
		}
	}
	result.Reads = in.Files.Reads()
	return result
}
