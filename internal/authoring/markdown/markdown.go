// Package markdown writes the texts of hovers and completions. Whatever an author wrote must go through Escape or Code,
// so that it stays text.
package markdown

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// maxTextBytes is how many bytes of an author's text are shown.
const maxTextBytes = 2000

// OneLine keeps a text from starting blocks of its own, and from carrying control characters.
func OneLine(s string) string {
	if len(s) > maxTextBytes {
		s = strings.ToValidUTF8(s[:maxTextBytes], "") + "…"
	}
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// Escape writes a text so that Markdown shows it as it is. It escapes no more
// than it must, since some editors show the backslashes.
func Escape(s string) string {
	s = OneLine(s)
	inWord := func(i int) bool {
		return 0 <= i && i < len(s) && (unicode.IsLetter(rune(s[i])) && s[i] < 0x80 || unicode.IsDigit(rune(s[i])))
	}
	var out strings.Builder
	for i, r := range s {
		isMarkup := strings.ContainsRune("\\`*[]<&~|$", r)
		isEmphasis := r == '_' && (!inWord(i-1) || !inWord(i+1))
		startsBlock := i == 0 && strings.ContainsRune("#>-+=", r)
		if isMarkup || isEmphasis || startsBlock {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Code writes a text as a code span, between more backticks than it has in a row.
func Code(s string) string {
	s = OneLine(s)
	if !strings.Contains(s, "`") && s != "" {
		return "`" + s + "`"
	}
	fence := "``"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + " " + s + " " + fence
}

// Heading writes the first line of a description, such as "(parameter) `size: number`".
func Heading(what, name, detail string) string {
	if detail != "" {
		name += ": " + detail
	}
	return "(" + what + ") " + Code(name)
}

// Paragraphs joins the parts that are not empty.
func Paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// Bullets writes a list.
func Bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}

// WebLink writes a link, or returns "" if the address is not one of HTTP or HTTPS.
func WebLink(label, address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return ""
	}
	return markdownLink(label, parsed)
}

// urlEscaper escapes the characters that would end the address of a Markdown link.
var urlEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E")

func markdownLink(label string, to *url.URL) string {
	return "[" + Escape(label) + "](" + urlEscaper.Replace(to.String()) + ")"
}

// FileLink writes a link to a file, or to a fragment of it.
func FileLink(label, path, fragment string) string {
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return markdownLink(label, &url.URL{Scheme: "file", Path: rooted, Fragment: fragment})
}
