package editor

import (
	"path/filepath"
	"strings"
	"testing"

	"stack-lint/internal/marker"
)

func TestOnlyALargeModuleHasAPreview(t *testing.T) {
	const text = "output \"a\" { value = 1 }\n"
	padding := strings.Repeat("#\n", heavyCheck/2)
	for name, c := range map[string]struct {
		files      map[string]string
		hasPreview bool
	}{
		"small":    {map[string]string{"main.tf": text}, false},
		"large":    {map[string]string{"main.tf": text, "more.tf": padding}, true},
		"new-only": {map[string]string{"main.tf": text, "more.tf": padding, ".stack-lint.yaml": "new-only: true\n"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			dir := (&marker.Archive{Files: c.files, Before: c.files}).Checkout(t)
			path := filepath.Join(dir, "main.tf")
			w, err := Open(dir, Settings{})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = w.Close() })
			s := w.Snapshot(map[string]string{path: text})
			if _, err := s.Check(t.Context(), path); err != nil {
				t.Fatal(err)
			}
			found, ok := s.With(map[string]string{path: "output \"a\" { value = local.b }\n"}).Preview(t.Context(), path)
			if ok != c.hasPreview || ok && (len(found) != 1 || found[0].Rule != "undefined-local") {
				t.Errorf("got %v, %v", found, ok)
			}
		})
	}
}
