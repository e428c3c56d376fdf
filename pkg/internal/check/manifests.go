package check

import (
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Manifests adds what kubeadm will do to the control plane.
func (r *Run) Manifests(options manifest.Options) (*manifest.Result, error) {
	result, err := manifest.Check(r.snapshot, r.upgrade, options)
	if err != nil {
		return nil, err
	}
	r.addManifests(result)
	return result, nil
}

func (r *Run) addManifests(result *manifest.Result) {
	status := rule.Status(report.ManifestsCheck, result.Findings)
	if result.NotApplicable != "" {
		status.Status, status.Reason = report.NotApplicable, result.NotApplicable
	} else if len(result.Assumptions) > 0 {
		status.Reason = strings.TrimPrefix(status.Reason+"; assumed that "+strings.Join(result.Assumptions, "; and that "), "; ")
	}
	r.report.Manifests = result.Manifests
	r.add(status, result.Findings)
}
