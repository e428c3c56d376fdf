//go:build long

package release_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

func TestTheTableIsWhatEachReleaseServes(t *testing.T) {
	for _, recorded := range release.Recorded() {
		t.Run(recorded.String(), func(t *testing.T) {
			t.Parallel()
			cluster := lab.New(t, lab.Options{Release: recorded.String(), Bare: true, APIServerFlags: []string{"--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"}})
			_, lists, err := cluster.Client.Discovery().ServerGroupsAndResources()
			if err != nil {
				t.Fatal(err)
			}
			var served, listed []string
			for _, list := range lists {
				for _, resource := range list.APIResources {
					if !strings.Contains(resource.Name, "/") {
						served = append(served, list.GroupVersion+" "+resource.Kind)
					}
				}
			}
			for _, api := range release.APIs() {
				if api.ServedBy(recorded.Minor()) {
					listed = append(listed, api.APIVersion+" "+api.Kind)
				}
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(served)), slices.Sorted(slices.Values(listed))); diff != "" {
				t.Errorf("-served +in the table:\n%s", diff)
			}
		})
	}
}
