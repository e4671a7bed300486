package engine

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/project"
	"stack-lint/engine/internal/source"
)

// comments tracks the directives of the files in one report.
type comments struct {
	byFile map[*source.File][]*project.Directive
	// used holds the rules for which a directive has had an effect.
	used map[*project.Directive][]string
}

func (c *comments) in(file *source.File) []*project.Directive {
	if c.byFile == nil {
		c.byFile, c.used = map[*source.File][]*project.Directive{}, map[*project.Directive][]string{}
	}
	directives, known := c.byFile[file]
	if !known && file != nil {
		directives = project.Directives(file)
		c.byFile[file] = directives
	}
	return directives
}

// directives returns those of the new version of a template or an environment.
func (as *assembly) directives(path string) []*project.Directive {
	if !as.ours[path] {
		return nil
	}
	return as.in(as.current[path])
}

func isLossRule(rule string) bool {
	return slices.Contains([]string{model.RuleReplacement, model.RulePossibleReplacement, model.RuleRebuild, model.RuleDeletion}, rule)
}

// suppress drops the findings that an ignore directive covers.
func (as *assembly) suppress(found []model.Diagnostic) []model.Diagnostic {
	return slices.DeleteFunc(found, func(d model.Diagnostic) (ignored bool) {
		for _, c := range as.directives(d.Span.File.Path) {
			if (c.Verb == project.Ignore || c.Verb == project.IgnoreFile) && !isLossRule(d.Rule) && slices.Contains(c.Rules(), d.Rule) && c.Covers(d.Span) {
				as.used[c], ignored = append(as.used[c], d.Rule), true
			}
		}
		return ignored
	})
}

// isAdded reports whether a job's change is the one that adds an allow-replacement directive.
func (as *assembly) isAdded(j *job, c *project.Directive) bool {
	if c.Verb != project.AllowReplacement || c.Text == "" || j.request.Old == nil {
		return false
	}
	path := c.Span.File.Path
	if j.old.files != nil && !j.old.has(path) {
		path = j.old.nameOf(j.area, path)
	}
	var then *source.File
	if path != "" {
		then, _ = j.request.Old.Files.Read(path)
	}
	return c.AddedSince(as.in(then), as.in(c.Span.File))
}

const protectedWords = "is protected by " + project.ConfigName

// judgeLoss drops a loss that is accepted, and makes that of a protected resource an error.
func (as *assembly) judgeLoss(j *job, d model.Diagnostic) (_ model.Diagnostic, stands bool) {
	patterns, edited := as.workspace.options.AllowReplacement, as.workspace.relative(d.Span.File.Path)
	if slices.ContainsFunc(patterns, func(pattern string) bool { return pattern == edited || namesFile(pattern, edited) }) ||
		as.allowedAt(j, d.Span) || d.Rule == model.RuleDeletion && as.allowedInGap(j, d.Span) {
		return d, false
	}
	left := slices.DeleteFunc(slices.Clone(d.Losses), func(loss model.Loss) bool {
		return as.allowedAt(j, loss.Span) || project.MatchesResource(patterns, loss.Address, loss.Type)
	})
	if len(left) == 0 {
		return d, false
	}
	if len(left) < len(d.Losses) {
		d = d.Note(left[0].Span, "the loss of %s has not been accepted", model.Quote(left[0].Address))
	}
	for _, c := range as.directives(d.Span.File.Path) {
		if c.Verb == project.AllowReplacement && c.Text != "" && c.Covers(d.Span) {
			d = d.Note(c.Span, "this comment accepted an earlier change; give it a new reason to accept this one")
		}
	}
	if at := slices.IndexFunc(left, func(loss model.Loss) bool { return project.MatchesResource(j.Protect, loss.Address, loss.Type) }); at >= 0 {
		d.Severity, d.Message = model.Error, d.Message+"; "+model.Quote(left[at].Address)+" "+protectedWords
	}
	return d, true
}

// namesFile tells a pattern for files from one for addresses: "db*" is not meant for db.yaml, nor "db" for a folder.
func namesFile(pattern, name string) bool {
	return strings.ContainsAny(pattern, "./") && project.MatchesPath(pattern, name)
}

