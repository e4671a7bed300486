package moreslices

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// InParallel calls do for each item, on at most so many goroutines, and waits for the calls to end. They start in the
// order of the list. A goroutine takes item after item, as a new one for each would have to grow its stack again.
func InParallel[T any](list []T, goroutines int, do func(i int, item T)) {
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < len(list); i = int(taken.Add(1)) - 1 {
			do(i, list[i])
		}
	}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	for range min(goroutines, len(list)) - 1 {
		helpers.Go(work)
	}
	work()
}

// FilterInParallel is Filter on all cores, for a long list and a quick test.
func FilterInParallel[T any](list []T, keep func(T) bool) []T {
	// To hand out single items would cost as much as to test them.
	const batchSize = 128
	batches := slices.Collect(slices.Chunk(list, batchSize))
	InParallel(batches, runtime.GOMAXPROCS(0), func(i int, batch []T) { batches[i] = Filter(batch, keep) })
	return slices.Concat(batches...)
}
