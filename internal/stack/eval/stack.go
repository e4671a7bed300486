// Package eval resolves a template with its environment into a Stack: parameters, conditions, aliases, nested
// templates and groups.
//
// New returns the top stack with its resources listed. Everything else is evaluated on first use and remembered.
// Asking a Resource for its Properties, say, evaluates the parameters, conditions and other resources that they
// read, and adds the faults that it meets to Run.Findings. So a Stack is for one goroutine, and its findings
// cover only what has been asked of it.
//
// What must stay true: what the files do not decide is Unknown, never a guess. A faulty expression is Failed, which
// draws no further finding. The work is bounded (see budget). All that differs by platform is asked of Semantics.
package eval

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Input is one version of a stack.
type Input struct {
	// Title names the platform in messages.
	Title     string
	Semantics Semantics
	Files     *load.Loader
	// Types has the platform's own rules applied.
	Types        schema.Provider
	Template     string
	Environments []string
	// Parameters win over the environments. Masked ones have a value that is not known.
	Parameters map[string]string
	Masked     []string
	// Written says where the values of Parameters are written, for those that come from a file.
	Written map[string]source.Span
	// MaskedDefaults have a value that is not known wherever they are not given one.
	MaskedDefaults []string
	// Previous returns the old version, for what an update remembers of it. It may be nil, or return nil.
	Previous func() *Stack
	// Ticket is told of the work, and may hold it up until other stacks have freed their memory. It may be nil.
	Ticket *limits.Ticket
	// Unshared has each member of a group worked out on its own. Tests compare that with the usual way.
	Unshared bool
}

// Run is what the stacks of one tree share.
type Run struct {
	Input
	// OnUnknownAsked, if set, is told when a provider asks for a property whose value is not wholly known.
	OnUnknownAsked func(r *Resource, path []string, v *value.Value)
	// EnvironmentFiles are those of Input.Environments that could be read.
	EnvironmentFiles []*model.EnvironmentFile
	// Findings and Uses are those of evaluation so far.
	Findings []model.Diagnostic
	Uses     []Use
	// Secrets are the places where values of hidden parameters are written.
	Secrets []source.Span
	// Release is the platform's major version that the stack is validated for, or 0 for any.
	Release int

	// Details is for the platform to keep what it works out during this evaluation.
	Details any

	byAddress     map[string]*Resource
	templateTypes map[*model.Module]*schema.Type
	budget
	// pairing is set on first use, and only under a Pairer.
	pairing *pairing
	// earlyPlans counts the calls of a Replacer that are under way, each in the midst of an evaluation.
	earlyPlans int
	// referenceReads counts the reads of ids and attributes so far.
	referenceReads int
	// hasPatterns is set once a group has one, and sharesReads once a value of a member has been made from that of
	// its pattern.
	hasPatterns, sharesReads bool
}

// A Stack is a template with values for its parameters, or the members of a group. Stacks form a tree: a resource
// may hold a stack (Resource.Child), whose Owner it is. A template that is nested twice gives two stacks, which
// share one Module and never change it.
type Stack struct {
	*Run
	// Template is nil for a group. Its Language is nil if it could not be read.
	Template    *model.Module
	Environment model.Environment
	// Owner is the resource that holds the stack, or nil.
	Owner     *Resource
	Depth     int
	Resources model.Table[*Resource]
	// Complete is false if there may be other resources than those listed.
	Complete bool
	// Reach says whether conditions let the stack exist.
	Reach model.Reach

	given      map[string]value.Field
	parameters map[string]*value.Value
	conditions map[string]*condition
	outputs    map[string]*value.Value
	locals     map[*model.Local]*shared
	expansions map[*model.Resource]*expansion
	// expanded is set once Resources has the instances of all the definitions that repeat.
	expanded bool
	// patterns are those of a group, by name, and index is that of the pattern which the stack is inside.
	patterns map[string]*Resource
	index    *value.Index
}

