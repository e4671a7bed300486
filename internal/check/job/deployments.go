package job

import (
	"cmp"
	"maps"
	"slices"

	"stack-lint/internal/platform"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// jobsFor returns a job for each way that a template is deployed: with the environments that the user gives, or else
// as a configuration states, or else as deployment tools describe it and with the environments that seem to belong to
// it. namedAsRoot means that the user named it as the root,
// so the given environments and parameters are certainly its own.
func (s *Selection) jobsFor(template string, namedAsRoot bool) []*Job {
	entry := s.Index.Lookup(template)
	configured := s.configured[template]
	stack := project.Stack{Template: template, Settings: s.snapshot().ConfigOf(template).Settings}
	environments, areGiven := s.givenEnvironments(template, entry, namedAsRoot)

	var jobs []*Job
	switch {
	case areGiven || s.options().Isolated:
		// A configured stack with the same environments keeps its parameters and its protection.
		sameEnvironments := func(other project.Stack) bool { return slices.Equal(other.Environments, environments) }
		if at := slices.IndexFunc(configured, sameEnvironments); at >= 0 {
			stack = configured[at]
		}
		stack.Environments = environments
		jobs = s.splitByDeployment(s.newJob(stack, entry, "environments as given", namedAsRoot))
	case len(configured) > 0:
		for _, stack := range configured {
			j := s.newJob(stack, entry, "stated in "+project.ConfigName, namedAsRoot)
			j.config = s.snapshot().ConfigOf(stack.Entry().File.Path)
			jobs = append(jobs, s.splitByDeployment(j)...)
		}
	case entry == nil || entry.Kind != sniff.Template:
		jobs = append(jobs, s.newJob(stack, entry, "not known as a template", namedAsRoot))
	default:
		jobs = s.inferredJobs(stack, entry, namedAsRoot)
	}
	return jobs
}

// givenEnvironments returns the environments that the options give to a template, whose entry may be nil.
func (s *Selection) givenEnvironments(template string, entry *project.Entry, namedAsRoot bool) (_ []string, ok bool) {
	options := s.options()
	if chosen, ok := options.EnvironmentsByTemplate[template]; ok {
		return chosen, true
	}
	if len(options.Environments) == 0 || !namedAsRoot && len(s.environmentsOfTemplates()) == 0 {
		return nil, false
	}
	if namedAsRoot || entry == nil || options.Isolated {
		return options.Environments, true
	}
	if s.Index.Fits(entry, options.Environments) && !s.namesOtherTemplates(options.Environments, template) {
		return options.Environments, true
	}
	return nil, false
}

// newJob returns the job for a stack, with the options' parameters laid over its own.
func (s *Selection) newJob(stack project.Stack, template *project.Entry, pairing string, namedAsRoot bool) *Job {
	j := &Job{
		Stack:     stack,
		Platform:  s.platformFor(stack, template),
		Pairing:   pairing,
		selection: s,
	}
	if j.Platform == nil {
		j.Platform = workspace.PlatformOrDefault("")
		j.platformIsDefault = true
	}
	j.giveParameters(func(name string) bool { return namedAsRoot || template != nil && s.Index.Declares(template, name) })
	return j
}

// giveParameters lays those of the options' parameters that are meant for the job over its own.
func (j *Job) giveParameters(isMeant func(name string) bool) {
	j.givenParameters = map[string]string{}
	j.Parameters = maps.Collect(maps.All(j.Parameters))
	j.ParameterValues = maps.Clone(j.ParameterValues)
	for name, value := range j.selection.options().Parameters {
		if isMeant(name) {
			j.Parameters[name] = value
			j.givenParameters[name] = value
			delete(j.ParameterValues, name)
		}
	}
}

// platformFor returns the platform of a stack. The entry is nil if the root is not known as a template,
// and then the result is nil if nothing tells.
func (s *Selection) platformFor(stated project.Stack, template *project.Entry) *stack.Platform {
	name := cmp.Or(s.options().Platform, stated.Platform)
	if template == nil {
		return cmp.Or(platform.Named(name), s.guessPlatform(stated))
	}
	chosen := platform.Named(name)
	// If several platforms read the template's language, its environments may tell which is meant.
	for _, path := range stated.Environments {
		environment := s.Index.Lookup(path)
		if chosen == nil && template.Shared && environment != nil && environment.Kind == sniff.Environment {
			chosen = environment.Platform
		}
	}
	if chosen == nil {
		return s.Index.PlatformOf(template)
	}
	return s.Index.Choose(chosen, template)
}
