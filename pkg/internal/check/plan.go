package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/plan"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/removal"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// APIs adds who still uses what the upgrade removes.
func (r *Run) APIs(inspector *removal.Inspector, files removal.Files) {
	findings := inspector.Check(r.snapshot, r.upgrade, files)
	status := rule.Status(report.APIsCheck, findings)
	if server := r.snapshot.Server; server.Metrics == nil && server.MetricsGap == nil && len(files.Manifests) == 0 {
		status.Reason = cmp.Or(status.Reason, "a dump has no metrics, so a client that only reads a removed API would not show")
	}
	status.Reason = cmp.Or(status.Reason, r.withoutCluster)
	r.add(status, findings)
}

// Upgrade is all that an upgrade is checked with.
type Upgrade struct {
	Removals  *removal.Inspector
	Manifests manifest.Options
	Plan      plan.Options
}

// Upgrade runs every check that bears on the upgrade, and plans it.
func (r *Run) Upgrade(with Upgrade) (*plan.Plan, error) {
	alone, err := r.nodes(drain.Scope{Options: with.Plan.Options})
	if err != nil {
		return nil, err
	}
	if _, broken := manifest.StoredConfig(r.snapshot); broken != nil && with.Manifests.Config == nil {
		r.addManifests(&manifest.Result{Findings: []report.Finding{rule.NotChecked.Unknown(cluster.KubeadmConfig.Every(), "No manifest could be rendered: %v.", broken).
			Fix("Mend it, since kubeadm cannot read it either.")}})
	} else if _, err := r.Manifests(with.Manifests); err != nil {
		return nil, err
	}
	r.APIs(with.Removals, removal.Files{})

	config := r.kubeadmConfig(with.Manifests)
	made := plan.Make(r.snapshot, r.upgrade, config, alone, with.Plan)
	if r.report.Hops = made.Hops; made.Reused {
		r.Remark("Later hops repeat the last waves that were simulated. Run plan again before each hop.")
	}
	// What stops a drain or a kubelet has been said already.
	findings := slices.DeleteFunc(plan.Readiness(r.snapshot, r.upgrade, config, time.Now()), func(f report.Finding) bool {
		return f.Rule == drain.NodeNotReady.ID && slices.ContainsFunc(alone.Findings, func(said report.Finding) bool {
			return said.Rule == f.Rule && said.Node == f.Node && said.Severity == report.Blocker
		})
	})
	findings = append(findings, made.Findings...)
	status := rule.Status(report.PlanCheck, findings)
	if made.WithoutWaves {
		status.Reason = cmp.Or(status.Reason, "in a cluster of this size, the workers' waves are left to the plan command")
	}
	r.add(status, findings)
	r.placeBlockers()
	return made, nil
}

// kubeadmConfig is nil unless kubeadm manages the control plane.
func (r *Run) kubeadmConfig(options manifest.Options) *kubeadm.Config {
	stored, broken := manifest.StoredConfig(r.snapshot)
	switch {
	case len(r.snapshot.ControlPlanes()) == 0:
		return nil
	case options.Config == nil && stored == nil && r.snapshot.MadeByKubeadm() && (broken != nil || !r.snapshot.Has(cluster.KubeadmConfig)):
		return &kubeadm.Config{} // It could not be read, which is reported.
	default:
		return cmp.Or(options.Config, stored)
	}
}

// placeBlockers gives each blocker that names no hop the first one that is still to do for its node.
func (r *Run) placeBlockers() {
	due := map[string]string{}
	for _, hop := range slices.Backward(r.report.Hops) {
		for _, step := range hop.Steps {
			for _, node := range append([]string{""}, step.Nodes...) {
				if !step.Done {
					due[node] = hop.To
				}
			}
		}
	}
	for i, finding := range r.report.Findings {
		if finding.Severity == report.Blocker && finding.Before == "" {
			r.report.Findings[i].Before = cmp.Or(due[finding.Node], due[""])
		}
	}
}

// WithoutTarget runs the checks that need no target, and says why the others could not.
func (r *Run) WithoutTarget(options drain.Options, cause error) error {
	if err := r.Nodes(drain.Scope{Options: options}); err != nil {
		return err
	}
	for _, name := range []string{report.ManifestsCheck, report.APIsCheck, report.PlanCheck} {
		r.add(report.Check{Name: name, Status: report.Partial, Reason: cause.Error()}, []report.Finding{
			rule.NotChecked.Unknown(report.Object{Kind: "Check", Name: name}, "There is no target to check for: %v.", cause).Fix("Pass the version that is missing, or use a newer build."),
		})
	}
	return nil
}
