package assist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/syntax"
)

// mostDescribedTokens is the longest list of types or functions whose schemas are loaded, to describe each.
const mostDescribedTokens = 40

// Complete implements authoring.Assistant.
func (a assistant) Complete(path string, offset int) answer.Completions {
	f, cursor := a.openAt(path, offset)
	c := &completer{file: f, Cursor: layout.At(cursor)}
	if f != nil {
		c.gather()
	}
	c.out.Location = authoring.Locate(c.Replaced)
	return c.out
}

// A completer collects the completions for one cursor.
type completer struct {
	*file
	layout.Cursor
	out answer.Completions
}

// An insertion returns the text that a completion inserts, and a fuller snippet if there is one.
type insertion func(*word) (plain, snippet string)

func (c *completer) last() syntax.Step { return c.Path[len(c.Path)-1] }

func (c *completer) gather() {
	c.joinNamespace()
	at := c.placeAt(c.Path[:len(c.Path)-1])
	if c.Role == syntax.Value {
		at = c.inside(at, c.last())
	}
	if inner, isOpen := openAccess(c.Prefix); isOpen {
		if at.computed {
			c.offerSteps(at, inner)
		}
		return
	}
	if c.InText || c.InTag {
		return
	}
	if c.Role == syntax.Value {
		c.offerValues(at)
		if at.computed && at.takes == nil && c.Quote == 0 && c.EndsValue() && c.mayStartCall() {
			c.offerAside(c.callWords(c.Prefix), c.callText)
			c.out.Partial = true // "fn::" and "$" each bring other items
		}
		return
	}
	c.offerKeys(at)
	if c.Role == syntax.KeyOrValue && at.isList && !c.NeedsDash && c.startsLine() {
		// Only a list can stand here, so each item brings its dash.
		c.NeedsDash = true
		c.offerKeys(at.item())
		c.offerValues(at.item())
		c.NeedsDash = false
	} else if c.Role == syntax.KeyOrValue || c.NeedsDash {
		c.offerValues(at)
	}
	if at.computed && at.takes == nil && len(c.last().Node.Pairs) == 1 && c.mayStartCall() {
		// Where the schema has names to offer, the functions would bury them, so those wait for their first letter.
		if len(c.out.Items) == 0 || strings.HasPrefix(c.Prefix, "f") {
			c.offerAside(c.callWords(c.Prefix), c.keyText)
		}
		c.out.Partial = true
	}
	c.out.Expected = c.out.Expected && (c.InFlow || !c.startsLine() || c.Prefix != "")
}

// joinNamespace takes "aws:" in a stack's config for the start of a key. To YAML it is a whole key that awaits its value.
func (c *completer) joinNamespace() {
	if !c.isStack || c.Role != syntax.Value || !c.NeedsSpace || len(c.Path) != 2 || c.last().Pair == nil {
		return
	}
	key := c.last().Pair
	if strings.Contains(key.Name, ":") || key.Key.Text() != key.Name {
		return
	}
	c.Path[1].InKey = true
	c.Role = syntax.Key
	c.NeedsSpace = false
	c.Prefix = key.Name + ":"
	c.Replace.Start = key.Key.Start
	c.Replaced = c.Replace
	c.typed = c.Replace
}

func (c *completer) startsLine() bool { return strings.TrimSpace(layout.LineBefore(c.Replace)) == "" }

// mayStartCall reports whether what is typed may become the name of a function. A path or a sentence does not.
func (c *completer) mayStartCall() bool { return !strings.ContainsAny(c.Prefix, "./ ${") }

// openAccess returns what follows the last "${" of a text, if that is not closed yet. "$${" opens none.
func openAccess(text string) (inner string, isOpen bool) {
	at := strings.LastIndex(text, "${")
	if at < 0 {
		return "", false
	}
	escapes := at - len(strings.TrimRight(text[:at], "$"))
	inner = text[at+len("${"):]
	return inner, escapes%2 == 0 && !strings.Contains(inner, "}")
}

