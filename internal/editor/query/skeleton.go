package query

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
)

var (
	// emptyFile matches a text that has only comments, and at most one word, which it captures.
	emptyFile       = regexp.MustCompile(`^(?:[ \t]*(?:#.*|---)?\r?\n)*?([A-Za-z]*)\s*$`)
	snippetTabStops = regexp.MustCompile(`\$\{\d+:([^}]*)\}`)
)

// CompleteSkeleton offers the beginnings of templates in a file that is empty but for comments. Once a word has been
// started it takes two matching letters, so that it stays quiet in YAML files of other kinds.
func CompleteSkeleton(text *source.File, offset int, platforms func() []*stack.Platform) answer.Completions {
	text = syntax.Decode(text)
	if len(text.Text) > longestNewFile || offset > len(text.Text) {
		return answer.Completions{}
	}
	match := emptyFile.FindStringSubmatch(text.Text[:offset])
	if match == nil || strings.TrimSpace(text.Text[offset:]) != "" {
		return answer.Completions{}
	}
	typed := strings.ToLower(match[1])
	line := text.Text[strings.LastIndexByte(text.Text[:offset], '\n')+1 : offset]
	if len(typed) == 1 || line != match[1] {
		return answer.Completions{}
	}
	extension := strings.ToLower(filepath.Ext(text.Path))
	out := answer.Completions{Location: authoring.Locate(text.Span(offset-len(typed), offset)), Partial: true}
	for _, platform := range platforms() {
		if !slices.Contains(platform.TemplateExtensions, extension) {
			continue
		}
		for _, skeleton := range platform.Guide().Skeletons {
			snippet := skeleton.YAML
			if extension == ".json" {
				snippet = skeleton.JSON
			}
			if strings.HasPrefix(strings.ToLower(skeleton.Label), typed) {
				out.Items = append(out.Items, answer.Completion{
					Label:   skeleton.Label,
					Kind:    answer.Skeleton,
					Doc:     markdown.Escape(skeleton.Doc),
					Text:    snippetTabStops.ReplaceAllString(snippet, "$1"),
					Snippet: snippet,
				})
			}
		}
	}
	return out
}
