package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/bigcluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

// Above 100 nodes the scheduler's choices are sampled, and the drains are shared among workers.
func TestALargeClusterGivesWhatWasPlantedBothLiveAndFromADump(t *testing.T) {
	const nodes = 110
	cluster := lab.New(t, lab.Options{Bare: true})
	cluster.Shutdown() // One that starts on a full etcd is ready only once its caches are.
	planted := must(bigcluster.Load(cluster.EtcdURL, nodes))(t)
	live := reportOf(t, must(cluster.AddServer(cluster.Release))(t).Kubeconfig)
	if len(planted.Blocked) == 0 || len(planted.Dropped) == 0 || !planted.Matches(live) {
		t.Errorf("the report does not have exactly %v", planted)
	}
	dump := filepath.Join(t.TempDir(), "dump")
	must(bigcluster.Dump(dump, nodes))(t)
	if offline := reportOf(t, os.DevNull, "--snapshot", dump, "--snapshot-complete", "--snapshot-version", live.From); !slices.Equal(found(offline), found(live)) {
		t.Errorf("the dump gives %d findings, and the cluster %d", len(offline.Findings), len(live.Findings))
	}
}
