package cluster

import "strings"

// What a snapshot keeps would otherwise lie scattered among the garbage of decoding. There it pins far more memory
// than it fills, and costs the collector a cache miss for each pointer.

// slab hands out values that lie side by side.
type slab[T any] struct{ free []T }

func (s *slab[T]) keep(value T) *T {
	const chunk = 128
	if len(s.free) == 0 {
		s.free = make([]T, chunk)
	}
	kept := &s.free[0]
	*kept, s.free = value, s.free[1:]
	return kept
}

// textSlab is a slab for strings.
type textSlab struct{ chunk strings.Builder }

func (s *textSlab) keep(text string) string {
	const chunk = 32 << 10
	if s.chunk.Cap()-s.chunk.Len() < len(text) {
		s.chunk.Reset()
		s.chunk.Grow(max(chunk, len(text)))
	}
	start := s.chunk.Len()
	s.chunk.WriteString(text)
	return s.chunk.String()[start:]
}
