package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// allowance is the memory that a run may use before it is worth any time to save some.
	allowance = 134 << 20
	// plenty is where saving memory again matters more than time.
	plenty = 768 << 20
)

// collectLate spares most runs any garbage collection, and keeps a large one close to the memory that it needs.
func collectLate() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		setLimit(allowance)
	}
}

// setLimit runs again after each collection, which frees the object that it leaves behind. The limit only grows.
func setLimit(limit int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if needed := int64(live[0].Value.Uint64()); needed > allowance/2 {
		limit = max(limit, min(4*needed, max(plenty, needed*3/2)))
	}
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([32]byte), setLimit, limit)
}
