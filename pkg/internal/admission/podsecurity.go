package admission

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
)

// podSecurityMinor is the first release that enforces Pod Security by default.
const podSecurityMinor = 23

// newPodSecurity returns the checks as the snapshot's release knows them, or nil if it has none.
func newPodSecurity(snapshot *cluster.Snapshot) policy.Evaluator {
	if snapshot.OlderThan(podSecurityMinor) {
		return nil
	}
	var release *api.Version
	if snapshot.Version != nil {
		release = new(api.MajorMinorVersion(1, int(snapshot.Version.Minor())))
	}
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), release)
	if err != nil {
		panic(fmt.Sprintf("the library's own Pod Security checks are invalid: %v", err))
	}
	return evaluator
}

func (c *Chain) checkPodSecurity(pod *request) *Rejection {
	open := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	// An invalid label gives the strictest level, as it does in the server.
	levels, _ := api.PolicyToEvaluate(c.snapshot.NamespaceLabels(pod.namespace), api.Policy{Enforce: open, Audit: open, Warn: open})
	if c.podSecurity == nil || levels.Enforce.Level == api.LevelPrivileged {
		return nil
	}
	meta := &metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}
	result := policy.AggregateCheckResults(c.podSecurity.EvaluatePod(levels.Enforce, meta, pod.Spec))
	if result.Allowed {
		return nil
	}
	fix := "Make the template meet that level, or lower it: kubectl label --overwrite namespace " +
		shell.Join(pod.namespace, api.EnforceLevelLabel+"="+string(c.strictestPassed(levels.Enforce, meta, pod)))
	return reject(fix, "namespace %s enforces PodSecurity %q, which it violates: %s", pod.namespace, levels.Enforce, result.ForbiddenReason())
}

func (c *Chain) strictestPassed(enforced api.LevelVersion, meta *metav1.ObjectMeta, pod *request) api.Level {
	baseline := api.LevelVersion{Level: api.LevelBaseline, Version: enforced.Version}
	if policy.AggregateCheckResults(c.podSecurity.EvaluatePod(baseline, meta, pod.Spec)).Allowed {
		return api.LevelBaseline
	}
	return api.LevelPrivileged
}
