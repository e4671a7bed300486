package model

import (
	"net/url"
	"path/filepath"
	"strings"

	"stack-lint/internal/source"
)

// LocalPath resolves a file name that is written in the file at from. It is not ok for a URL of another machine.
// The name is a relative URL, as the engines' clients take it, so "%20" is a space.
func LocalPath(name, from string) (path string, ok bool) {
	if rest, isFileURL := strings.CutPrefix(name, "file://"); isFileURL {
		name = rest
	} else if strings.Contains(name, "://") {
		return "", false
	}
	// A "%" that starts no escape stands for itself.
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	name = filepath.FromSlash(name)
	if !filepath.IsAbs(name) {
		return filepath.Join(source.Dir(from), name), true
	}
	return filepath.Clean(name), true
}

// PropertyPath writes a path as people do: networks[0].port.
func PropertyPath(path []string) string {
	var text strings.Builder
	for i, name := range path {
		switch {
		case i > 0 && name != "" && strings.Trim(name, "0123456789") == "":
			text.WriteString("[" + name + "]")
		case i > 0:
			text.WriteString("." + name)
		default:
			text.WriteString(name)
		}
	}
	return text.String()
}
