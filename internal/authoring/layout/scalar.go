package layout

import (
	"encoding/json"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// Scalar writes a string as a scalar, with quotes only where it needs them.
func Scalar(s string, inJSON bool) string {
	if !inJSON && IsPlain(s) {
		return s
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// IsPlain reports whether YAML reads a text, without quotes, as that very string.
func IsPlain(s string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// Most names need no parser: they are too long for a boolean or null, and have no special character.
	isOrdinaryName := len(s) > len("false") &&
		strings.ContainsRune(letters, rune(s[0])) &&
		strings.Trim(s, letters+"0123456789_-./:") == "" &&
		!strings.HasSuffix(s, ":")
	if isOrdinaryName {
		return true
	}
	root := syntax.Parse(source.NewFile("", "["+s+"]"), syntax.Verbatim).Root
	if root == nil || len(root.Items) != 1 {
		return false
	}
	item := root.Items[0]
	return item.Is(syntax.String) && item.Style == syntax.Plain && item.Text == s
}
