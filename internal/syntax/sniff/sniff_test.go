package sniff

import "testing"

func TestMentionsPassesOverComments(t *testing.T) {
	for text, want := range map[string]bool{
		"":                          false,
		"word:":                     true,
		"  # word, word":            false,
		"# word\nword:":             true,
		"# word\r\n# word\r\nother": false,
		"# note\rword:":             true,
		"a: '#'\n\"word\": 1":       true,
	} {
		if got := Mentions(text, "word"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
