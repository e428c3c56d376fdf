// Package removal finds what an upgrade takes away, and who still uses it.
package removal

import (
	"cmp"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rules are those of this package, in the order of the manual.
var Rules = []rule.Rule{apiRemoved, apiDeprecated, featureRemoved, runtimeUnsupported}

// Needs lists the kinds that are read beside the stream of objects.
var Needs = slices.Concat(templateKinds, []cluster.Kind{
	cluster.Nodes, cluster.SystemPods, cluster.Services, cluster.Volumes, cluster.StorageClasses, cluster.CSINodes, cluster.CgroupEvents,
	cluster.KubeadmConfig, cluster.KubeletConfig, cluster.KubeProxyConfig, cluster.HelmSecrets, cluster.HelmConfigMaps,
})

// Files are the user's own manifests.
type Files struct {
	Manifests []document.Manifest
	// Namespace is that of the manifests that name none.
	Namespace string
}

// Dated lists those of the files' objects whose API version has an end.
func (f Files) Dated() []report.Object {
	objects := []report.Object{}
	for _, m := range f.Manifests {
		if api, _ := release.APIOf(m.GroupVersionKind()); api.Removed > 0 && m.Meta.Name != "" {
			objects = append(objects, report.Object{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: cmp.Or(m.Meta.Namespace, f.Namespace), Name: m.Meta.Name})
		}
	}
	return objects
}

// Check judges the cluster. With files, it judges those, and the cluster only adds what it knows of their objects.
func (i *Inspector) Check(snapshot *cluster.Snapshot, upgrade release.Upgrade, files Files) []report.Finding {
	apis := apiCheck{snapshot: snapshot, upgrade: upgrade}
	if snapshot.Version != nil {
		apis.running = upgrade.From.Version.Minor()
	}
	var findings []report.Finding
	features, uses := featureCheck{snapshot: snapshot, upgrade: upgrade}, i.merged(snapshot, files.Manifests, files.Namespace)
	for _, u := range uses {
		if finding, matters := apis.judge(u); matters {
			findings = append(findings, finding)
		}
		if u.exists && u.api.Kind == podSecurityPolicy {
			features.policies = append(features.policies, u.object)
		}
	}
	if len(files.Manifests) > 0 {
		return append(findings, checkFileFeatures(files, upgrade)...)
	}
	return slices.Concat(findings, apis.callers(uses), apis.unread(i.releases), features.check())
}
