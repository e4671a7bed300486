package moreslices

import (
	"strings"
	"testing"
)

func TestWithout(t *testing.T) {
	for _, c := range []struct{ list, others, want string }{
		{"a b c d", "b d", "a c"},
		{"b b d", "a b c e", "d"},
		{"a b", "", "a b"},
		{"", "a", ""},
		// Out of order, it must err by keeping an item.
		{"c a", "a c", "a"},
	} {
		got := Without(strings.Fields(c.list), strings.Fields(c.others), func(item string) string { return item })
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q without %q is %q, want %q", c.list, c.others, got, c.want)
		}
	}
}
