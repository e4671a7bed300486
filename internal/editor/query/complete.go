package query

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
)

const (
	// placeholder is the word at the cursor while an environment is read, since its reader drops empty ones.
	placeholder = "\uFDD2"
	// maxDescribed is the longest list whose items get details and documentation. A longer one
	// can only be of types, whose schemas take too long to load, so it gives their names alone.
	maxDescribed = 400
	// longestNewFile is the size up to which a file may be a template that has only been begun. It has room for a licence.
	longestNewFile = 4 << 10
)

// Complete returns what may be written at an offset, best first. The text need
// not parse: it is first repaired around the cursor, so that a key without its
// colon or a string without its closing quote is still understood.
func (p *Project) Complete(path string, offset int) answer.Completions {
	text, err := p.Loader.Read(path)
	if err != nil {
		return answer.Completions{}
	}
	doc, cursor := syntax.Repair(text, offset, p.Platform.Grammar().Mode)
	if doc.Root == nil || cursor.Role == syntax.Nothing || len(cursor.Path) == 0 {
		return answer.Completions{Location: authoring.Locate(cursor.Replace)}
	}
	environment := p.IsEnvironment(path)
	if environment {
		insertPlaceholder(cursor)
	}
	c := newCompleter(p.cache(fileKey{path, environment}, p.readRepaired(doc, environment)), cursor)
	c.gather()
	return c.result()
}

// insertPlaceholder puts the placeholder at the cursor, in the parsed tree only. A key gets a value too, if it has none.
func insertPlaceholder(cursor syntax.Cursor) {
	last := cursor.Path[len(cursor.Path)-1]
	last.Target().Text = placeholder
	if last.InKey {
		last.Pair.Name = placeholder
		if node := last.Pair.Value; node.Kind == syntax.Null {
			node.Kind = syntax.String
			node.Text = "x"
		}
	}
}

// completer collects the completions for one cursor. This file chooses the names
// to offer, and complete_text.go writes the text that each of them inserts.
type completer struct {
	*file
	layout.Cursor
	out answer.Completions
}

func newCompleter(f *file, cursor syntax.Cursor) *completer {
	return &completer{file: f, Cursor: layout.At(cursor)}
}

func (c *completer) result() answer.Completions {
	c.out.Location = authoring.Locate(c.Replaced)
	return c.out
}

// gather finds the slot at the cursor, and offers its keys, values or functions, as the cursor's place allows.
func (c *completer) gather() {
	last := c.Path[len(c.Path)-1]
	above := c.Path[:len(c.Path)-1]
	atSectionName := len(above) == 0 && last.InKey
	if c.environment != nil && !atSectionName {
		if s := c.environmentSlot(c.Replace); s != nil {
			if last.InKey {
				c.offerKeys(s.values, last.Node)
			} else {
				c.offerValues(s, last)
			}
			return
		}
	}
	if c.Role == syntax.Value {
		s := c.slotAt(c.Path)
		if !c.InTag {
			c.offerValues(c.contentSlot(s, last.Target()), last)
		}
		isBareWord := c.Tag == "" && c.Quote == 0 && !c.InText
		if c.InTag || isBareWord {
			c.offerCalls(s, c.callText)
		}
		return
	}
	s := c.contentSlot(c.slotAt(above), last.Node)
	c.offerKeys(s.keys, last.Node)
	if c.Role == syntax.KeyOrValue || c.NeedsDash {
		c.offerValues(s, last)
	}
	if len(last.Node.Pairs) == 1 { // a call is a map with one key
		c.offerCalls(s, c.keyText)
	}
	c.out.Expected = c.out.Expected && c.InFlow
}

// offerKeys offers the keys that a map does not have yet.
func (c *completer) offerKeys(set nameSet, parent *syntax.Node) {
	written := map[string]bool{}
	last := c.Path[len(c.Path)-1]
	for i, pair := range parent.Pairs {
		beingTyped := last.InKey && last.Pair == &parent.Pairs[i]
		if !beingTyped {
			written[pair.Name] = true
		}
	}
	c.offer(set, c.Prefix, func(name string) bool { return !written[name] }, c.keyText)
}

