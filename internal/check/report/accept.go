package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace/project"
)

// This file applies "# stack-lint: allow-replacement REASON". Such a comment counts only in the change that adds it:
// one that was left behind must not accept the next loss. Each accept method marks the comments that it applies as used.

// isNewAcceptance reports whether a comment is an allow-replacement that the job's old version lacks.
func (b *builder) isNewAcceptance(j *job.Job, c *project.Directive) bool {
	if c.Verb != project.AllowReplacement || c.Text == "" || j.Request.Old == nil {
		return false
	}
	oldPath := c.Span.File.Path
	if j.Old.Files != nil {
		oldPath = j.Old.PathOf(oldPath)
	}
	var oldFile *source.File
	if oldPath != "" {
		oldFile, _ = j.Request.Old.Files.Read(oldPath)
	}
	if project.ModulePlatform(c.Span.File.Path) != nil && j.Old.Files != nil {
		// A comment that moves to another file with its block is not new.
		dir := filepath.Dir(c.Span.File.Path)
		now := b.comments.inModule(j.Request.New.Files, dir)
		return c.AddedSince(b.comments.inModule(j.Old.Files, cmp.Or(j.Old.PathOf(dir), dir)), now)
	}
	return c.AddedSince(b.comments.in(oldFile), b.comments.in(c.Span.File))
}

// inModule returns the directives of all the templates in a folder.
func (c *comments) inModule(files source.FS, dir string) (all []*project.Directive) {
	for _, file := range readModule(files, dir).files {
		all = append(all, c.in(file)...)
	}
	return all
}

// acceptResource applies the comments that stand on a lost resource, on one that holds it, or within it on a line
// through which the loss comes. It reports whether there were any.
func (b *builder) acceptResource(j *job.Job, loss model.Loss) bool {
	accepted := b.acceptAt(j, loss.Span)
	for _, owner := range loss.Owners {
		accepted = b.acceptAt(j, owner) || accepted
	}
	if accepted || !loss.Span.Valid() || len(b.directives(loss.Span.File.Path)) == 0 {
		return accepted
	}
	file := loss.Span.File
	end := file.Line(b.comments.blockEnd(file, file.LineOf(int(loss.Span.Start)))).End
	return slices.ContainsFunc(loss.Chain, func(step model.Related) bool {
		inResource := step.Span.File == file && loss.Span.Start <= step.Span.Start && step.Span.Start <= end
		return inResource && b.acceptAt(j, step.Span)
	})
}

// acceptAt applies the comments that cover a place, and reports whether there were any.
func (b *builder) acceptAt(j *job.Job, span source.Span) bool {
	if !span.Valid() {
		return false
	}
	accepted := false
	for _, c := range b.directives(span.File.Path) {
		if c.Covers(span) && b.isNewAcceptance(j, c) {
			b.comments.markUsed(c, model.RuleReplacement)
			accepted = true
		}
	}
	return accepted
}

// acceptInGap applies the comments that stand where something was deleted: in the block that a finding's line opens, with no
// entry directly below them. It reports whether there were any.
func (b *builder) acceptInGap(j *job.Job, d *model.Diagnostic) bool {
	span := d.Span
	if project.ModulePlatform(span.File.Path) != nil {
		return b.acceptInModuleGap(j, cmp.Or(d.Losses[0].Span, span).File.Path) || b.acceptInModuleGap(j, span.File.Path)
	}
	file := span.File
	first := file.LineOf(int(span.Start))
	accepted := false
	for _, c := range b.directives(file.Path) {
		line := file.LineOf(int(c.Span.Start))
		inBlock := c.Alone && first < line && line <= b.comments.blockEnd(file, first)
		if inBlock && nothingBelow(file, line) && b.isNewAcceptance(j, c) {
			b.comments.markUsed(c, model.RuleDeletion)
			accepted = true
		}
	}
	return accepted
}

// acceptInModuleGap is acceptInGap for a module, whose resources lie in no section. The comment stands outside all
// blocks, in the file that had the resource or, if that is gone too, in any other of the folder.
func (b *builder) acceptInModuleGap(j *job.Job, path string) bool {
	accepted := false
	for other := range j.Evaluated {
		if other != path && (j.Reads[path] != nil || filepath.Dir(other) != filepath.Dir(path)) {
			continue
		}
		for _, c := range b.directives(other) {
			file := c.Span.File
			line := file.LineOf(int(c.Span.Start))
			isOutside := c.Alone && file.Line(line).Start == c.Span.Start
			if isOutside && nothingBelow(file, line) && b.isNewAcceptance(j, c) {
				b.comments.markUsed(c, model.RuleDeletion)
				accepted = true
			}
		}
	}
	return accepted
}

// nothingBelow reports whether a comment's line is followed by a blank one, an outdented one or the end of the file.
func nothingBelow(file *source.File, line int) bool {
	comment := file.Line(line).Text()
	below := file.Line(line + 1).Text() // past the end, this is the last line again
	outdented := len(below)-len(strings.TrimLeft(below, " ")) < strings.Index(comment, "#")
	return strings.TrimSpace(below) == "" || outdented || below == comment
}
