package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// collectLate spares most runs any garbage collection, and keeps a large one close to the memory that it needs.
func collectLate() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(100 << 20)
	// The first collection frees this, and so ends the exception.
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		debug.SetGCPercent(50)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}
