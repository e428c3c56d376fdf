//go:build long

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

func TestGoReleaserArchivesMatchTheManifest(t *testing.T) {
	succeed(t, repository, nil, "make", "dist")
	manifest := must(filepath.Abs(filepath.Join(repository, "dist", "krew", "upgrade-check.yaml")))(t)
	succeed(t, repository, nil, must(tools.Path("validate-krew-manifest"))(t), "-skip-install", "-manifest", manifest)
	text := string(must(os.ReadFile(manifest))(t))
	sums := strings.Fields(string(must(os.ReadFile(filepath.Join(repository, "dist", "checksums.txt")))(t)))
	if len(sums) != 2*6 {
		t.Errorf("checksums.txt has %q, want six archives", sums)
	}
	for _, sumOrName := range sums {
		if !strings.Contains(text, sumOrName) {
			t.Errorf("the manifest lacks %s", sumOrName)
		}
	}
}

func TestDrainsOnOtherReleases(t *testing.T) {
	for _, release := range []string{"1.20.3", "1.22.4", "1.25.3", "1.30.3", "1.37.2"} {
		t.Run(release, func(t *testing.T) {
			cluster := lab.New(t, lab.Options{Release: release})
			addPool(t, cluster.Server, "web")
			limit := budget("web", "maxUnavailable: 1")
			if release == "1.20.3" {
				limit = strings.Replace(limit, "policy/v1", "policy/v1beta1", 1)
			}
			apply(t, cluster.Server, deployment("web", 4, "2"), limit)
			settle(t, cluster)
			result := reportOf(t, cluster.Kubeconfig, "nodes", "web-1")
			wantFound(t, result, "pdb-deadlock PodDisruptionBudget default/web", "replacement-unschedulable Deployment default/web")
			if really := must(cluster.Drain(t.Context(), "web-1"))(t); really.Completed || result.Nodes[0].Drain != report.DrainBlocks {
				t.Errorf("predicted %+v, but really: %+v", result.Nodes[0], really)
			}
		})
	}
}
