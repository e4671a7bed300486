package model

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"stack-lint/internal/value"
)

// Quote writes a name for a message, cut short if it is too long to be one.
func Quote(name string) string {
	const longest = 120
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "") + "…"
	}
	mayNeedEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if !strings.ContainsFunc(name, mayNeedEscape) {
		return `"` + name + `"`
	}
	// The key in an address such as disk["a"] is quoted already, and is easier to read and to copy as it stands.
	if bare := keyQuotes.Replace(name); bare != name && strconv.Quote(bare) == `"`+bare+`"` {
		return `"` + name + `"`
	}
	return strconv.Quote(name)
}

var keyQuotes = strings.NewReplacer(`["`, "[", `"]`, "]")

// QuoteKey is Quote for a key of a map, or for the text of a string, which may be secret.
func QuoteKey(holder *value.Value, name string) string {
	if holder.Secret {
		return "(hidden)"
	}
	return Quote(name)
}

// Join lists words as in a sentence: "a, b or c".
func Join(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// hopNote describes a hop. It has no message if the hop is not worth one.
func hopNote(hop value.Hop, own HopWords) Related {
	format := map[value.HopKind]string{
		value.ReadParameter: "parameter %s is read here",
		value.Pass:          "it is passed to a nested template as %s",
		value.ReadAttribute: "%s is read here",
		value.ReadFile:      "file %s is read here",
		value.Branch:        "condition %s decides here",
		value.Alias:         "%s is mapped here",
	}[hop.Kind]
	format = cmp.Or(own[hop.Kind], format)
	switch {
	case format == "" || !hop.Span.Valid():
		return Related{}
	case hop.Name == "":
		return Related{hop.Span, "a condition decides here"}
	}
	return Related{hop.Span, fmt.Sprintf(format, Quote(hop.Name))}
}

// Way returns the notes that show how a value got to where it is used. The hops are given from the use back to
// the origin, and the notes run from the origin to the use.
func Way(hops []value.Hop) []Related { return HopWords(nil).Way(hops) }

// HopWords are a platform's own notes for some kinds of hop. Each has a %s for the hop's name.
type HopWords map[value.HopKind]string

// Way is the function of that name, in these words.
func (own HopWords) Way(hops []value.Hop) []Related {
	var way []Related
	for i := len(hops) - 1; i >= 0; i-- {
		if note := hopNote(hops[i], own); note.Message != "" {
			way = append(way, note)
		}
	}
	return way
}
