package check

import (
	"errors"
	"fmt"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/verify"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Verification is what a cluster is compared with after an upgrade.
type Verification struct {
	Before     manifest.State
	Comparison *drift.Comparison
	// Files are the manifests folders of now, where they were given.
	Files        map[string][]manifest.File
	Target       Target
	ContextLines int
}

// Verify adds whether the upgrade finished, and what it lost.
func (r *Run) Verify(with Verification) error {
	before, now := with.Before.Snapshot, r.snapshot
	var findings []report.Finding
	if before.UID() == "" || now.UID() == "" {
		findings = append(findings, rule.NotChecked.Unknown(cluster.Namespaces.Object("", "kube-system"), "Without this namespace's UID, it is not known whether the backup is of this cluster.").
			Fix("Make sure that it is."))
	} else if before.UID() != now.UID() {
		return fmt.Errorf("the backup is of another cluster: its namespace kube-system has the UID %s, and this one's has %s", before.UID(), now.UID())
	}
	target, servers := with.Target.To, now.APIServerVersions()
	if target == nil && len(servers) == 0 {
		return errors.New("the snapshot does not show the cluster's version: pass --snapshot-version or --to")
	} else if target == nil {
		target = servers[len(servers)-1]
		r.Remark("The target is the running control plane's version. --to chooses another.")
	}
	if r.report.From, r.report.To = "", release.Name(target); before.Version != nil {
		if r.report.From = release.Name(before.Version); target.Minor() < before.Version.Minor() {
			return fmt.Errorf("the target %s is older than the backup's %s", r.report.To, r.report.From)
		}
	}
	if with.Target.AnyPatch && len(servers) > 0 && servers[len(servers)-1].Minor() == target.Minor() {
		target = servers[len(servers)-1]
		r.report.To = release.Name(target)
	}
	// A provider's nodes need not have its control plane's patch.
	exact := now.MadeByKubeadm() || with.Target.To != nil && !with.Target.AnyPatch
	findings = append(findings, verify.Versions(before, now, target, exact)...)
	r.add(rule.Status(report.VersionsCheck, findings), findings)

	findings = verify.Workloads(before, now)
	r.add(rule.Status(report.WorkloadsCheck, findings), findings)

	manifests, err := manifest.Since(with.Before, manifest.State{Snapshot: now, Files: with.Files}, with.ContextLines)
	if err != nil {
		return err
	}
	r.addManifests(manifests)
	lost, err := with.Comparison.Check(before, now, with.ContextLines)
	r.addDiffs(report.DriftCheck, lost)
	return err
}

// Backup adds what a backup lacks.
func (r *Run) Backup(kinds []cluster.Kind, lacking []report.Finding) {
	for _, kind := range kinds {
		if gap, unread := r.snapshot.Gap(kind); unread && !kind.IsWhole() {
			lacking = append(lacking, rule.NotChecked.Unknown(kind.Every(), "The backup lacks %s: %s.", kind, gap.Reason).Fix("%s", gap.Fix))
		}
	}
	for _, missing := range r.snapshot.Server.Unlisted {
		lacking = append(lacking, rule.NotChecked.Unknown(missing.Object, "The backup lacks %s: %s.", missing.What, missing.Gap.Reason).Fix("%s", missing.Gap.Fix))
	}
	r.add(rule.Status(report.BackupCheck, lacking), lacking)
}
