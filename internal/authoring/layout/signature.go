package layout

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
)

// Signature marks the parts of a function's usage. That may give two forms, as in "text, or [text, {name: value}]".
// Below has the steps from the argument to the cursor.
func Signature(name string, function *model.Function, below []syntax.Step) *answer.Signature {
	prefix := name + ": "
	signature := &answer.Signature{Label: prefix + function.Usage, Doc: function.Doc}
	inList := len(below) > 0 && below[0].Pair == nil
	open := strings.IndexAny(function.Usage, "[{")
	if open < 0 || open > 0 && !inList {
		plain, _, _ := strings.Cut(function.Usage, ", or ")
		signature.Parts = [][2]int{{len(prefix), len(prefix) + len(plain)}}
		return signature
	}
	signature.Parts = partsOf(signature.Label, len(prefix)+open)
	textOf := func(part [2]int) string { return signature.Label[part[0]:part[1]] }
	repeats := textOf(signature.Parts[len(signature.Parts)-1]) == "..."
	if repeats {
		signature.Parts = signature.Parts[:len(signature.Parts)-1]
	}
	switch {
	case len(below) == 0:
		// Nothing is written yet, so the first part is next.
	case inList && repeats:
		signature.Active = min(below[0].Index, len(signature.Parts)-1)
	case inList:
		signature.Active = min(below[0].Index, len(signature.Parts))
	case function.Usage[open] == '{':
		signature.Active = slices.IndexFunc(signature.Parts, func(part [2]int) bool {
			return strings.HasPrefix(textOf(part)+":", below[0].Pair.Name+":")
		})
		if signature.Active < 0 {
			signature.Active = len(signature.Parts)
		}
	}
	return signature
}

// partsOf returns the ranges of the items between the bracket at an offset and the one that closes it.
func partsOf(text string, open int) (parts [][2]int) {
	depth := 0
	start := open + 1
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case ',':
			if depth == 1 {
				parts = append(parts, [2]int{start, i})
				start = i + len(", ")
			}
		}
		if depth == 0 {
			return append(parts, [2]int{start, i})
		}
	}
	return append(parts, [2]int{start, len(text)})
}
