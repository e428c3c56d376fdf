package drift

import (
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// releaseIndex finds an object in the Helm release that it is marked with, and notes the releases that it misses.
type releaseIndex struct {
	snapshot *cluster.Snapshot
	objects  map[*helm.Release]map[cluster.Identity]helm.Object
	missed   map[[2]string]bool
}

func newReleaseIndex(snapshot *cluster.Snapshot) *releaseIndex {
	return &releaseIndex{snapshot, map[*helm.Release]map[cluster.Identity]helm.Object{}, map[[2]string]bool{}}
}

func (x *releaseIndex) evidenceFor(o *liveObject) *evidence {
	namespace, name, marked := helm.ReleaseOf(o.Meta)
	if !marked {
		return nil
	}
	deployed := x.snapshot.HelmReleases.Get(namespace, name)
	if deployed == nil || deployed.Err != nil {
		x.missed[[2]string{namespace, name}] = true
		return nil
	}
	if x.objects[deployed] == nil {
		x.objects[deployed] = map[cluster.Identity]helm.Object{}
		for _, object := range deployed.Objects {
			// The manifest does not show whether a custom kind has namespaces.
			for _, namespace := range []string{"", object.Namespace} {
				x.objects[deployed][cluster.IdentityOf(object.GroupVersionKind(), namespace, object.Name)] = object
			}
		}
	}
	if applied, found := x.objects[deployed][o.Identity()]; found {
		return o.helmEvidence(deployed, applied)
	}
	return nil
}

func (x *releaseIndex) unread() []report.Finding {
	var findings []report.Finding
	for release := range x.missed {
		if finding, unread := rule.UnreadRelease(x.snapshot, release[0], release[1], "lost fields"); unread {
			findings = append(findings, finding)
		}
	}
	return findings
}
