package hcl_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	library "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

func file(text string) *source.File { return source.NewFile("/main.tf", text) }

// show writes a tree on one line.
func show(n *syntax.Node) string {
	var parts []string
	for _, pair := range n.Pairs {
		parts = append(parts, pair.Name+"="+show(pair.Value))
	}
	if n.Kind == syntax.Map {
		return strings.TrimPrefix(n.Tag, hcl.Block) + "{" + strings.Join(parts, " ") + "}"
	}
	for _, item := range n.Items {
		parts = append(parts, show(item))
	}
	switch {
	case n.Kind == syntax.List || len(parts) > 0:
		return n.Tag + "[" + strings.Join(parts, " ") + "]"
	case n.Kind == syntax.Null && n.Tag != "":
		return n.Tag
	case n.Kind == syntax.String && n.Tag == "":
		return "'" + n.Text + "'"
	}
	return n.Text
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		`(var.a[0] + -1) * -b`:         `*[+[index[attribute[var 'a'] 0] -1] negate[b]]`,
		`"${a}"`:                       `a`,
		`"x$${y} ${f(a...)}"`:          `template['x${y} ' expanded call['f' a]]`,
		`a[*].b.0`:                     `splat[a index[attribute[item 'b'] 0]]`,
		`{a = 1, "b c": null}`:         `{a=1 b c=null}`,
		`{(a) = true}`:                 `object[a true]`,
		`[for k, v in m : v if !k]`:    `for{key_name='k' value_name='v' in=m value=v if=![k]}`,
		`"%{if a}b%{else}c%{endif}"`:   `template[if[a 'b' 'c']]`,
		"<<-E\n  a\n   b\n  E\n":       "'a\n b\n'",
		`provider::aws::arn_parse("")`: `call['provider::aws::arn_parse' '']`,
	} {
		doc := hcl.ParseExpression(file(text))
		if doc.Root == nil {
			t.Errorf("%s is refused: %s", text, doc.Problems[0].Message)
		} else if got := show(doc.Root); got != want {
			t.Errorf("%s gives %s, not %s", text, got, want)
		}
	}
}

func TestHalfTyped(t *testing.T) {
	const before, after = "a \"x\" {\n  p = 1\n  ", "\n  q = 2\n}\n\nb {\n  r = 3\n}\n"
	for _, c := range []struct{ typed, tree, message string }{
		{`v = web.`, `v=invalid[attribute[web invalid]]`, "expected a name after the dot"},
		{`v =`, `v=invalid`, "expected a value"},
		{`v`, `v=invalid`, `expected "="`},
		{`v: 1`, `v=1`, `takes "=", not ":"`},
		{`v = "secret`, `v=invalid['secret']`, "string is not closed"},
		{`v = "a${var.`, `v=invalid[template['a' attribute[var invalid]]]`, `"${" is never closed`},
		{`v = "${var.x"`, `v=invalid`, `"${" is never closed`},
		{`v = [a, f(b`, `v=invalid[[a call['f' b]]]`, `"(" is never closed`},
		{"v = {\n    k = var.", `v=invalid[{k=attribute[var invalid]}]`, `"{" is never closed`},
		{"v = {\n    k = 1", `v=invalid[{k=1}]`, `"{" is never closed`},
		{"v = <<E\n    text", "v=invalid['    text\n']", "heredoc is never closed"},
		{"v {\n    k = 1", `v[0]={k=1}`, `"{" is never closed`},
		{`v = 'secret'`, `v=invalid`, "double quotes"},
		{`v = 1]`, `v=invalid`, "closes nothing"},
		{"v\u00a0= 1", "v\u00a0=1", "U+00A0"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			doc := hcl.Parse(file(strings.ReplaceAll(before+c.typed+after, "\n", lineEnd)))
			want := "{a.x[0]={p=1 " + c.tree + " q=2} b[0]={r=3}}"
			if got := strings.ReplaceAll(show(doc.Root), "\r", ""); got != want {
				t.Errorf("%q gives %s, not %s", c.typed, got, want)
			}
			if len(doc.Problems) != 1 {
				t.Fatalf("%q has the problems %v", c.typed, doc.Problems)
			}
			problem := doc.Problems[0]
			line := doc.File.LineOf(int(problem.Span.Start))
			if line != 3 || !strings.Contains(problem.Message, c.message) || strings.Contains(problem.Message, "secret") {
				t.Errorf("%q is explained on line %d as: %s", c.typed, line, problem.Message)
			}
		}
	}
}

