package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector suits the garbage collector to a snapshot that only grows. Left alone, it would run many times
// while the heap is small, and let a large one double.
func paceCollector() {
	const freeHeap, leastPercent, mostPercent = 120 << 20, 35, 1000
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100*freeHeap/int(live[0].Value.Uint64()+1) - 100 //nolint:gosec // A heap is far smaller.
	debug.SetGCPercent(min(max(percent, leastPercent), mostPercent))
	runtime.AddCleanup(new([16]byte), func(struct{}) { paceCollector() }, struct{}{}) // It runs after the next collection.
}
