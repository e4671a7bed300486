package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// allowance is the memory that a run may use before it is worth any time to save some.
const allowance = 128 << 20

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
	debug.SetMemoryLimit(max(allowance, int64(live[0].Value.Uint64())*7/4))
	runtime.AddCleanup(new([32]byte), setLimit, struct{}{})
}
