package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollections gives a small heap room, which keeps typing quick, and a
// large one little, since the server runs all day. It runs again after each collection.
func paceCollections() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const room, leastPercent, mostPercent = 40 << 20, 40, 400
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*room/(live[0].Value.Uint64()+1), leastPercent), mostPercent)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollections() }, struct{}{})
}
