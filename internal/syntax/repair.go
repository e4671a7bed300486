package syntax

import (
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/json"
	"stack-lint/internal/syntax/patch"
	"stack-lint/internal/syntax/scan"
	"stack-lint/internal/syntax/yaml"
)

// Repair reads half-typed text, for completion and hover. It completes the line that holds the offset, leaves out
// other lines that are broken, and returns the tree with a description of what is being typed.
//
// The offset and all spans are in the decoded text of f; what was added to the text has an empty span. Root is nil
// only for a file over a limit, or with nothing readable around the offset. The tree is a guess, so report no
// problems from it.
func Repair(f *source.File, offset int, mode Mode) (*Document, Cursor) {
	f = Decode(f)
	offset = min(max(offset, 0), len(f.Text))
	for splitsCharacter(f.Text, offset) {
		offset--
	}
	nowhere := Cursor{Replace: f.Span(offset, offset)}
	start, end := bounds(f, mode)
	r := repair{file: f, mode: mode, text: f.Text, offset: offset, isJSON: startsAsJSON(f.Text[start:end], mode)}
	nowhere.JSON = r.isJSON
	if isOverLimit(f.Text, start, r.isJSON) {
		return Parse(f, mode), nowhere
	}
	doc, cursor := r.run()
	if doc == nil {
		doc = Parse(f, mode)
	}
	if cursor.Role == Nothing {
		cursor = nowhere
	}
	return doc, cursor
}

// splitsCharacter reports whether an offset lies inside a character or a CRLF.
func splitsCharacter(text string, offset int) bool {
	return offset > 0 && offset < len(text) && (scan.IsContinuation(text[offset]) || text[offset-1:offset+1] == "\r\n")
}

func isOverLimit(text string, start int, isJSON bool) bool {
	if len(text) > limits.FileSize {
		return true
	}
	return len(text) > limits.Nodes && len(scan.Tokens(text, start, isJSON)) > limits.Nodes
}

// repair is the state of one call of Repair.
type repair struct {
	file   *source.File
	mode   Mode
	isJSON bool
	// text is the file's with broken lines blanked, so offsets hold in both.
	text   string
	offset int
}

// maxBlanked is how many broken lines are left out one by one; fewer in a huge file.
const maxBlanked = 8

// run makes attempts on less and less of the text, until one gives a tree.
func (r *repair) run() (*Document, Cursor) {
	for range min(maxBlanked, 1+(1<<20)/(1+len(r.text))) {
		doc, cursor, broken := r.attempt()
		if doc != nil || r.isJSON {
			return doc, cursor
		}
		if broken < 0 {
			break
		}
		changed := r.blankEntry(broken)
		if !changed {
			break
		}
	}
	// Give up what follows the cursor's line, and then all but the keys above it.
	r.text = r.text[:scan.LineEnd(r.text, r.offset)]
	if doc, cursor, _ := r.attempt(); doc != nil {
		return doc, cursor
	}
	r.keepAncestors()
	doc, cursor, _ := r.attempt()
	return doc, cursor
}

// attempt tries each way to complete the cursor's line. If none gives a tree,
// it returns a fault on another line, or -1.
func (r *repair) attempt() (doc *Document, cursor Cursor, broken int) {
	site := findSite(r.text, r.offset, r.isJSON)
	broken = -1
	for _, way := range site.completions() {
		edited := patch.Apply(r.text, way.edits)
		patched := source.NewFile(r.file.Path, edited.Text)
		if r.isJSON {
			doc = json.ParseLoose(patched)
		} else {
			start, end := bounds(patched, r.mode)
			doc = yaml.Parse(patched, start, end, r.mode == YAML12)
		}
		if doc.Root == nil {
			at := edited.Original(int(doc.Problems[0].Span.Start))
			onOtherLine := scan.LineStart(r.text, at) != scan.LineStart(r.text, r.offset)
			if broken < 0 && doc.Problems[0].Kind == Malformed && onOtherLine {
				broken = at
			}
			continue
		}
		path := doc.PathAt(way.at)
		word := doc.Root
		if len(path) > 0 {
			word = path[len(path)-1].Target()
		}
		found := word.Span.Contains(way.at) && (word.Kind == String || word.Tag != "")
		if !found && way.at >= 0 {
			continue // under a key that a later one overrides, say
		}
		r.restore(doc, &edited)
		if found {
			cursor = site.cursor(r.file, path, word)
			cursor.NeedsDash = way.dash
		}
		return doc, cursor, -1
	}
	return nil, cursor, broken
}

// blankEntry blanks the line at an offset and the lines indented under it,
// unless the cursor is among those. It reports whether that changed anything.
func (r *repair) blankEntry(at int) bool {
	start := scan.LineStart(r.text, at)
	indent := scan.SkipBlanks(r.text, start) - start
	end := scan.LineEnd(r.text, at)
	for last := end; ; {
		next := scan.SkipSpace(r.text, last)
		if next == len(r.text) || next-scan.LineStart(r.text, next) <= indent {
			if r.offset < start || r.offset > last {
				end = last
			}
			break
		}
		last = scan.LineEnd(r.text, next)
	}
	text := []byte(r.text)
	blank(text[start:end])
	changed := string(text) != r.text
	r.text = string(text)
	return changed
}

// blank turns all but the line breaks into spaces.
func blank(text []byte) {
	for i, c := range text {
		if !scan.IsBreak(c) {
			text[i] = ' '
		}
	}
}

// keepAncestors blanks all above the cursor's line but the keys and dashes that it is indented under.
func (r *repair) keepAncestors() {
	text := []byte(r.text)
	start := scan.LineStart(r.text, r.offset)
	// The key of a list may be as far out as its dashes, so those count as further in.
	depth := func(start, visible int) int {
		if strings.HasPrefix(r.text[visible:], "-") {
			return 2*(visible-start) + 1
		}
		return 2 * (visible - start)
	}
	below := depth(start, min(scan.SkipBlanks(r.text, start), r.offset))
	for start > 0 {
		end := start - 1
		start = scan.LineStart(r.text, end)
		keep := start
		tokens := scan.Tokens(r.text[:end], start, false)
		if len(tokens) > 0 && depth(start, int(tokens[0].Start)) < below {
			for _, token := range tokens {
				isOuterDash := token.Kind == scan.Dash && 2*int(token.Margin)+1 < below
				isOuterKey := token.Kind == scan.Colon && 2*int(token.Margin) < below
				if !token.InFlow && (isOuterDash || isOuterKey) {
					keep = int(token.End)
				}
			}
			if keep > start {
				below = depth(start, int(tokens[0].Start))
			}
		}
		blank(text[keep:end])
	}
	r.text = string(text)
}

// restore moves a document from the patched text to the file.
func (r *repair) restore(doc *Document, edited *patch.Result) {
	var move func(n *Node)
	move = func(n *Node) {
		if n.Span.File == r.file {
			return // reached before, through an alias
		}
		n.Span = r.file.Span(edited.Original(int(n.Span.Start)), edited.Original(int(n.Span.End)))
		for _, item := range n.Items {
			move(item)
		}
		for i := range n.Pairs {
			pair := &n.Pairs[i]
			pair.Key = r.file.Span(edited.Original(int(pair.Key.Start)), edited.Original(int(pair.Key.End)))
			move(pair.Value)
		}
	}
	move(doc.Root)
	for _, n := range doc.Tagged {
		move(n)
	}
	doc.File = r.file
	doc.Problems = nil
	enableComments(doc, r.mode)
}
