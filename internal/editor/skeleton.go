package editor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/editor/query"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
)

// completeNewFile completes in a file that is no template yet: with a whole skeleton, or with a first key.
func (s *Snapshot) completeNewFile(ctx context.Context, file *source.File, offset int) answer.Completions {
	firstKey := query.CompleteFirstKey(file, offset, platform.All)
	found := query.CompleteSkeleton(file, offset, func() []*stack.Platform { return s.likelyPlatforms(ctx, file.Path) })
	if len(found.Items) == 0 {
		firstKey.Partial = firstKey.Partial || found.Partial
		return firstKey
	}
	found.Items = append(firstKey.Items, found.Items...)
	return found
}

// likelyPlatforms returns the platforms that a new file may be for: those of the templates beside it, or else those of
// the project's, or else all. A hidden file or folder, such as that of a CI system's workflows, belongs to some other
// tool, unless templates are kept there.
func (s *Snapshot) likelyPlatforms(ctx context.Context, path string) []*stack.Platform {
	if strings.HasPrefix(filepath.Base(path), ".") {
		return nil
	}
	platformsOf := func(files []projectFile) []*stack.Platform {
		return moreslices.Filter(platform.All(), func(p *stack.Platform) bool {
			return slices.ContainsFunc(files, func(file projectFile) bool { return file.platform == p && !file.isEnvironment })
		})
	}
	files, _ := s.filesAround(ctx, path) // Check reports what is wrong
	// A module's files are known by their names, so a new file is not one of those.
	files = slices.DeleteFunc(files, func(file projectFile) bool { return file.platform.Folders != nil })
	beside := moreslices.Filter(files, func(file projectFile) bool { return filepath.Dir(file.path) == filepath.Dir(path) })
	if found := platformsOf(beside); len(found) > 0 {
		return found
	}
	if strings.Contains("/"+filepath.ToSlash(strings.TrimPrefix(path, s.workspace.files.Options.Dir)), "/.") {
		return nil
	}
	if found := platformsOf(files); len(found) > 0 {
		return found
	}
	return platform.All()
}
