package placement

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
)

func TestMain(m *testing.M) { clustertest.Seeded(m) }

func TestAVolumeReachesTheNodesThatTheSchedulersMatcherPicks(t *testing.T) {
	requirement := rapid.Custom(func(t *rapid.T) corev1.NodeSelectorRequirement {
		return corev1.NodeSelectorRequirement{
			Key:      rapid.SampledFrom([]string{"zone", "rack", corev1.LabelHostname}).Draw(t, "key"),
			Operator: rapid.SampledFrom([]corev1.NodeSelectorOperator{"In", "In", "In", "In", "NotIn"}).Draw(t, "operator"),
			Values:   rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "", "n0", "copy", "not valid"}), 0, 3).Draw(t, "values"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		c, selector := clustertest.New(), &corev1.NodeSelector{}
		for i := range 4 {
			c = c.Node(fmt.Sprint("n", i), rapid.SliceOfN(rapid.SampledFrom([]string{"zone=a", "zone=b", "zone=", "rack=a"}), 0, 2).Draw(t, "labels")...)
		}
		for _, term := range rapid.SliceOfN(rapid.SliceOfN(requirement, 0, 2), 0, 2).Draw(t, "terms") {
			selector.NodeSelectorTerms = append(selector.NodeSelectorTerms, corev1.NodeSelectorTerm{MatchExpressions: term})
		}
		state := NewState(c.Snapshot())
		state.AddCopy(state.Node("n0"), "copy")
		for _, node := range state.nodes {
			if want, _ := nodeaffinity.NewLazyErrorNodeSelector(selector).Match(node.Node); state.reachOf(selector).includes(node) != want {
				t.Fatalf("%v on %v: want %t", selector, node.Labels, want)
			}
		}
	})
}