// offerSteps offers the next name in "${...}". Inner is what is typed of that.
func (c *completer) offerSteps(at *place, inner string) {
	start := strings.LastIndexByte(inner, '.') + 1
	if strings.ContainsAny(inner[start:], "[]") {
		return
	}
	var words []*word
	if start == 0 {
		words = c.readable(at)
	} else {
		before := strings.ReplaceAll(inner[:start], `\"`, `"`)
		for _, access := range accessesIn(stringNode("${" + before + "}")) {
			words = c.members(c.follow(access, 0))
		}
	}
	text := c.Replace.File
	offset := int(c.Replace.Start) + len(c.Prefix)
	line := text.Text[offset:text.Line(text.LineOf(offset)).End]
	rest := strings.IndexAny(line+" ", ".[]} \t\"'$/,")
	closing := ""
	if !strings.HasPrefix(line[rest:], "}") && !strings.HasPrefix(line[rest:], ".") && !strings.HasPrefix(line[rest:], "[") {
		rest = 0
		closing = "}"
	}
	c.Replaced = text.Span(offset-len(inner[start:]), offset+rest)
	c.offer(words, func(w *word) (plain, snippet string) {
		step := stepText(w.name)
		if c.Quote == '"' {
			step = strings.ReplaceAll(step, `"`, `\"`)
		}
		if closing == "" {
			return step, ""
		}
		// The cursor stays inside, for the dot that may follow.
		return step + closing, layout.EscapeSnippet(step) + "$0" + layout.EscapeSnippet(closing)
	})
}

// stepText writes a name as a step of an access.
func stepText(name string) string {
	if strings.ContainsAny(name, ".[}") {
		return "[" + strconv.Quote(name) + "]"
	}
	return name
}

// readable returns the names that may be read at a place. A resource or a variable cannot read itself.
func (c *completer) readable(at *place) []*word {
	return slices.DeleteFunc(c.rootWords(), func(w *word) bool {
		if len(c.Path) > 1 && w.name == c.Path[1].Name() && !strings.EqualFold(c.Path[0].Name(), "outputs") {
			return true
		}
		if at.takes == nil {
			return false
		}
		return w.kind != answer.Resource || !at.takes(c.module.Resources.Get(w.name))
	})
}

// offerKeys offers the keys that a map does not have yet.
func (c *completer) offerKeys(at *place) {
	if at.keys == nil {
		return
	}
	last := c.last()
	words := slices.Clone(at.keys())
	for i, pair := range last.Node.Pairs {
		if written := named(words, pair.Name); i != last.Index && written != nil {
			words = slices.DeleteFunc(words, func(w *word) bool { return w == written })
		}
	}
	c.offer(words, c.keyText)
}

// offerValues offers the scalars of a place or the next part of one, and then each name that may be read there.
func (c *completer) offerValues(at *place) {
	if at.values != nil {
		words, start := at.values(c.Prefix)
		if start > 0 {
			c.offerParts(words, start)
			return
		}
		c.out.Partial = c.out.Partial || at.scalar != nil
		c.offer(words, func(w *word) (string, string) {
			plain := c.scalarText(w)
			if at.isResourceType && len(words) <= mostDescribedTokens {
				return plain, c.typeSnippet(w, plain)
			}
			return plain, ""
		})
	}
	isWanted := at.takes != nil || c.Prefix == "$" || c.Prefix == "" && c.Role == syntax.Value
	if !at.computed || !isWanted {
		return
	}
	words := c.readable(at)
	for _, w := range words {
		w.name = "${" + stepText(w.name) + "}"
	}
	write := func(w *word) (string, string) { return c.scalarText(w), "" }
	if at.takes != nil {
		c.offer(words, write)
	} else {
		c.offerAside(words, write)
	}
}

// offerParts offers the last part of a scalar, such as a file in a folder. What is around that stays.
func (c *completer) offerParts(words []*word, start int) {
	rest := c.Replace.Text()[len(c.Prefix):]
	if end := strings.IndexAny(rest, "/[ \"'"); end >= 0 {
		rest = rest[:end]
	}
	wordStart := int(c.Replace.Start)
	c.Replaced = c.Replace.File.Span(wordStart+start, wordStart+len(c.Prefix)+len(rest))
	c.offer(words, func(w *word) (string, string) { return w.name, "" })
}

