package reader

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// textFindings returns the faults of how a file is written, whatever it declares.
func textFindings(doc *syntax.Document) []model.Diagnostic {
	findings := read.Problems(doc)
	if doc.JSON || isBroken(doc) {
		return findings
	}
	text := doc.File.Text
	if at := strings.IndexByte(text, '\r'); at >= 0 && !strings.Contains(text, "\n") && len(doc.Root.Pairs) == 0 {
		d := model.Errorf(model.RuleSyntax, doc.File.Span(at, at),
			"a carriage return alone does not end a line, so the whole file is one comment; save it with LF or CRLF")
		findings = append(findings, d.As(model.Warning))
	}
	for _, pair := range doc.Root.Pairs {
		findings = appendDottedKeys(findings, &pair)
	}
	return findings
}

// appendDottedKeys reports the keys such as a.b under a pair, which could be meant as a text or as a reference.
func appendDottedKeys(findings []model.Diagnostic, pair *syntax.Pair) []model.Diagnostic {
	if pair.Value.Tag == hcl.Block {
		for i := range pair.Value.Pairs {
			// The keys of that argument are the names of providers, and never evaluated.
			if pair.Value.Pairs[i].Name != "providers" {
				findings = appendDottedKeys(findings, &pair.Value.Pairs[i])
			}
		}
		return findings
	}
	read.Walk(pair.Value, func(n *syntax.Node) {
		for i := 0; n.Tag == hcl.Object && i < len(n.Items); i += 2 {
			key := n.Items[i]
			after := strings.TrimLeft(key.Span.File.Text[key.Span.End:], " \t")
			isBare := strings.HasPrefix(after, "=") || strings.HasPrefix(after, ":")
			if isBare && traversalOf(key).isStatic() {
				d := model.Errorf(model.RuleExpression, key.Span,
					"put this key in parentheses if it is a reference, or in quotes if it is a text")
				d.Fixes = []model.Fix{
					{Title: "Put it in parentheses", Edits: []model.Edit{{Span: key.Span, Text: "(" + key.Span.Text() + ")"}}},
				}
				findings = append(findings, d)
			}
		}
	})
	return findings
}
