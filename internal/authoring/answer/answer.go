// Package answer holds the replies to an editor's questions, as plain data.
//
// It is the vocabulary between the code that understands templates and the code
// that speaks the Language Server Protocol. For example, an assistant fills in
// a [Hover], and package lsp only translates it to the wire format. For that to
// stay so, this package imports neither side and holds no logic.
package answer

// Position is a place in a file. Its column is given in two encodings, so that
// the server can use the one that the editor asked for without reading the file.
type Position struct {
	// Line counts from 1.
	Line int
	// UTF8 and UTF16 count the code units before the place in its line.
	UTF8, UTF16 int
}

// Location is a range of a file. The end is exclusive, and the zero value means no place.
type Location struct {
	Path       string
	Start, End Position
	// Old is set when the range is in the old version of the file.
	Old bool
}

// Report is the outcome of a check.
type Report struct {
	Diagnostics []Diagnostic
	// Files are the templates and environments that were checked, sorted.
	Files []string
	// Notes say what could not be checked, and why.
	Notes []string
	// PlanDigest is a hash of the plan. When it differs from that of the last report, the
	// Outcomes that an editor shows may be stale. It is zero if no resource changes.
	PlanDigest uint64
}

// Severity says how sure and how bad a finding is.
type Severity uint8

// The severities, worst first.
const (
	Error Severity = iota
	Warning
	Info
)

// Diagnostic is a finding, already worded. Rule is empty for a problem in the configuration file.
type Diagnostic struct {
	Location
	Severity      Severity
	Rule, Message string
	Related       []Related
}

// Related is a place that bears on a finding, with a remark on it.
type Related struct {
	Location
	Message string
}

// Fix is a set of edits that mends a finding.
type Fix struct {
	Mends Diagnostic
	Title string
	Edits []Edit
	// Sure is set when the edits cannot be other than what the author meant.
	Sure bool
}

// Refactoring is a set of edits that rewrites a template, and leaves its stacks as they are.
type Refactoring struct {
	Title string
	// Inlines is set if it puts a value in the place of a name, and not a name in the place of a value.
	Inlines bool
	Edits   []Edit
}

// Edit replaces a range with text.
type Edit struct {
	Location
	Text string
}

// Outcome says in a few words what the plan does at one line of a template.
type Outcome struct {
	// Location is the line of a resource's name, or for deleted resources that of their section.
	Location
	Summary string
	// Detail has a line for each change, with its reasons.
	Detail string
}

// Kind says what a name stands for.
type Kind uint8

// The kinds of name. An output is an Attribute.
const (
	Keyword Kind = iota
	Type
	Property
	Value
	Function
	Parameter
	Resource
	Attribute
	Condition
	Mapping
	File
	Folder
	Skeleton
)

// Completions lists what may be written at a position.
type Completions struct {
	// Location is what each item replaces.
	Location
	// Items are in order, best first.
	Items []Completion
	// Partial means that more typing would give other items.
	Partial bool
	// Expected means that one of a set of names belongs here, and not any text.
	Expected bool
}

// Completion is one thing that may be written.
type Completion struct {
	Label string
	Kind  Kind
	// Detail is a few plain words beside the label, such as a type.
	Detail string
	// Doc is Markdown.
	Doc string
	// Text is what is inserted. Snippet, if set, is a fuller form in the snippet syntax of LSP.
	Text, Snippet string
	Deprecated    bool
}

// Signature describes a call that is being written.
type Signature struct {
	// Label is the function's name with the form of its argument, in ASCII. Doc is plain text.
	Label, Doc string
	// Parts are the ranges of Label that stand for the parts of the argument.
	Parts [][2]int
	// Active is the part that is being written. It is len(Parts) if none of them is.
	Active int
}

// Hover describes a word.
type Hover struct {
	Location
	Markdown string
}

// Link is a word that leads to a file, or else to a URL.
type Link struct {
	Location
	File, URL string
}

// Symbol is an entry of a file's outline, such as a section or a resource in it. A section is a Keyword.
type Symbol struct {
	// Location is the name, and Extent the name with all that follows it.
	Location
	Extent       Location
	Name, Detail string
	Kind         Kind
	Children     []Symbol
}