// New merges the environments and returns the top stack, with its resources listed but not yet evaluated.
// It fails only if the template's file cannot be read. Any other problem becomes a finding.
func New(in Input) (*Stack, error) {
	template, err := in.Files.Template(in.Template)
	if err != nil {
		return nil, err
	}
	run := &Run{
		Input:     in,
		byAddress: make(map[string]*Resource, len(template.Resources.All)), templateTypes: map[*model.Module]*schema.Type{},
	}
	report := func(d model.Diagnostic) { run.Findings = append(run.Findings, d) }
	for _, path := range in.Environments {
		if file, err := in.Files.Environment(path); err != nil {
			report(load.Unreadable(filepath.Base(path), template.Doc.File.Line(1), err))
		} else {
			run.EnvironmentFiles = append(run.EnvironmentFiles, file)
		}
	}
	s := run.newStack(template, run.Semantics.Environment(run, template, report), nil)
	s.given = map[string]value.Field{}
	for _, field := range s.Environment.Parameters() {
		s.given[field.Name] = field
	}
	for _, name := range slices.Sorted(maps.Keys(in.Parameters)) {
		if p := template.Parameters.Get(name); p != nil {
			at := cmp.Or(in.Written[name], p.Key)
			s.given[name] = value.Field{Name: name, Value: value.NewString(in.Parameters[name]).At(at)}
		}
	}
	s.declare()
	s.expandAll()
	return s, nil
}

func (run *Run) newStack(template *model.Module, environment model.Environment, owner *Resource) *Stack {
	s := &Stack{Run: run, Template: template, Environment: environment, Owner: owner}
	if owner != nil {
		s.Depth = owner.Stack.Depth + 1
		s.Reach = owner.Reach()
		s.index = owner.index
	}
	if template != nil && owner != nil {
		s.declare()
	}
	return s
}

// declare adds the template's resources, once the parameters can be read.
func (s *Stack) declare() {
	if s.Template.Unrolls {
		s.Template = s.Template.Unroll(s.frame().eval)
	}
	s.Complete = s.Template.Language != nil && !s.Template.Incomplete
	// A search for other parameter values declares a stack many times over, so this allocates once.
	resources := make([]Resource, len(s.Template.Resources.All))
	s.Resources.Reserve(len(resources))
	for i, definition := range s.Template.Resources.All {
		if definition.Repeat != nil {
			continue
		}
		resources[i] = Resource{Name: definition.Name, Span: definition.Key, Definition: definition, TypeName: definition.Type}
		s.add(&resources[i])
	}
}

// add gives a resource its address and lists it, and reports whether the limits allow that.
func (s *Stack) add(r *Resource) bool {
	if len(s.byAddress) >= limits.Resources {
		s.Complete = false
		s.stop(cmp.Or(s.Owner, r).Span, "the stack expands to more than %d resources", limits.Resources)
		return false
	}
	step := model.Step{Name: r.Name}
	if r.Member != nil {
		step = model.Step{Key: s.memberKey(r)}
	}
	if r.Instance != nil {
		step = model.Step{Name: r.Definition.Name, Key: r.Instance.Key}
	}
	r.Stack = s
	r.index = s.index
	r.Path = append(slices.Clip(s.Path()), step)
	r.Address = s.Semantics.Spell(r.Path)
	s.Resources.Add(r.Name, r)
	s.byAddress[r.Address] = r
	return true
}

// Path is the address of the stack's owner. It is empty for the top stack.
func (s *Stack) Path() model.Address {
	if s.Owner == nil {
		return nil
	}
	return s.Owner.Path
}

// rewritten reports whether a macro may change anything in the stack's template, so that no fault in it is certain.
func (s *Stack) rewritten() bool {
	return s.Template != nil && s.Template.Transform == model.RewritesAll
}

// At returns the resource with an address, if it has been evaluated or a value refers to it.
func (run *Run) At(address string) *Resource {
	if r := run.byAddress[address]; r != nil || !run.sharesReads {
		return r
	}
	return run.open(address)
}

// brokenEnvironment reports whether an environment could not be read in full, so that values and aliases may be missing.
func (run *Run) brokenEnvironment() bool {
	return len(run.EnvironmentFiles) < len(run.Environments) ||
		slices.ContainsFunc(run.EnvironmentFiles, func(file *model.EnvironmentFile) bool { return file.Broken })
}

// memo computes an entry once. While it is being computed the entry is circular, so a value that depends on
// itself does not recurse for ever. A rule reports the cycle.
func memo(values *map[string]*value.Value, name string, compute func() *value.Value) *value.Value {
	if v := (*values)[name]; v != nil {
		return v
	}
	if *values == nil {
		*values = map[string]*value.Value{}
	}
	(*values)[name] = circular
	v := compute()
	(*values)[name] = v
	return v
}

// circular is the Failed value of something that is still being computed. It is recognised by its address.
var circular = value.Of(value.Failed)

// Relative writes a path as seen from the top template, so that it is the same wherever the project lies.
func (run *Run) Relative(path string) string {
	if relative, err := filepath.Rel(filepath.Dir(run.Template), path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}
