package yaml

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax/tree"
)

// everyday are texts that the shortcut must read. Between them they have all that it knows.
var everyday = []string{
	"# top\n---\na: 1\nb:\n  c: two words  # why\n\n  d:\ne: é:x#y\n\"f\" : ~\n'g':\n  h",
	"a:\n- 1\n-\n- - x\n  - y\n- k: v\n  l:\n  - -1\n-\n  m: n\nb:\n    - c\n",
	"- a: 1\n  b: |\n    c\n- d\n  e\n-\n",
	"a: one\n  two\n\n   - three\n# end\nb:\n  - x\n   y\n",
	"a: 'it''s'\nb: \"x\\n\\\"y\\\\ \"\nc: \"one  \n  two\n\n three\"\nd: ''\n",
	"a: |\n\n  one\n   two\t3\n    \n\n  # four\n # five\nb: |-\n x\n\nc: |+\n  y\n\nd:\n- |\n z",
	"a: >\n  one\n  two\n\n  three\n    four\n  five\nb: >-\n  x\n  y\n\n",
	"a: {b: [1, c d, 'e', {f: g},], \"h\":i, j: [], k: {}}\nl: [\n  m:n, # why\n  {o:\n p}\n]\n",
	"a: [b: c, 'd': [e], f : {g: h}\n]\ni: [0, Fn::GetAZs: !Ref j]\n",
	"a: !Ref b\nc: !If\n- d\n- !Sub |\n  e\nf: !Join ['', [!Ref g, !GetAtt h.i]]\nj:\n  !Map\n  k: l\nm: !GetAZs\nn: &o\n",
	"a: &x\n  b: &y 1\nc: *y\nd:\n  <<: *x\n  e: [*y, &z {f: *x}]\na: 2\n",
}

func TestShortcutReadsEverydayTexts(t *testing.T) {
	for _, text := range everyday {
		if !agreesWithLibrary(t, text) {
			t.Errorf("the shortcut gave up on %q", text)
		}
	}
}

func TestShortcutAgreesWithLibraryOnEditedTexts(t *testing.T) {
	pieces := append(strings.Split(" \n\t:-?,[]{}#&*!|>'\"%@`\\+2aé=\r\u0085\u00a0", ""),
		"", "", "  ", "\n", "\n\n", "\n  ", ": ", "- ", " #", "---", "\n---\n", "\n...\n", "<<", "*x", "&w ", "!T ", "k: ")
	random := rand.New(rand.NewPCG(1, 2))
	const texts = 50_000
	read := 0
	for range texts {
		text := everyday[random.IntN(len(everyday))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text) + 1)
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(at+random.IntN(3), len(text)):]
		}
		if agreesWithLibrary(t, text) {
			read++
		}
	}
	if read < texts/10 {
		t.Errorf("the shortcut read only %d texts", read)
	}
}

func FuzzShortcut(f *testing.F) {
	for _, text := range everyday {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agreesWithLibrary(t, text) })
}

// agreesWithLibrary reports whether the shortcut reads a text, and fails if the library then gives another document.
func agreesWithLibrary(t *testing.T, text string) bool {
	t.Helper()
	s := shortcuts.Get().(*shortcut)
	defer shortcuts.Put(s)
	if s.read(text, 0) == nil {
		return false
	}
	f := source.NewFile("a.yaml", text)
	got := describeDocument(parse(f, 0, len(text), false, s))
	want := describeDocument(parse(f, 0, len(text), false, nil))
	if got != want {
		t.Fatalf("on %q the shortcut gives\n%s\nand the library\n%s", text, got, want)
	}
	return true
}

func describeDocument(doc *tree.Document) string {
	var out strings.Builder
	var describe func(n *tree.Node)
	describe = func(n *tree.Node) {
		fmt.Fprintf(&out, "(%d %d %d-%d %q %q %t", n.Kind, n.Style, n.Span.Start, n.Span.End, n.Tag, n.Text, slices.Contains(doc.Tagged, n))
		for _, item := range n.Items {
			describe(item)
		}
		for _, pair := range n.Pairs {
			fmt.Fprintf(&out, "\n%q %d-%d ", pair.Name, pair.Key.Start, pair.Key.End)
			describe(pair.Value)
		}
		out.WriteString(")")
	}
	if doc.Root != nil {
		describe(doc.Root)
	}
	for _, problem := range doc.Problems {
		fmt.Fprintf(&out, "\n%d-%d %s", problem.Span.Start, problem.Span.End, problem.Message)
	}
	return out.String()
}
