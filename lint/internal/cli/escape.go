package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// acts reports whether a terminal or a log viewer would act on a character and not show it.
func acts(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}

// oldCommand starts a workflow command of GitHub's older kind, anywhere in a line.
const oldCommand = "##["

// inert makes text from a template safe to print within a line.
func inert(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, string(utf8.RuneError)), oldCommand, `##\[`)
	if !strings.ContainsFunc(text, acts) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if acts(r) {
			safe.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// shown returns a path that is safe at the start of a line, where "::" would open a workflow command.
func shown(dir, path string) string {
	name := inert(relative(dir, path))
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		return "./" + name
	}
	return name
}

// encode writes JSON that is also safe to print in a terminal or a build log.
func encode(w *bytes.Buffer, document any) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		panic(err) // documents hold only strings, integers, booleans, lists and maps
	}
	for _, r := range strings.ReplaceAll(text.String(), oldCommand, `##\u005b`) {
		if r > '~' && acts(r) {
			fmt.Fprintf(w, `\u%04x`, r)
		} else {
			w.WriteRune(r)
		}
	}
}

// prose escapes text so that it cannot be markup, end a table cell, become a link or mention anyone.
func prose(text string) string {
	const joiner = "&#8288;"
	var safe strings.Builder
	for _, r := range inert(text) {
		if strings.ContainsRune("\\`*_[]<>|~&$!#", r) {
			safe.WriteByte('\\')
		}
		safe.WriteRune(r)
	}
	return strings.NewReplacer("@", "@"+joiner, "://", ":"+joiner+"//", "www.", "www"+joiner+".").Replace(safe.String())
}

// code sets text in a code span, or escapes it if it could end one or the cell around it.
func code(text string) string {
	if text == "" || strings.ContainsAny(text, "`|<") {
		return prose(text)
	}
	return "`" + inert(text) + "`"
}
