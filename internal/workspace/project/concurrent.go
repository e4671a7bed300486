package project

import (
	"runtime"

	"stack-lint/internal/moreslices"
)

// forEach calls do for each item, on all cores, and waits for the calls to end.
func forEach[T any](items []T, do func(i int, item T)) {
	moreslices.InParallel(items, runtime.GOMAXPROCS(0), do)
}
