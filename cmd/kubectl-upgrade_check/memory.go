package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector trades memory for time, within what the manual promises. The user's own settings go first.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		followHeap()
	}
}

// followHeap sets a limit that leaves the heap room to grow by half at least.
func followHeap() {
	// With the program itself, these stay below 250 MiB and 1 GiB. The step between them is a ramp, so that a
	// passing peak costs little.
	const small, large, ramp, overhead = 170 << 20, 880 << 20, 8, 20 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	needed := int64(live[0].Value.Uint64())*3/2 + overhead //nolint:gosec // A heap is far smaller.
	debug.SetMemoryLimit(max(small, needed, min(small+ramp*(needed-small), large)))
	runtime.AddCleanup(new([16]byte), func(struct{}) { followHeap() }, struct{}{}) // It runs after the next collection.
}
