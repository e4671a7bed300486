package lifecycle

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stack-lint/internal/stack"
	"stack-lint/internal/stack/load"
)

// As in an editor, several edits are planned against one old version. Then that is itself edited, as by a commit.
func TestAKeptOldVersionChangesNothing(t *testing.T) {
	inEveryWorld(t, func(t *rapid.T, w *world) {
		cache, kept := load.NewCache(), &stack.KeptOld{}
		stated := rapid.Bool().Draw(t, "stated")
		check := func(u update) *stack.Result {
			c := u.trial()
			request := c.request()
			request.Stated = stated
			want := everything(stack.Run(request))
			request = c.request()
			request.Stated, request.Cache, request.KeptOld = stated, cache, kept
			result := stack.Run(request)
			if got := everything(result); !slices.Equal(got, want) {
				t.Fatalf("kept:\n%s\nafresh:\n%s\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"), c.archive(nil))
			}
			return result
		}
		p := newProject(t, w)
		first := check(update{p, p, "none"}).Stack.Previous()
		var u update
		for range 3 {
			u = edited(t, p, changes, rapid.IntRange(1, 3).Draw(t, "edits"))
			if check(u).Stack.Previous() != first {
				t.Fatalf("the old version was evaluated again after %s", u.edits)
			}
		}
		check(update{u.after, p, "undo " + u.edits})
	})
}