// offerValues offers the scalars of a slot, or the next part of one, such as a file in a folder.
func (c *completer) offerValues(s *slot, at syntax.Step) {
	set := s.values
	start := 0
	if s.completePart != nil {
		set, start = s.completePart(c.Prefix)
	} else if c.InText {
		return
	}
	write := func(found *meaning) (string, string) { return c.valueText(found, s, at) }
	if start > 0 || c.InText {
		// Only the last part of the word is replaced, and what is around it stays.
		rest := c.Replace.Text()[len(c.Prefix):]
		if end := strings.IndexAny(rest, "/} \"'"); end >= 0 {
			rest = rest[:end]
		}
		wordStart := int(c.Replace.Start)
		c.Replaced = c.Replace.File.Span(wordStart+start, wordStart+len(c.Prefix)+len(rest))
		write = func(found *meaning) (string, string) { return found.name, "" }
	}
	c.offer(set, c.Prefix[start:], nil, write)
}

// offerCalls offers the functions of a slot. They may stand nearly anywhere, so they leave Expected as it is.
func (c *completer) offerCalls(s *slot, write insertion) {
	if s.calls == nil {
		return
	}
	expected := c.out.Expected
	set := c.functions(s)
	if c.InTag {
		set.list = func() []string {
			return slices.DeleteFunc(c.functions(s).all(), func(name string) bool { return c.tagOf(name) == "" })
		}
	}
	first := len(c.out.Items)
	c.offer(set, "", nil, write)
	for i := first; i < len(c.out.Items) && c.Role == syntax.Value; i++ {
		c.out.Items[i].Label = cmp.Or(c.tagOf(c.out.Items[i].Label), c.out.Items[i].Label)
	}
	c.out.Expected = expected
}

// insertion returns the text that a completion inserts, and a fuller snippet if there is one.
type insertion func(*meaning) (plain, snippet string)

// offer adds the wanted names of a set, required ones first and deprecated ones last. A nil wanted takes all.
func (c *completer) offer(set nameSet, typed string, wanted func(string) bool, write insertion) {
	list := union(set).all() // a copy, without repeats
	// Filtering is the editor's job, but some editors match only what follows the last colon.
	if len(list) > maxDescribed || isQualified(typed) {
		c.out.Partial = true
		list = slices.DeleteFunc(list, func(name string) bool { return !authoring.Matches(typed, name) })
	}
	var meanings []*meaning
	for _, name := range list {
		if name == "" || name == placeholder || wanted != nil && !wanted(name) {
			continue
		}
		found := &meaning{name: name, kind: answer.Type}
		if len(list) <= maxDescribed || !isQualified(name) {
			found = set.get(name)
		}
		if found != nil && !found.hidden {
			meanings = append(meanings, found)
		}
	}
	rank := func(found *meaning) int { return authoring.Rank(found.required, found.deprecated) }
	slices.SortStableFunc(meanings, func(a, b *meaning) int { return rank(a) - rank(b) })
	for _, found := range meanings {
		item := answer.Completion{Label: found.name, Kind: found.kind, Detail: found.detail, Deprecated: found.deprecated}
		if found.required {
			item.Detail = strings.TrimSpace(item.Detail + " (required)")
		}
		if found.doc != nil {
			item.Doc = found.doc()
		}
		item.Text, item.Snippet = write(found)
		c.out.Items = append(c.out.Items, item)
		c.out.Expected = true
	}
}

// CompleteFirstKey completes the first key of a new file, which belongs to no
// platform yet. It offers the keys that declare a template's version, but only
// once two letters match, so that it stays quiet in YAML files of other kinds.
func CompleteFirstKey(text *source.File, offset int, platforms func() []*stack.Platform) answer.Completions {
	if len(text.Text) > longestNewFile {
		return answer.Completions{}
	}
	doc, cursor := syntax.Repair(text, offset, syntax.Verbatim)
	if doc.Root == nil || len(doc.Root.Pairs) != 1 || len(cursor.Path) != 1 || cursor.Role != syntax.Key {
		return answer.Completions{}
	}
	c := newCompleter(nil, cursor)
	c.out.Partial = true
	var keys []string
	for _, platform := range platforms() {
		for _, dialect := range platform.Grammar().Dialects {
			matches := strings.HasPrefix(strings.ToLower(dialect.VersionKey), strings.ToLower(c.Prefix))
			if matches && len(c.Prefix) >= 2 {
				keys = append(keys, dialect.VersionKey)
			}
		}
	}
	c.offer(setOf(answer.Keyword, keys...), c.Prefix, nil, c.keyText)
	return c.result()
}
