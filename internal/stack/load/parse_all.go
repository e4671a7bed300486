package load

import (
	"runtime"

	"golang.org/x/sync/errgroup"

	"stack-lint/internal/syntax"
)

// ParseAhead parses several files side by side, so that Files.Parse has their trees at hand.
func ParseAhead(files Files, paths []string, formatOf func(path string) syntax.Format) {
	r, ok := files.(recorder)
	if !ok || len(paths) < 2 {
		return
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for _, path := range paths {
		if loaded := r.loader.load(path); loaded.err == nil {
			group.Go(func() error {
				// The panic happens again in Files.Parse, on the goroutine whose caller reports it.
				defer func() { _ = recover() }()
				loaded.document(r.key, formatOf(path))
				return nil
			})
		}
	}
	_ = group.Wait()
}
