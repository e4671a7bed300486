package report

import (
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/check/job"
	"stack-lint/internal/memo"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// comments holds the "# stack-lint:" directives of the files in one report, and what each has done.
type comments struct {
	byFile map[*source.File][]*project.Directive
	// blockEnds holds what project.BlockEnds gave for each file.
	blockEnds memo.Table[*source.File, func(first int) int]
	// used holds the rules for which a directive has had an effect.
	used map[*project.Directive][]string
}

func newComments() *comments {
	return &comments{byFile: map[*source.File][]*project.Directive{}, used: map[*project.Directive][]string{}}
}

// in returns the directives of a file, which may be nil.
func (c *comments) in(file *source.File) []*project.Directive {
	directives, known := c.byFile[file]
	if !known && file != nil {
		directives = project.Directives(file)
		c.byFile[file] = directives
	}
	return directives
}

// blockEnd returns the last line of the block that a line opens.
func (c *comments) blockEnd(file *source.File, first int) int {
	return c.blockEnds.GetOrCompute(file, func() func(int) int { return project.BlockEnds(file) })(first)
}

func (c *comments) markUsed(directive *project.Directive, rule string) {
	c.used[directive] = append(c.used[directive], rule)
}

// directives returns those of the new version of a template, an environment or a configuration.
func (b *builder) directives(path string) []*project.Directive {
	if filepath.Base(path) == project.ConfigName {
		return b.comments.in(b.snapshot.ConfigOf(path).File)
	}
	if !b.checked[path] {
		return nil
	}
	return b.comments.in(b.newFiles[path])
}

// dropIgnored drops the findings that an ignore directive covers, and marks it as used. A loss cannot be ignored.
func (b *builder) dropIgnored(found []model.Diagnostic) []model.Diagnostic {
	return slices.DeleteFunc(found, func(d model.Diagnostic) bool {
		ignored := false
		for _, c := range b.directives(d.Span.File.Path) {
			if !isLossRule(d.Rule) && c.Ignores(&d) {
				b.comments.markUsed(c, d.Rule)
				ignored = true
			}
		}
		return ignored
	})
}

// commentFaults reports the directives that are malformed or do nothing.
func (b *builder) commentFaults() []model.Diagnostic {
	var faults []model.Diagnostic
	for _, path := range slices.Sorted(maps.Keys(b.checked)) {
		for _, c := range b.directives(path) {
			switch c.Verb {
			case project.AllowReplacement:
				faults = append(faults, b.acceptanceFaults(c)...)
			case project.Ignore, project.IgnoreFile:
				faults = append(faults, b.ignoreFaults(c)...)
			default:
				verbs := model.Join([]string{project.Ignore, project.IgnoreFile, project.AllowReplacement}, "or")
				faults = append(faults, commentFault(c.Span, `this comment does nothing: "stack-lint:" takes %s`, verbs))
			}
		}
	}
	return faults
}

func commentFault(at source.Span, format string, args ...any) model.Diagnostic {
	return model.Errorf(model.RuleSuppression, at, format, args...).As(model.Warning)
}

func (b *builder) acceptanceFaults(c *project.Directive) []model.Diagnostic {
	if c.Text == "" {
		return []model.Diagnostic{commentFault(c.Span, "allow-replacement needs a reason after it")}
	}
	couldApply := func(j *job.Job) bool { return b.isNewAcceptance(j, c) && j.Plan != nil && !j.Plan.Rejected }
	if len(b.comments.used[c]) == 0 && b.allReaders(c.Span.File.Path, couldApply) {
		const text = "this change loses nothing here; put the comment on the edited line or on the resource, or remove it"
		return []model.Diagnostic{commentFault(c.Span, text)}
	}
	return nil
}

func (b *builder) ignoreFaults(c *project.Directive) []model.Diagnostic {
	if len(c.Rules()) == 0 {
		return []model.Diagnostic{commentFault(c.Span, "%s needs the name of a rule after it", c.Verb)}
	}
	known := workspace.RuleNames()
	var faults []model.Diagnostic
	for _, rule := range c.Rules() {
		at := model.Within(c.Span, rule)
		switch {
		case !slices.Contains(known, rule):
			fault := commentFault(at, "there is no rule %s", model.Quote(rule))
			faults = append(faults, fault.Suggest(rule, slices.Values(known)))
		case isLossRule(rule):
			faults = append(faults, commentFault(at, "a loss cannot be ignored, as that would hide the next one too; "+
				`write "# stack-lint: allow-replacement REASON"`))
		case slices.Contains(b.comments.used[c], rule):
			// It has done its work.
		case rule == model.RuleForbiddenUpdate || rule == model.RuleBrokenBase || rule == model.RuleUnpaired:
			// These come and go with the base and with what is checked.
		case b.allReaders(c.Span.File.Path, (*job.Job).ParsedAll):
			faults = append(faults, commentFault(at, "there is no %s finding here to ignore; remove it", rule))
		}
	}
	return faults
}

// allReaders reports whether every stack that reads a file was checked, and meets a test. Only then can a directive
// in it be called useless.
func (b *builder) allReaders(path string, test func(*job.Job) bool) bool {
	fails := func(j *job.Job) bool { return j.Reads[path] != nil && !test(j) }
	return slices.ContainsFunc(b.selections, func(s *job.Selection) bool {
		return s.Selects(path) && s.Purpose != job.ForPlan && !slices.ContainsFunc(s.Jobs, fails)
	})
}
