package program

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
)

// Parse is the syntax.Format of Pulumi's files.
func Parse(f *source.File) *syntax.Document { return syntax.Parse(f, syntax.YAML12) }

// problems returns the faults of a document's text. Pulumi refuses a key that is written twice.
func problems(doc *syntax.Document) []model.Diagnostic {
	if len(doc.Problems) == 0 {
		return nil
	}
	found := read.Problems(doc)
	for i, d := range found {
		if d.Rule == model.RuleDuplicateKey {
			found[i] = model.Errorf(d.Rule, d.Span,
				"%s is written twice, which Pulumi refuses", model.Quote(d.Span.Text()))
			for _, first := range d.Related {
				found[i] = found[i].Note(first.Span, "the other one is here")
			}
		}
	}
	return found
}

// aliases reports the YAML aliases under a node. An alias is the anchor's own node, which is written further up.
func aliases(n *syntax.Node, report func(model.Diagnostic)) {
	refuse := func(at source.Span) {
		report(model.Errorf(model.RuleSyntax, at, "Pulumi does not support YAML aliases; use a variable instead"))
	}
	passed := n.Span.Start
	for _, item := range n.Items {
		if item.Span.Start < passed {
			refuse(nextStar(n.Span, passed))
			continue
		}
		aliases(item, report)
		passed = item.Span.End
	}
	for _, pair := range n.Pairs {
		switch {
		case pair.Key.Start < n.Span.Start:
			refuse(nextStar(n.Span, n.Span.Start))
		case pair.Value.Span.Start < pair.Key.Start:
			refuse(nextStar(n.Span, pair.Key.End))
		default:
			aliases(pair.Value, report)
		}
	}
}

// nextStar is the first alias in a span from an offset on.
func nextStar(within source.Span, from int32) source.Span {
	text := within.File.Text
	start := int(from) + max(0, strings.IndexByte(text[from:], '*'))
	length := strings.IndexAny(text[start:]+" ", " \t\r\n,]}")
	return within.File.Span(start, start+length)
}
