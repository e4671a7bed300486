// Package syntax turns the bytes of a file into a tree with exact positions. It is the front of the packages below
// it, and the rest of the program needs no other to read a file:
//
//	tree    the nodes, which are the same for every format
//	yaml    reads YAML as PyYAML does, since that is what reads templates in the real engines
//	json    reads JSON as Python's json module does
//	toml    reads TOML
//	hcl     reads HCL; it stands on this package, so its callers import it themselves
//	scan, scalar, patch    what the readers share
//
// Parse reads a whole file, Repair reads one that is being typed, and Sniff lists a file's top-level keys without
// parsing it. Decode is the only place where bytes become text. A new format is a package beside yaml and json that
// builds the same tree, and a Format that calls it.
package syntax

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/json"
	"stack-lint/internal/syntax/toml"
	"stack-lint/internal/syntax/tree"
	"stack-lint/internal/syntax/yaml"
)

// A Format reads the files of one notation. It decodes the bytes with Decode, and always returns a Document: bad text
// is reported in its Problems, never by a panic or a nil result.
type Format func(*source.File) *Document

// Mode selects how a file is read.
type Mode uint8

const (
	// Verbatim reads the file as it is.
	Verbatim Mode = iota
	// Stripped ignores white space around the whole text, so a block scalar at
	// the end of the file loses its last line break.
	Stripped
	// YAML12 is Verbatim with the scalars of YAML 1.2: "yes", "=" and "1:30" are text, "1e3" is a number, and a key
	// is the text that is written.
	YAML12
)

// Parse reads a YAML, JSON or TOML file. TOML is told by the file's name. Otherwise, as in Heat, text that starts with
// "{" is strict JSON and anything else is YAML 1.1. Spans refer to the decoded file, which is the result's File.
func Parse(f *source.File, mode Mode) *Document {
	doc := parse(Decode(f), mode)
	enableComments(doc, mode)
	return doc
}

// IsTOML reports whether a file's name says that it is TOML.
func IsTOML(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// enableComments lets a YAML document find its comments in the part of the text that the mode reads.
func enableComments(doc *Document, mode Mode) {
	if doc.JSON || IsTOML(doc.File.Path) {
		return
	}
	doc.FindComments = func(f *source.File) []source.Span {
		start, _ := bounds(f, mode)
		return yaml.Comments(f, start)
	}
}

func parse(f *source.File, mode Mode) *Document {
	if len(f.Text) > limits.FileSize {
		return tree.Failed(f, &Problem{Kind: OverLimit, Span: f.Span(0, 0), Message: source.ErrTooLarge.Error()})
	}
	if IsTOML(f.Path) {
		return toml.Parse(f)
	}
	start, end := bounds(f, mode)
	if !startsAsJSON(f.Text[start:end], mode) {
		return yaml.Parse(f, start, end, mode == YAML12)
	}
	doc := json.Parse(f, start, end)
	if doc.Root == nil && mode == Stripped && f.Marked() {
		// The mark hides the bracket from Heat, which then reads the text as YAML.
		if lenient := yaml.Parse(f, start, end, false); lenient.Root != nil {
			return lenient
		}
	}
	return doc
}

// bounds returns the part of a text that is read.
func bounds(f *source.File, mode Mode) (start, end int) {
	if mode != Stripped {
		return 0, len(f.Text)
	}
	end = len(strings.TrimRightFunc(f.Text, isPythonSpace))
	// A mark is no white space, so stripping stops at it.
	if !f.Marked() {
		start = end - len(strings.TrimLeftFunc(f.Text[:end], isPythonSpace))
	}
	return start, end
}

// isPythonSpace reports whether Python's str.strip removes a character.
func isPythonSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// startsAsJSON reports whether a text is to be read as JSON.
func startsAsJSON(text string, mode Mode) bool {
	if len(TrimSlashComments(text)) < len(text) {
		return true
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, " \t\r\n"), "{")
	if !ok || mode == Stripped {
		return ok
	}
	// Only Heat's templates may not be a YAML map in brackets.
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " \t\r\n"))
	return !unicode.IsLetter(first)
}
