package report

import (
	"path"
	"slices"
	"strings"

	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
	"stack-lint/internal/workspace/project"
)

// A stackLoss is the finding of a loss, and the stack that suffers it.
type stackLoss struct {
	*model.Diagnostic
	job *job.Job
	// protected is as in LossFacts.
	protected string
}

// judgeLoss drops a loss that the user has accepted, by an option or a comment, and makes that of a protected resource
// an error.
func (b *builder) judgeLoss(j *job.Job, d model.Diagnostic) (_ stackLoss, stands bool) {
	if b.editIsAccepted(j, &d) {
		return stackLoss{}, false
	}
	patterns := b.snapshot.Workspace.Options.AllowReplacement
	unaccepted := slices.DeleteFunc(slices.Clone(d.Losses), func(loss model.Loss) bool {
		return b.acceptResource(j, loss) || matchesLoss(j, patterns, loss, false)
	})
	isProtected := func(loss model.Loss) bool { return matchesLoss(j, j.Protect, loss, true) }
	if len(unaccepted) < len(d.Losses) {
		// What holds nothing needs no acceptance of its own, once that of another loss of the same edit is given.
		matters := func(loss model.Loss) bool { return !loss.Stateless || isProtected(loss) }
		if !slices.ContainsFunc(unaccepted, matters) {
			return stackLoss{}, false
		}
		d = d.Note(unaccepted[0].Span, "the loss of %s has not been accepted", model.Quote(unaccepted[0].Address))
	}
	for _, c := range b.directives(d.Span.File.Path) {
		if c.Verb == project.AllowReplacement && c.Text != "" && c.Covers(d.Span) {
			d = d.Note(c.Span, "this comment accepted an earlier change; give it a new reason to accept this one")
		}
	}
	loss := stackLoss{Diagnostic: &d, job: j}
	if at := slices.IndexFunc(unaccepted, isProtected); at >= 0 {
		loss.Severity = model.Error
		loss.protected = unaccepted[at].Address
	}
	return loss, true
}

// editIsAccepted reports whether all that an edit destroys is accepted: by a pattern for its file, or by a comment at it.
func (b *builder) editIsAccepted(j *job.Job, d *model.Diagnostic) bool {
	edited := b.relative(d.Span.File.Path)
	for _, pattern := range b.snapshot.Workspace.Options.AllowReplacement {
		// A pattern for addresses is not one for files: "db*" is not meant for db.yaml, nor "db" for a folder.
		isForFiles := strings.ContainsAny(pattern, "./")
		if j.Platform.MatchesAddress != nil {
			// Addresses have dots too, and "module.*" is not meant for module.tf.
			isForFiles = model.LastSlash(pattern) >= 0 || path.Ext(pattern) == path.Ext(edited)
		}
		if pattern == edited || isForFiles && project.MatchesPath(pattern, edited) {
			return true
		}
	}
	return b.acceptAt(j, d.Span) || d.Rule == model.RuleDeletion && b.acceptInGap(j, d)
}

// matchesLoss reports whether a pattern matches a lost resource, or the written one that a transform made it of.
// wide is for protection, which had better take in too much.
func matchesLoss(j *job.Job, patterns []string, loss model.Loss, wide bool) bool {
	if matches := j.Platform.MatchesAddress; matches != nil {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			return matches(pattern, loss.Address, wide) || matches(pattern, loss.Type, false)
		})
	}
	return project.MatchesResource(patterns, loss.Address, loss.Type) ||
		loss.WrittenType != "" && project.MatchesResource(patterns, loss.WrittenAddress, loss.WrittenType)
}