// offerAside offers words that may stand nearly anywhere, and so are no reason to bring up a list unasked, until
// "fn::" is typed.
func (c *completer) offerAside(words []*word, write insertion) {
	expected := c.out.Expected
	c.offer(words, write)
	c.out.Expected = expected || strings.HasPrefix(c.Prefix, callPrefix)
}

// offer adds words, required ones first and deprecated ones last.
func (c *completer) offer(words []*word, write insertion) {
	words = slices.Clone(words)
	// Filtering is the editor's job, but some editors match only what follows the last colon.
	if _, isOpen := openAccess(c.Prefix); strings.Contains(c.Prefix, ":") && !isOpen {
		c.out.Partial = true
		words = slices.DeleteFunc(words, func(w *word) bool { return !authoring.Matches(c.Prefix, w.name) })
	}
	slices.SortStableFunc(words, func(a, b *word) int {
		return authoring.Rank(a.required, a.deprecated) - authoring.Rank(b.required, b.deprecated)
	})
	for _, w := range words {
		item := answer.Completion{Label: w.name, Kind: w.kind, Detail: w.detail, Deprecated: w.deprecated}
		if w.required {
			item.Detail = strings.TrimSpace(item.Detail + " (required)")
		}
		loadsSchema := w.kind == answer.Type || w.kind == answer.Function || w.kind == answer.Resource
		if w.doc != nil && (!loadsSchema || len(words) <= mostDescribedTokens) {
			item.Doc = w.doc()
		}
		item.Text, item.Snippet = write(w)
		c.out.Items = append(c.out.Items, item)
		c.out.Expected = true
	}
}

// scalarText writes a word as a value. Outside brackets, "${name}" and "rules[*]" need no quotes.
func (c *completer) scalarText(w *word) string {
	withoutBrackets := strings.NewReplacer("${", "x", "}", "", "[*]", "").Replace(w.name)
	return c.Word(w.name, w.isLiteral || !c.InFlow && layout.IsPlain(withoutBrackets))
}

// keyText writes a key with its colon. The snippet also starts the value's line, if that is a map or a list.
func (c *completer) keyText(w *word) (plain, snippet string) {
	plain = c.Word(w.name, false)
	switch {
	case c.HasColon:
		return plain, ""
	case w.opens && !c.InFlow:
		return plain + ":", layout.EscapeSnippet(plain) + ":\n" + c.Margin(c.last().Pair.Key) + "  $0"
	}
	return plain + ": ", ""
}

// callText writes a call where a value is expected. A call is a map, so on a key's line it needs braces. The snippet
// moves it to a line of its own.
func (c *completer) callText(w *word) (plain, snippet string) {
	plain = c.Leading() + "{" + layout.Scalar(w.name, c.JSON) + ": "
	if c.InFlow || c.last().Pair == nil {
		return plain, layout.EscapeSnippet(plain) + `$1\}`
	}
	line := "\n" + strings.Repeat(" ", len(strings.TrimLeft(layout.LineBefore(c.last().Pair.Key), " \t"))) + "  "
	if w.opens {
		return plain, line + w.name + ":" + line + "  $0"
	}
	return plain, line + w.name + ": $0"
}

// typeSnippet writes a type with the properties that it requires, if the resource has none yet.
func (c *completer) typeSnippet(w *word, plain string) string {
	resource := c.last().Node
	hasMore := child(resource, "properties") != nil || child(resource, "get") != nil
	if w.kind != answer.Type || hasMore || c.Role != syntax.Value || c.InFlow || !c.EndsValue() {
		return ""
	}
	t, _ := packages.Resource(c.types(), w.name)
	var lines []string
	for i, name := range (input{file: c.file, owner: t, property: t.Properties}).required() {
		lines = append(lines, fmt.Sprintf("\n  %s: $%d", layout.EscapeSnippet(layout.Scalar(name, false)), i+1))
	}
	if len(lines) == 0 {
		return ""
	}
	return layout.EscapeSnippet(plain) + "\nproperties:" + strings.Join(lines, "")
}
