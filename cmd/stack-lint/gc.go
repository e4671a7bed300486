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
		setLimit(struct{}{})
	}
}

// setLimit runs again after each collection, which frees the object that it leaves behind.
func setLimit(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	limit := int64(allowance)
	if needed := int64(live[0].Value.Uint64()); needed > allowance*5/8 {
		limit = min(3*needed, max(plenty, needed*3/2))
	}
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([32]byte), setLimit, struct{}{})
}
