package job

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/memo"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// A Job is one analysis: of a stack or, if Template is empty, of one environment on its own.
// Those in Selection.Jobs have been run, and must not be changed.
type Job struct {
	project.Stack
	// Platform is the one that was settled on. Stack.Platform is only the name that a configuration gives, if any.
	Platform *stack.Platform
	// Pairing tells the user how the environments were chosen.
	Pairing string
	// Inferred means that nobody stated the environments, so they are a guess.
	Inferred bool
	// Doubtful means that the template may never be deployed with the inferred environments.
	Doubtful bool
	// PairedByAlias are the environments that were inferred only because they define a type that the template uses.
	PairedByAlias []string

	// These are set when the job is run.
	Old     *workspace.OldVersion
	Request stack.Request
	*Result
	// Unexamined are the stack's files whose edits cannot be planned. Selection.FindUnexamined sets it.
	Unexamined []model.Unexamined

	selection *Selection
	// firstFile is one of the files of Template, if that is a folder.
	firstFile string
	// namesForOthers are those that the inferred environments of a module set for other modules.
	namesForOthers []string
	// pairedByName is the inferred environment that bears the template's name, if there is one.
	pairedByName string
	// givenParameters are those that the options give, which apply to both versions.
	givenParameters map[string]string
	// config is the configuration that states the stack, if one does.
	config *project.Config
	// configEdit is where that now deploys the stack differently, if it does.
	configEdit source.Span
	// described is the stack as a deployment tool's file describes it, if one does, and former is its old version.
	described, former *workspace.DescribedStack
	// found means that this file was found and not stated, so that it also says which template is deployed.
	found bool
	// isFragment marks a template that is only a part of one, and otherFragments are the paths of the rest.
	isFragment     bool
	otherFragments []string
	// platformIsDefault means that nothing told which platform the template is for.
	platformIsDefault bool
	// lostEnvironments were inferred for the old version of the template, and have been deleted.
	lostEnvironments []string
	// directives keeps the comments of the files in which an error was met.
	directives memo.Table[*source.File, []*project.Directive]
	// schemaFaults are the findings about the project's schema files.
	schemaFaults []model.Diagnostic
	// exportFindings are about the exports that other templates import, which no analysis of one stack can know.
	exportFindings []model.Diagnostic
	// hasStandIns is set if the old version has files that the base lacks under those names.
	hasStandIns bool
}

// A Result is what is kept of an analysis. The Cache shares it between snapshots, so it must not be changed.
// stack.Result describes the fields.
type Result struct {
	Diagnostics []model.Diagnostic
	Plan        *plan.Result
	Reads       map[string]*source.File
	Evaluated   map[string]bool
	Secrets     []source.Span
	// HiddenParameters are the secret ones of a root module. A value for one is secret even where another overrides it.
	HiddenParameters []string

	exports *stack.Exports
	// declared holds the root's parameters. It is nil if they could not all be read.
	declared map[string]bool
}

func (j *Job) project() *workspace.Project { return j.selection.Project }

// mainFile is the file that the job is about.
func (j *Job) mainFile() string {
	if j.Template == "" {
		return j.Environments[0]
	}
	return cmp.Or(j.firstFile, j.Template)
}

// run sets the job's Result, from the cache if that has one which still holds.
func (j *Job) run(ctx context.Context, cache *Cache) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := j.prepare(); err != nil {
		return err
	}
	j.applyOldParameters()
	j.excuseAbsentFiles()
	j.Result = j.withoutFragmentDoubts(cache.resultOf(j))
	return nil
}

// prepare makes the job's request.
func (j *Job) prepare() error {
	snapshot := j.project().Snapshot
	j.findFragment()
	j.Request = stack.Request{
		Platform:   j.Platform,
		Cache:      snapshot.Workspace.Parses,
		Release:    j.Release,
		Inferred:   j.Inferred,
		Stated:     j.Entry().Valid() || snapshot.Base.Deployed != nil,
		Unedited:   j.selection.Purpose == ForPlan,
		Suppressed: j.Suppresses,
		New: stack.Version{
			Files:        j.project().Files,
			Template:     j.Template,
			Environments: j.Environments,
			Deployment:   j.deploymentName(),
			Parameters:   j.Parameters,
			Written:      j.ParameterValues,
		},
	}
	j.Request.Types, j.schemaFaults = snapshot.CustomTypes(j.Platform, filepath.Dir(j.mainFile()))
	old, err := j.project().OldVersion(j.Base)
	if err != nil {
		return err
	}
	j.Old = old
	switch {
	case j.Template == "":
		// An environment on its own has nothing to plan.
	case snapshot.Base.Deployed != nil && j.isModule():
		const format = "%s is a %s module, and cannot be compared with %s"
		return fmt.Errorf(format, j.selection.relative(j.Template), j.Platform.Title, old.Name)
	case snapshot.Base.Deployed != nil:
		return snapshot.Base.Deployed.Supply(&j.Request)
	case old.Files != nil:
		j.Request.Old = j.oldStack()
		j.lostEnvironments = j.findLostEnvironments()
		if j.selection.InsistsOn(j.Template) {
			return old.CheckCovers(j.mainFile(), j.Environments)
		}
	}
	return nil
}

