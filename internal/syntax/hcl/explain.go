package hcl

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"stack-lint/internal/syntax/scan"
)

// The messages that are also given for half-typed text.
const (
	needsEquals   = `expected "=" and a value, or a block's "{", after this name`
	needsBrace    = `a block needs its "{" on the same line as its type and labels`
	needsEntry    = "expected the name of an argument or the type of a block here"
	needsValue    = "expected a value here"
	commaMessage  = "arguments are separated by line breaks, not by commas"
	repeatMessage = "this argument is set twice; remove one"
)

// wordings gives our message for the library's, which may quote the text. It is found by the start of the summary and
// a part of the detail; the first that fits counts.
var wordings = []struct{ summary, detail, message string }{
	{"Attribute redefined", "", repeatMessage},
	{"Invalid argument name", "", "the name of an argument is written without quotes"},
	{"Argument or block definition required", "equals sign", needsEquals},
	{"Argument or block definition required", "", needsEntry},
	{"Argument definition required", "", "a block on one line can hold only one argument, and no block"},
	{"Unexpected comma after argument", "", commaMessage},
	{"Missing newline after argument", "", "expected a line break here, after the argument's value"},
	{"Missing newline after block", "", `expected a line break here, after the block's "}"`},
	{"Invalid block definition", "equals sign", `a block takes no "="; remove it`},
	{"Invalid block definition", "same line", needsBrace},
	{"Invalid block definition", "", `expected a label in quotes, or "{", here`},
	{"Invalid single-argument block", "", `a block on one line holds one argument and then its "}"; break the line after "{"`},
	{"Missing false expression", "", `a conditional needs ":" and a second value`},
	{"Invalid legacy index", "", "write these indexes in brackets, as in [0][1]"},
	{"Nested splat", "", `one ".*" cannot follow another; write "[*]"`},
	{"Invalid attribute name", "", "expected a name after the dot"},
	{"Missing close bracket", "", `expected "]" here`},
	{"Unbalanced parentheses", "", `expected ")" here`},
	{"Missing closing parenthesis", "", `"..." may only follow the last argument`},
	{"Missing expression", "", needsValue},
	{"Invalid expression", "", needsValue},
	{"Invalid number literal", "", "this is not a number; put text in double quotes"},
	{"Missing function name", "", `expected the name of a function after "::"`},
	{"Missing open parenthesis", "", `a name with "::" is a function's, and needs "("; put text in double quotes`},
	{"Missing argument separator", "", `expected "," or ")" here`},
	{"Missing item separator", "", `expected "," before this item`},
	{"Missing attribute value", "", `expected "=" and a value after the key`},
	{"Missing key/value separator", "", `expected "=" after the key; put a key with dots or spaces in quotes`},
	{"Missing attribute separator", "", `expected a line break, "," or "}" here`},
	{"Invalid 'for' expression", "building a tuple", `"=>" and "..." are for making an object; write the "for" in braces`},
	{"Invalid 'for' expression", "building an object", `a "for" in braces makes an object, so it needs KEY => VALUE`},
	{"Invalid 'for' expression", "", `a "for" is written as in [for NAME in COLLECTION : VALUE if CONDITION]`},
	{"Invalid 'for' directive", "", `this directive is written as in %{for NAME in COLLECTION}`},
	{"Invalid string literal", "", `a label is plain text, with no "${" or "%{"`},
	{"Invalid escape sequence", "", scan.EscapeMessage},
	{"Unexpected end of template", "", "a %{if} needs its %{endif}, and a %{for} its %{endfor}"},
	{"Unexpected e", "", "this directive does not fit the %{if} or %{for} before it"},
	{"Extra characters after interpolation", "", `expected "}" here; write "$${" for a "${" that is meant for another program`},
	{"Invalid template", "", `expected if, else, endif, for or endfor; write "%%{" for a "%{" that is just text`},
	{"Extra characters after expression", "", "the value has ended before this; put text in double quotes"},
	{"Extra characters in", "", `expected "}" here`},
	{"Unsupported operator", "**", "there is no such operator; use the function pow"},
	{"Unsupported operator", "", `there is no such operator; the logical ones are "&&", "||" and "!"`},
	{"Invalid character encoding", "", "this is not valid UTF-8; save the file as UTF-8"},
	{"Invalid character", "quotes", `strings take straight double quotes (")`},
	{"Invalid character", "heredoc", `strings take straight double quotes (")`},
	{"Invalid character", "newlines", `";" separates nothing here; use a line break`},
	{"Invalid character", "", "this character means nothing outside a string"},
}

// explain returns the first of the library's errors in a text, in our words, or nil.
func explain(text string, diagnostics hcl.Diagnostics) *fault {
	if !diagnostics.HasErrors() {
		return nil
	}
	first := diagnostics[0]
	f := &fault{message: "this is not valid HCL"}
	if first.Subject != nil {
		f.start = min(max(first.Subject.Start.Byte, 0), len(text))
		f.end = min(max(first.Subject.End.Byte, f.start), len(text))
	}
	for _, wording := range wordings {
		if strings.HasPrefix(first.Summary, wording.summary) && strings.Contains(first.Detail, wording.detail) {
			f.message = wording.message
			break
		}
	}
	// A fault at a line break is shown at the end of its line.
	f.end = f.start + len(strings.TrimRight(text[f.start:f.end], "\r\n"))
	switch next, _ := utf8.DecodeRuneInString(text[f.start:]); {
	case scan.IsFalseSpace(next):
		f.message = scan.FalseSpaceMessage(next)
	case next == '\r' && !strings.HasPrefix(text[f.start:], "\r\n"):
		f.message = "a carriage return alone does not end a line; save the file with LF or CRLF"
	case f.message == needsEquals && strings.HasPrefix(strings.TrimLeft(text[f.end:], " \t"), ":"):
		f.message = `an argument takes "=", not ":"`
	}
	return f
}
