package drain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// reaction returns what the pod's controller does when the pod is deleted.
func (r *run) reaction(m *move) stage {
	pod, controller := m.pod, m.pod.Controller
	kind, known := cluster.OwnerKind(pod.Owner)
	switch {
	case !pod.Active():
		return unneeded
	case pod.Owner == nil:
		m.reason = "no controller will recreate it"
		return lost
	case !known:
		m.doubt = fmt.Sprintf("only the operator of %s %s knows whether it is recreated", pod.Owner.Kind, pod.Owner.Name)
		return uncreated
	case !r.snapshot.Has(kind):
		m.doubt = kind.String() + " could not be read"
		return uncreated
	case controller == nil:
		m.reason = "its owner is gone"
		return lost
	case controller.Terminating || controller.Template.Spec == nil:
		return unneeded
	case controller.Job != nil:
		if m.reason = r.failJobPod(pod.Pod); m.reason != "" {
			return lost
		}
	case controller.StatefulSet != nil && position(pod.Pod) >= int(controller.Replicas):
		return unneeded
	}
	return uncreated
}

// position is a StatefulSet member's place in its set, from 0.
func position(pod *cluster.Pod) int {
	ordinal, _ := strconv.Atoi(pod.Name[strings.LastIndex(pod.Name, "-")+1:])
	return ordinal - pod.Controller.StatefulSet.FirstOrdinal
}

// memberAwaited names the lower member that keeps an ordered StatefulSet from creating this one, if any.
func (r *run) memberAwaited(pod *cluster.Pod) string {
	set := pod.Controller
	if !set.StatefulSet.Ordered {
		return ""
	}
	ready := make([]bool, max(position(pod), 0))
	for member := range r.state.PodsOf(set) {
		if at := position(member.Pod); at >= 0 && at < len(ready) && member.Serving() {
			ready[at] = true
		}
	}
	if first := slices.Index(ready, false); first >= 0 {
		return fmt.Sprintf("%s-%d", set.Name, first+set.StatefulSet.FirstOrdinal)
	}
	return ""
}

// failJobPod counts a deleted pod against its Job, and says why it gets no successor if it does not.
func (r *run) failJobPod(pod *cluster.Pod) (reason string) {
	job := pod.Controller.Job
	switch action := disruptionAction(job.FailurePolicy); {
	case action == batchv1.PodFailurePolicyActionFailJob:
		return "its podFailurePolicy then fails the Job for good"
	case action == batchv1.PodFailurePolicyActionFailIndex:
		return "its podFailurePolicy then fails that index for good"
	case action == batchv1.PodFailurePolicyActionIgnore:
	case job.BackoffLimitPerIndex != nil:
		if failures, _ := strconv.Atoi(pod.Annotations[batchv1.JobIndexFailureCountAnnotation]); failures >= int(*job.BackoffLimitPerIndex) {
			return fmt.Sprintf("that uses up its backoffLimitPerIndex of %d, so the index fails for good", *job.BackoffLimitPerIndex)
		}
	default:
		if r.jobFailures[pod.Controller]++; job.Failed+r.jobFailures[pod.Controller] > job.BackoffLimit {
			return fmt.Sprintf("that uses up its backoffLimit of %d, so the Job fails for good", job.BackoffLimit)
		}
	}
	if job.Completions == nil && job.Succeeded > 0 {
		return "no new pod is started, because one has already succeeded"
	}
	return ""
}

// disruptionAction returns what the first rule that matches a pod deleted from outside asks for.
func disruptionAction(policy *batchv1.PodFailurePolicy) batchv1.PodFailurePolicyAction {
	if policy == nil {
		return batchv1.PodFailurePolicyActionCount
	}
	const killed, terminated = 137, 143 // The exit codes after SIGKILL and SIGTERM.
	for _, rule := range policy.Rules {
		if slices.ContainsFunc(rule.OnPodConditions, func(c batchv1.PodFailurePolicyOnPodConditionsPattern) bool {
			return c.Type == corev1.DisruptionTarget && (c.Status == corev1.ConditionTrue || c.Status == "")
		}) {
			return rule.Action
		}
		if codes := rule.OnExitCodes; codes != nil {
			listed := codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn
			if slices.Contains(codes.Values, killed) == listed && slices.Contains(codes.Values, terminated) == listed {
				return rule.Action
			}
		}
	}
	return batchv1.PodFailurePolicyActionCount
}