// analyse runs the job's request. keptOld may be nil.
func (j *Job) analyse(keptOld *stack.KeptOld) (result *Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = j.resultOfPanic(cause)
		}
	}()
	j.Request.Ticket = j.selection.gate.Enter()
	defer j.Request.Ticket.Leave()
	var full *stack.Result
	if j.Template == "" {
		full = stack.CheckEnvironment(j.Request, j.mainFile())
	} else {
		request := j.Request
		request.Labelled = true
		request.KeptOld = keptOld
		full = stack.Run(request)
	}
	result = &Result{
		Diagnostics: full.Diagnostics,
		Plan:        full.Plan,
		Reads:       full.Reads,
		Evaluated:   full.Evaluated,
		Secrets:     full.Secrets,
		exports:     full.Exports,
	}
	if j.isModule() && full.Stack != nil {
		for _, p := range full.Stack.Template.Parameters.All {
			if p.Hidden {
				result.HiddenParameters = append(result.HiddenParameters, p.Name)
			}
		}
	}
	if root := full.Stack; root != nil && root.Template.Language != nil && !root.Template.Incomplete {
		result.declared = map[string]bool{}
		for name := range root.Template.Parameters.Names() {
			result.declared[name] = true
		}
	}
	return result
}

// resultOfPanic turns a panic into a finding, so that the other stacks are still checked.
func (j *Job) resultOfPanic(cause any) *Result {
	path := j.mainFile()
	file, _ := j.project().Files.Read(path)
	start := cmp.Or(file, source.NewFile(path, "")).Span(0, 0)
	const format = "this file could not be checked, through a fault in stack-lint: %v"
	result := &Result{
		Diagnostics: []model.Diagnostic{model.Errorf(model.RuleInternal, start, format, cause)},
		Reads:       map[string]*source.File{path: file},
	}
	if j.Request.Old != nil {
		result.Plan = &plan.Result{Rejected: true}
	}
	return result
}

// LacksParameter reports whether the job's template certainly has no parameter of some name.
func (j *Job) LacksParameter(name string) bool {
	return j.Template == "" || j.declared != nil && !j.declared[name]
}

// ParsedAll reports whether every file of the job could be parsed, so that no finding is held back.
func (j *Job) ParsedAll() bool {
	blocking := []string{model.RuleSyntax, model.RuleInputLimit, model.RuleVersion, model.RuleInternal}
	return !slices.ContainsFunc(j.Diagnostics, func(d model.Diagnostic) bool { return slices.Contains(blocking, d.Rule) })
}

// Findings returns a new list of the result's findings, and of those about the job's settings and schema files.
func (j *Job) Findings() []model.Diagnostic {
	found := slices.Concat(j.Diagnostics, j.schemaFaults, j.exportFindings, j.filterWarnings())
	found = slices.DeleteFunc(found, func(d model.Diagnostic) bool { return j.isNotOurs(&d) })
	for i := range found {
		j.moveToConfigEdit(&found[i])
		j.nameAllVersionKeys(&found[i])
	}
	for name, at := range j.ParameterKeys {
		if j.LacksParameter(name) {
			template := filepath.Base(j.Template)
			d := model.Errorf(model.RuleUndefinedParameter, at, "%s has no parameter %s", template, model.Quote(name))
			found = append(found, d.Suggest(name, maps.Keys(j.declared)))
		}
	}
	return found
}

// paths returns the files that the job read or looked for, with the root and the environments of its old version.
func (j *Job) paths() []string {
	paths := slices.Collect(maps.Keys(j.Reads))
	if j.Request.Old != nil && j.Old.Files != nil {
		paths = append(paths, j.Request.Old.Environments...)
		if j.isModule() {
			paths = append(paths, source.ListingPath(j.Request.Old.Template))
		} else {
			paths = append(paths, j.Request.Old.Template)
		}
		paths = append(paths, j.lostEnvironments...)
		if j.former != nil {
			paths = slices.AppendSeq(paths, maps.Keys(j.former.File.Reads))
		}
	}
	return paths
}

// edited reports whether the job's files, or the configuration, differ from the base. Without one, all is new.
func (j *Job) edited() bool {
	if j.Old.Files == nil || len(j.selection.options().OldParameters) > 0 {
		return true
	}
	if len(j.filterWarnings()) > 0 {
		return true
	}
	p := j.project()
	paths := append(j.paths(), p.Snapshot.SchemaFiles(filepath.Dir(j.mainFile()))...)
	if config := p.Snapshot.ConfigOf(j.mainFile()); config.File != nil && source.Within(p.Root, config.File.Path) {
		paths = append(paths, config.File.Path)
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		now, _ := source.ReadInput(p.Files, path)
		then, _ := source.ReadInput(j.Old.Files, path)
		return !source.Same(now, then)
	})
}