// allowedAt reports whether a directive that this change adds covers a place.
func (as *assembly) allowedAt(j *job, span source.Span) (allowed bool) {
	if !span.Valid() {
		return false
	}
	for _, c := range as.directives(span.File.Path) {
		if c.Covers(span) && as.isAdded(j, c) {
			as.used[c], allowed = append(as.used[c], model.RuleReplacement), true
		}
	}
	return allowed
}

// allowedInGap reports whether a new directive stands where something was deleted: in the block
// that a span opens, with no entry directly below it.
func (as *assembly) allowedInGap(j *job, span source.Span) (allowed bool) {
	file := span.File
	first := file.LineOf(int(span.Start))
	for _, c := range as.directives(file.Path) {
		line := file.LineOf(int(c.Span.Start))
		comment, below := file.Line(line).Text(), file.Line(line+1).Text()
		outdented := len(below)-len(strings.TrimLeft(below, " ")) < strings.Index(comment, "#")
		if c.Alone && first < line && line <= project.BlockEnd(file, first) && (strings.TrimSpace(below) == "" || outdented || below == comment) && as.isAdded(j, c) {
			as.used[c], allowed = append(as.used[c], model.RuleDeletion), true
		}
	}
	return allowed
}

// commentFaults reports the directives that are malformed or do nothing.
func (as *assembly) commentFaults() (faults []model.Diagnostic) {
	for _, path := range slices.Sorted(maps.Keys(as.ours)) {
		for _, c := range as.directives(path) {
			faults = append(faults, as.faultsOf(c)...)
		}
	}
	for i := range faults {
		faults[i].Rule, faults[i].Severity = model.RuleSuppression, model.Warning
	}
	return faults
}

func (as *assembly) faultsOf(c *project.Directive) (faults []model.Diagnostic) {
	verbs := []string{project.Ignore, project.IgnoreFile, project.AllowReplacement}
	switch {
	case !slices.Contains(verbs, c.Verb):
		return []model.Diagnostic{model.Errorf("", c.Span, "this comment does nothing: \"stack-lint:\" takes %s", model.Join(verbs, "or"))}
	case c.Verb == project.AllowReplacement && c.Text == "":
		return []model.Diagnostic{model.Errorf("", c.Span, "allow-replacement needs a reason after it")}
	case c.Verb == project.AllowReplacement:
		if len(as.used[c]) == 0 && as.sawAll(c, func(j *job) bool { return as.isAdded(j, c) && j.plan != nil && !j.plan.Rejected }) {
			faults = append(faults, model.Errorf("", c.Span, "this change loses nothing here; put the comment on the edited line or on the resource, or remove it"))
		}
		return faults
	case len(c.Rules()) == 0:
		return []model.Diagnostic{model.Errorf("", c.Span, "%s needs the name of a rule after it", c.Verb)}
	}
	for _, rule := range c.Rules() {
		at := model.Within(c.Span, rule)
		switch {
		case !slices.Contains(ruleNames(), rule):
			faults = append(faults, model.Errorf("", at, "there is no rule %s", model.Quote(rule)).Suggest(rule, slices.Values(ruleNames())))
		case isLossRule(rule):
			faults = append(faults, model.Errorf("", at, "a loss cannot be ignored, as that would hide the next one too; write \"# stack-lint: allow-replacement REASON\""))
		case slices.Contains(as.used[c], rule) || rule == model.RuleForbiddenUpdate || rule == model.RuleBrokenBase || rule == model.RuleUnpaired:
		case as.sawAll(c, (*job).readAll):
			faults = append(faults, model.Errorf("", at, "there is no %s finding here to ignore; remove it", rule))
		}
	}
	return faults
}

// sawAll reports whether every stack that reads a directive's file was checked, and meets a test.
func (as *assembly) sawAll(c *project.Directive, test func(*job) bool) bool {
	path := c.Span.File.Path
	return slices.ContainsFunc(as.selections, func(sel *selection) bool {
		return sel.selects(path) && sel.mode != asRoot && !slices.ContainsFunc(sel.jobs, func(j *job) bool { return j.reads[path] != nil && !test(j) })
	})
}

// readAll reports whether every file of the job could be parsed, so that no finding is held back.
func (j *job) readAll() bool {
	return !slices.ContainsFunc(j.diagnostics, func(d model.Diagnostic) bool {
		return slices.Contains([]string{model.RuleSyntax, model.RuleInputLimit, model.RuleVersion, model.RuleInternal}, d.Rule)
	})
}
