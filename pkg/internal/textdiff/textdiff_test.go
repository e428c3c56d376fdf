package textdiff

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
)

func TestMain(m *testing.M) { clustertest.Seeded(m) }

func TestHunks(t *testing.T) {
	got := Unified("old", "new", "a\nb\nc\nd\ne\nf\n", "x\na\nb\nc\nd\ne\n", 1)
	if want := "--- old\n+++ new\n@@ -1,1 +1,2 @@\n+x\n a\n@@ -5,2 +6,1 @@\n e\n-f\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOnlyTheChangedWordsAreMarked(t *testing.T) {
	_, _, lines := Parse(Unified("old", "new", "- --gone=1\nimage: etcd:3.5.9\n", "image: etcd:3.6.9\n", 0))
	if want := []Part{{"image: etcd:3.", false}, {"6", true}, {".9", false}}; !slices.Equal(lines[3].Parts, want) || lines[1].Parts[0].Changed {
		t.Errorf("got %+v", lines)
	}
}

func TestADiffHoldsBothTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOf(rapid.SampledFrom([]string{"a: 1\n", "a: 2\n", "-- b\n", "\n", "@@ é\n"}))
		before, after := strings.Join(text.Draw(t, "before"), ""), strings.Join(text.Draw(t, "after"), "")
		_, _, lines := Parse(Unified("old", "new", before, after, 1000))
		sides := map[Mark]string{}
		for _, line := range lines {
			for _, side := range []Mark{Removed, Added} {
				if line.Mark == Same || line.Mark == side {
					sides[side] += line.Text() + "\n"
				}
			}
		}
		if before != after && (sides[Removed] != before || sides[Added] != after) {
			t.Fatalf("got %q", sides)
		}
	})
}
