package assist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

const (
	// filler is put at the cursor, so that there is a word there even if nothing has been typed.
	filler = "zq"
	// mostDescribed is how many types of a list get documentation and a snippet, for which a schema must be unpacked.
	mostDescribed = 30
)

// endings may make whole a conditional or a loop that is typed only up to the cursor.
var endings = []string{"", " : 0", " : 0 => 0", " => 0"}

// bareHeader matches the start of a block whose first label is being typed.
var bareHeader = regexp.MustCompile(`^\s*(resource|data|ephemeral|provider|dynamic)\s+("?)[\w-]*$`)

// A cursor is the place at which to complete.
type cursor struct {
	file   *source.File
	offset int
	// before and after are the two parts of its line.
	before, after string
}

// Complete returns what may be written at an offset.
func (a *assistant) Complete(path string, offset int) answer.Completions {
	a.path = path
	doc, err := a.Loader.Parse(path, reader.Parse)
	if err != nil || offset > len(doc.File.Text) {
		return answer.Completions{}
	}
	line := doc.File.Line(doc.File.LineOf(offset))
	c := cursor{file: doc.File, offset: offset}
	c.before = doc.File.Text[line.Start:offset]
	c.after = doc.File.Text[offset:max(int(line.End), offset)]
	w, ok := a.wordBeingTyped(doc, c)
	if !ok || w.role == asDeclaration || int(w.span.Start) > offset {
		return answer.Completions{}
	}
	if w.holder != nil && w.holder == w.body.Body && w.body.Type == "" {
		w.holder = doc.Root // Only a part of the file has been parsed again.
	}
	return c.complete(w)
}

// restOfWord returns the part of a name that follows the cursor.
func (c cursor) restOfWord() string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return strings.TrimSuffix(c.after, strings.TrimLeft(c.after, letters))
}

// opensBlock reports whether the cursor is in the label of a block that has nothing more yet.
func (c cursor) opensBlock() bool {
	rest := strings.TrimSpace(c.after[len(c.restOfWord()):])
	return bareHeader.MatchString(c.before) && (rest == "" || rest == `"`)
}

// wordBeingTyped parses the block at the cursor again, with the filler in it. Offsets up to the cursor stay the same.
func (a *assistant) wordBeingTyped(doc *syntax.Document, c cursor) (w word, ok bool) {
	text := c.file.Text
	start, end := 0, len(text)
	if doc.Root != nil && !isJSON(a.path) {
		for _, pair := range doc.Root.Pairs {
			if at := int(pair.Key.Start); at <= c.offset {
				start = max(start, at)
			} else {
				end = min(end, at)
			}
		}
	}
	typed := blankLine(start) + text[start:c.offset] + filler + c.restOfWord()
	from := func(offset int) string { return text[offset:max(end, offset)] }
	rest := from(c.offset + len(c.restOfWord()))
	tries := endings
	if c.opensBlock() {
		tries = []string{bareHeader.FindStringSubmatch(c.before)[2] + " {}"}
		rest = from(c.offset + len(c.after))
	}
	for _, ending := range tries {
		patched := reader.Parse(source.NewFile(a.path, typed+ending+rest))
		w, ok = a.wordAt(patched, c.offset)
		if ok || len(patched.Problems) == 0 {
			break
		}
	}
	return w, ok
}

// blankLine returns a text of some length that costs a parser little.
func blankLine(length int) string {
	if length == 0 {
		return ""
	}
	return strings.Repeat(" ", length-1) + "\n"
}

// complete lists what may take the place of a word, which has the filler in it.
func (c cursor) complete(w word) answer.Completions {
	start := int(w.span.Start)
	end := min(max(int(w.span.End)-len(filler), c.offset), c.offset+len(c.after))
	typed := c.file.Text[start:c.offset]
	set := w.names()
	names := set.all(typed)
	if w.role == asPath {
		start += strings.LastIndexByte(typed, '/') + 1
		tail, _, _ := strings.Cut(c.file.Text[c.offset:end], "/")
		end = c.offset + len(tail)
	}
	out := answer.Completions{Partial: w.role == asLabel || w.role == asPath}
	if w.role == asLabel {
		names = slices.DeleteFunc(names, func(name string) bool { return !authoring.Matches(typed, name) })
		// A name with the very text comes before one that only has its letters.
		slices.SortStableFunc(names, func(a, b string) int {
			return authoring.Rank(strings.Contains(a, typed), false) - authoring.Rank(strings.Contains(b, typed), false)
		})
	}
	meanings := c.offered(w, set, names)
	for _, found := range meanings {
		out.Items = append(out.Items, c.item(w, found, c.file.Text[end:c.offset+len(c.after)]))
	}
	if c.opensBlock() {
		end = c.offset + len(c.after)
	}
	out.Location = authoring.Locate(c.file.Span(start, end))
	// A space or a bracket brings up a list only where few things can follow, or the Enter key would accept an item.
	hasChoices := len(meanings) > 0 && meanings[0].kind == answer.Value
	startsList := strings.HasSuffix(c.before, "[") && w.only == nil
	out.Expected = w.role == asLabel || strings.HasSuffix(c.before, "${") ||
		w.role != asKey && !startsList && (hasChoices || w.only != nil)
	return out
}

// offered returns the meanings of the names that are not written yet, required ones first.
func (c cursor) offered(w word, set nameSet, names []string) (meanings []*meaning) {
	written := writtenNames(w.holder, c.offset)
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		found := &meaning{name: name, kind: answer.Type}
		if w.role != asLabel || len(seen) <= mostDescribed {
			found = set.get(name)
		}
		if found == nil {
			continue
		}
		if slices.Contains(written, name) {
			if !found.repeats {
				continue
			}
			found.required = false
		}
		meanings = append(meanings, found)
	}
	slices.SortStableFunc(meanings, func(a, b *meaning) int {
		return authoring.Rank(a.required, a.deprecated) - authoring.Rank(b.required, b.deprecated)
	})
	return meanings
}

func (m *meaning) insertion() string { return cmp.Or(m.text, m.name) }

// takesSnippet reports whether what a snippet would add after a word is not written yet.
func (c cursor) takesSnippet(w word, follows string) bool {
	switch {
	case isJSON(c.file.Path):
		return false
	case w.role == asKey:
		return follows == "" || follows[0] == '}'
	case w.role == asLabel:
		return c.opensBlock()
	}
	return w.role == inExpression && !strings.HasPrefix(follows, "(")
}

// item writes one completion. What follows is the rest of the line after the word.
func (c cursor) item(w word, found *meaning, follows string) answer.Completion {
	item := answer.Completion{
		Label: found.name, Kind: found.kind, Detail: found.detail, Deprecated: found.deprecated, Text: found.insertion(),
	}
	if found.required {
		item.Detail = strings.TrimSpace(item.Detail + " (required)")
	}
	if found.doc != nil {
		item.Doc = found.doc()
	}
	if found.snippet != nil && c.takesSnippet(w, strings.TrimSpace(follows)) {
		item.Snippet = found.snippet()
	}
	if c.opensBlock() {
		opening := strings.TrimPrefix(`"`, bareHeader.FindStringSubmatch(c.before)[2])
		item.Text = opening + item.Text + `"`
		if item.Snippet != "" {
			item.Snippet = opening + item.Snippet
		}
	}
	return item
}
