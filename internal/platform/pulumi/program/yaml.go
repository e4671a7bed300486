package program

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
)

// Parse is the syntax.Format of Pulumi's files. They are YAML 1.2, in which "yes" and "1:30" are text and "1e3" is a
// number, so it corrects the scalars that the parser reads by YAML 1.1.
func Parse(f *source.File) *syntax.Document {
	doc := syntax.Parse(f, syntax.Verbatim)
	if !doc.JSON {
		read.Walk(doc.Root, retype)
	}
	return doc
}

var exponentForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
})

func retype(n *syntax.Node) {
	switch n.Kind {
	case syntax.Bool:
		if !strings.EqualFold(n.Text, "true") && !strings.EqualFold(n.Text, "false") {
			n.Kind = syntax.String
			n.Bool = false
		}
	case syntax.Int, syntax.Float:
		if strings.Contains(n.Text, ":") {
			n.Kind = syntax.String
		}
	case syntax.String:
		if n.Style == syntax.Plain && n.Text != "" && n.Text[0] <= '9' {
			retypeNumber(n)
		}
	case syntax.Map:
		for i, pair := range n.Pairs {
			// A key is the text that is written, whatever that would mean as a value.
			if written := pair.Key.Text(); written != pair.Name && !strings.ContainsAny(written, "\"'\n*!|>") {
				n.RenamePair(i, written)
			}
		}
	}
}

func retypeNumber(n *syntax.Node) {
	if octal, err := strconv.ParseInt(n.Text, 0, 64); err == nil {
		n.Kind = syntax.Int
		n.Int = octal
	} else if number, err := strconv.ParseFloat(n.Text, 64); err == nil && exponentForm().MatchString(n.Text) {
		n.Kind = syntax.Float
		n.Float = number
	}
}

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
