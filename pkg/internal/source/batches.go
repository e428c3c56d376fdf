package source

import (
	"hash/maphash"
	"runtime"
	"sync"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// fanOut shares a dump's objects among workers, in batches whose memory is used again.
type fanOut struct {
	lanes   []*lane
	seed    maphash.Seed
	workers sync.WaitGroup
}

type lane struct {
	filling    *batch
	full, free chan *batch
}

type batch struct {
	objects []queued
	data    []byte
}

type queued struct {
	document.Object
	file string
}

const batchSize, batchesPerWorker, mostWorkers = 256 << 10, 4, 8

// newFanOut calls newWorker once for each core. An object is a worker's only until it returns.
func newFanOut(newWorker func() func(queued)) *fanOut {
	f := &fanOut{seed: maphash.MakeSeed()}
	for range min(runtime.GOMAXPROCS(0), mostWorkers) {
		l, work := &lane{filling: &batch{}, full: make(chan *batch, batchesPerWorker), free: make(chan *batch, batchesPerWorker)}, newWorker()
		for range batchesPerWorker - 1 {
			l.free <- &batch{}
		}
		f.lanes = append(f.lanes, l)
		f.workers.Go(func() {
			for next := range l.full {
				for _, object := range next.objects {
					work(object)
				}
				clear(next.objects)
				next.objects, next.data = next.objects[:0], next.data[:0]
				l.free <- next
			}
		})
	}
	return f
}

// add gives all copies of an object to one worker, so that the last one wins.
func (f *fanOut) add(file string, object document.Object) {
	l := f.lanes[maphash.String(f.seed, document.Name(object.JSON))%uint64(len(f.lanes))]
	b, start := l.filling, len(l.filling.data)
	b.data = append(b.data, object.JSON...)
	object.JSON = b.data[start:len(b.data):len(b.data)]
	if b.objects = append(b.objects, queued{object, file}); len(b.data) >= batchSize {
		l.full <- b
		l.filling = <-l.free
	}
}

// wait hands over what is left, and ends the workers.
func (f *fanOut) wait() {
	for _, l := range f.lanes {
		l.full <- l.filling
		close(l.full)
	}
	f.workers.Wait()
}