func TestComments(t *testing.T) {
	doc := hcl.Parse(file("# one\r\na = \"# no ${b /* two */}\" // three\nc = <<E\n# no\nE\n"))
	var got []string
	for _, comment := range doc.Comments() {
		got = append(got, comment.Text())
	}
	if want := "# one|/* two */|// three"; strings.Join(got, "|") != want {
		t.Errorf("the comments are %q, not %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ start, repeated, end string }{
		{"a = ", "[", ""}, {"a = ", "!", "b"}, {"a = ", "b ? c == d : ", "e"}, {"a = b", "[*]", ""}, {"a = b", ".c", ""},
		{"a = 1", "+1", ""}, {"a = {for b in c : b => ", "!\n", "b}"},
		{"a = ", `"${`, ""}, {`a = "`, "%{if b}", `"`}, {"", "a {\n", ""}, {"a = ", "1", ""}, {"a = [", "1,1,1,", "]"},
		{"a = <<E\n", "text\n", "E\n"}, {`a = "`, "$ ", `"`}, {"a = \"\nb = ", "(", ""},
	} {
		doc := hcl.Parse(file(c.start + strings.Repeat(c.repeated, 100_000) + c.end))
		if doc.Root != nil || doc.Problems[0].Kind != syntax.OverLimit {
			t.Errorf("many of %q are not refused: %s", c.repeated, doc.Problems[0].Message)
		}
	}
}

func TestJSON(t *testing.T) {
	shape := &hcl.Shape{Blocks: []*hcl.Shape{{
		Type: "a", Labels: []string{"name"}, Open: true, Arguments: []hcl.Argument{{Name: "to", Notation: hcl.Expressions}},
	}}}
	doc := hcl.ParseJSON(file(`{"a": {"x": {"//": "c", "to": ["b.c"]}}, "a": [{"y": {"v": "\n\u00e9${d[\"e\"].f}"}}]}`), shape)
	want := "{a.x[0]={to=[attribute[b 'c']]} a.y[0]={v=template['\né' attribute[index[d 'e'] 'f']]}}"
	if got := show(doc.Root); got != want {
		t.Fatalf("the tree is %s, not %s", got, want)
	}
	if got := doc.Root.Get("a.y[0]").Get("v").Items[1].Span.Text(); got != `d[\"e\"].f` {
		t.Errorf("the reference spans %s", got)
	}
}

const sample = `resource "aws_instance" "web%d" {
  count = var.on ? 1 : 0 # why
  name  = "web-${var.env}-%%{if a}b%%{endif}$${c}"
  tags = merge(local.tags, {
    Name = [for k, v in var.names : upper(v) if k != "\""]
  })
  user_data = <<-EOT
    echo ${aws_s3_bucket.logs[*].id}
  EOT
  ebs_block_device { size = 10 }
}
`

// However a file is mangled, we refuse it exactly if the library does, and every span lies in the file.
func TestMangledFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("{|}|[|]|(|)|\"|${|%{|$|%|\\|\n|\r\n|\r|.|,|=|<<EOT\n|EOT|/*|*/|#|é|\xff| |~|-|1|for ", "|")
	for range 1500 {
		text := fmt.Sprintf(sample, 1)
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text))
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(len(text), at+random.IntN(4)):]
		}
		doc := hcl.Parse(file(text))
		_, diagnostics := hclsyntax.ParseConfig([]byte(text), "", library.InitialPos)
		refused := len(doc.Problems) > 0 && doc.Problems[0].Kind == syntax.Malformed
		if refused != diagnostics.HasErrors() || refused && len(doc.Problems) != 1 {
			t.Fatalf("%q has the problems %v, and the library says: %v", text, len(doc.Problems), diagnostics)
		}
		var check func(n *syntax.Node)
		check = func(n *syntax.Node) {
			if n.Span.Start < 0 || n.Span.Start > n.Span.End || int(n.Span.End) > len(text) {
				t.Fatalf("%q has a node from %d to %d", text, n.Span.Start, n.Span.End)
			}
			for _, item := range n.Items {
				check(item)
			}
			for _, pair := range n.Pairs {
				check(pair.Value)
			}
		}
		check(doc.Root)
	}
}

func BenchmarkParse4000Lines(b *testing.B) {
	var text strings.Builder
	for i := range 4000 / strings.Count(sample, "\n") {
		fmt.Fprintf(&text, sample, i)
	}
	b.Run("ours", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			hcl.Parse(file(text.String()))
		}
	})
	b.Run("library alone", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			_, _ = hclsyntax.ParseConfig([]byte(text.String()), "", library.InitialPos)
		}
	})
}
