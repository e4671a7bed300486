package assist

import (
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/syntax"
)

// Signature describes the innermost call whose parentheses hold an offset.
func (a *assistant) Signature(path string, offset int) *answer.Signature {
	var call *syntax.Node
	w := a.around(offset)
	w.onCall = func(n *syntax.Node) {
		text := n.Span.Text()
		isUnclosed := strings.Count(text, "(") > strings.Count(text, ")")
		if int(n.Items[0].Span.End) < offset && (offset < int(n.Span.End) || isUnclosed) {
			call = n
		}
	}
	w.walk(a.open(path))
	if call == nil || evaluate.Function(call.Items[0].Text) == nil {
		return nil
	}
	function := evaluate.Function(call.Items[0].Text)
	found := &answer.Signature{Label: function.Usage, Doc: function.Doc, Parts: parametersOf(function.Usage)}
	for _, argument := range call.Items[1:] {
		if end := int(argument.Span.End); end <= offset && strings.Contains(call.Span.File.Text[end:offset], ",") {
			found.Active++
		}
	}
	if function.Max < 0 {
		found.Active = min(found.Active, len(found.Parts)-1)
	}
	found.Active = min(max(found.Active, 0), len(found.Parts))
	return found
}

// parametersOf returns the ranges of the parameters in a signature such as "join(separator string, lists list(string)...)".
func parametersOf(usage string) (parts [][2]int) {
	start := strings.IndexByte(usage, '(') + 1
	depth := 0
	for at := start; at < len(usage) && depth >= 0; at++ {
		switch usage[at] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if at > start && (depth < 0 || depth == 0 && usage[at] == ',') {
			parts = append(parts, [2]int{start, at})
			start = at + len(", ")
		}
	}
	return parts
}
