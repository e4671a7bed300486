package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"stack-lint/engine/internal/model"
)

var errNotOurs = errors.New("this file is neither a template nor an environment")

// Renamable returns the name at a byte offset of a file. The error says why it cannot be renamed.
func (s *Snapshot) Renamable(ctx context.Context, path string, offset int) (name string, at Location, err error) {
	p := s.project(ctx, path)
	if p == nil {
		return "", Location{}, errNotOurs
	}
	span, err := p.Renamable(path, offset)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return "", Location{}, err
	}
	return span.Text(), locate(span), nil
}

// Rename returns the edits, in all files, that rename the name at a byte offset
// of a file. The warning, if any, is for the author to read before making them.
func (s *Snapshot) Rename(ctx context.Context, path string, offset int, to string) (edits []Edit, warning string, err error) {
	p := s.project(ctx, path)
	if p == nil {
		return nil, "", errNotOurs
	}
	// Without the stacks, uses in other files would be missed.
	if _, err := s.stacksOf(ctx, path); err != nil {
		return nil, "", err
	}
	found, warning, err := p.Rename(path, offset, to)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, "", err
	}
	return editsOf(found), warning, nil
}

func editsOf(found []model.Edit) (edits []Edit) {
	for _, edit := range found {
		edits = append(edits, Edit{locate(edit.Span), edit.Text})
	}
	return edits
}

// QuickFixes returns the findings on some lines of a file, each with every fix
// that an editor can offer: also those that leave something to fill in, or only silence it.
func (s *Snapshot) QuickFixes(ctx context.Context, path string, firstLine, lastLine int) (found []Diagnostic, err error) {
	report, err := s.CheckKnown(ctx, path)
	if report == nil {
		return nil, err
	}
	p := s.project(ctx, path)
	for _, d := range report.Diagnostics {
		if d.Path != path || d.Old || d.End.Line < firstLine || d.Start.Line > lastLine {
			continue
		}
		if p != nil && d.raw.Span.Valid() {
			d.Fixes = slices.Clip(d.Fixes)
			for _, fix := range p.Fixes(d.raw) {
				d.Fixes = append(d.Fixes, Fix{Title: fix.Title, Edits: editsOf(fix.Edits)})
			}
		}
		found = append(found, d)
	}
	return found, ctx.Err()
}
