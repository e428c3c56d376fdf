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
	const (
		// The heap may grow to freeHeap, or by the least share. One that is large anyway gets more room, to save time.
		freeHeap, largeHeap                     = 120 << 20, 170 << 20
		leastPercent, largePercent, mostPercent = 35, 70, 1000
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := int(live[0].Value.Uint64()) //nolint:gosec // A heap is far smaller.
	percent := min(max(100*freeHeap/(size+1)-100, leastPercent), mostPercent)
	if size > largeHeap {
		percent = largePercent
	}
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new([16]byte), func(struct{}) { paceCollector() }, struct{}{}) // It runs after the next collection.
}
