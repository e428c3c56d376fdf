package clustertest

import (
	"flag"
	"testing"
)

// Seeded runs a package's tests with rapid's seed fixed, unless -rapid.seed gives another.
func Seeded(m *testing.M) {
	must(flag.Set("rapid.seed", "1"))
	must(flag.Set("rapid.nofailfile", "true"))
	m.Run()
}
