package evaluate

import (
	"regexp"
	"strings"
	"sync"

	"stack-lint/internal/model"
)

var fileCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^file(base64|exists|md5|set|sha)?\w*\(`) })

// MayReadFiles reports whether the text of a module has what looks like a call that reads a file.
func MayReadFiles(m *model.Module) bool {
	for _, doc := range m.Docs {
		for text := doc.File.Text; strings.Contains(text, "file"); text = text[len("file"):] {
			text = text[strings.Index(text, "file"):]
			if fileCall().MatchString(text) {
				return true
			}
		}
	}
	return false
}
