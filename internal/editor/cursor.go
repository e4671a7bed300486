package editor

import (
	"cmp"
	"context"
	"errors"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/syntax"
)

// decodedOffset converts an offset in the text as the editor sent it to one in the text that the parser sees, which
// has no byte order mark. Every offset that goes to package query must pass through here.
func (s *Snapshot) decodedOffset(path string, offset int) int {
	file, err := s.files.Read(path)
	if err != nil {
		return offset // the question will get no answer
	}
	mark, _ := syntax.Decode(file).Mark()
	return max(offset-len(mark), 0)
}

// Complete returns what may be written at an offset, however little of the file can be read.
func (s *Snapshot) Complete(ctx context.Context, path string, offset int) (answer.Completions, error) {
	offset = s.decodedOffset(path, offset)
	if p := s.projectAsLastSeen(ctx, path); p != nil {
		return p.Complete(path, offset), ctx.Err()
	}
	// It may be a new file, whose first key will say what it is.
	if file, err := s.files.Read(path); err == nil {
		return s.completeNewFile(ctx, file, offset), ctx.Err()
	}
	return answer.Completions{}, ctx.Err()
}

// Signature describes the call that is being written at an offset, or returns nil.
func (s *Snapshot) Signature(ctx context.Context, path string, offset int) (found *answer.Signature, err error) {
	if p := s.projectAsLastSeen(ctx, path); p != nil {
		found = p.Signature(path, s.decodedOffset(path, offset))
	}
	return found, ctx.Err()
}

// Hover describes the word at an offset, or returns nil. It never shows a hidden parameter's value.
func (s *Snapshot) Hover(ctx context.Context, path string, offset int) (found *answer.Hover, err error) {
	if p := s.project(ctx, path); p != nil {
		found = p.Hover(path, s.decodedOffset(path, offset))
	}
	return found, ctx.Err()
}

// Definition returns where the word at an offset is declared, or the file that it names.
func (s *Snapshot) Definition(ctx context.Context, path string, offset int) (found []answer.Location, err error) {
	if p := s.project(ctx, path); p != nil {
		found = p.Definition(path, s.decodedOffset(path, offset))
	}
	return found, ctx.Err()
}

// References returns the declarations and the uses of the name at an offset, in all files.
func (s *Snapshot) References(
	ctx context.Context, path string, offset int,
) (declarations, uses []answer.Location, err error) {
	if p := s.project(ctx, path); p != nil {
		declarations, uses = p.References(path, s.decodedOffset(path, offset))
	}
	return declarations, uses, ctx.Err()
}

var errUnknownFile = errors.New("this file is neither a template nor an environment")

// Renamable returns the name at an offset. The error says why it cannot be renamed.
func (s *Snapshot) Renamable(ctx context.Context, path string, offset int) (name string, at answer.Location, err error) {
	p := s.project(ctx, path)
	if p == nil {
		return "", at, errUnknownFile
	}
	name, at, err = p.Renamable(path, s.decodedOffset(path, offset))
	return name, at, cmp.Or(ctx.Err(), err)
}

// Rename returns the edits, in all files, that rename the name at an offset.
// The warning, if any, is for the author to read before making them.
func (s *Snapshot) Rename(
	ctx context.Context, path string, offset int, to string,
) (edits []answer.Edit, warning string, err error) {
	p := s.project(ctx, path)
	if p == nil {
		return nil, "", errUnknownFile
	}
	// Without the stacks, uses in other files would be missed.
	if _, err := s.stacksOf(ctx, path); err != nil {
		return nil, "", err
	}
	edits, warning, err = p.Rename(path, s.decodedOffset(path, offset), to)
	return edits, warning, cmp.Or(ctx.Err(), err)
}
