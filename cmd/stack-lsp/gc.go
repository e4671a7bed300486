package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// room is how far the heap may grow between two collections, within leastPercent and mostPercent of what is live.
	room                      = 40 << 20
	leastPercent, mostPercent = 40, 400
	// idleBytes is far less than brings on a collection. One that comes sooner was started by the clock.
	idleBytes = 1 << 20
)

// paceCollections gives a small heap room, which keeps typing quick, and a large one little, since the server runs all day.
func paceCollections() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pace(-idleBytes)
	}
}

// pace runs after each collection. It is given how much had been allocated at the one before.
func pace(allocatedBefore int64) {
	live, allocated := metric("/gc/heap/live:bytes"), metric("/gc/heap/allocs:bytes")
	if allocated-allocatedBefore < idleBytes {
		// The runtime collects every two minutes, with nothing to collect, unless only a limit sets it off.
		debug.SetMemoryLimit(metric("/memory/classes/total:bytes") - metric("/memory/classes/heap/released:bytes") + room/4)
		debug.SetGCPercent(-1)
	} else {
		debug.SetGCPercent(int(min(max(100*room/(live+1), leastPercent), mostPercent)))
		debug.SetMemoryLimit(math.MaxInt64)
	}
	runtime.AddCleanup(new([32]byte), pace, allocated)
}

func metric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
