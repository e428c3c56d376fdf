package drain

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

var (
	// RoleRules are raised by the nodes of which only one should be away at a time.
	RoleRules = []string{ingressNode.ID, storageNode.ID}
	// PlacementRules are those that, raised by a single node, come from where the pods are and not from the other nodes drained.
	PlacementRules = []string{allReplicasOnNode.ID, singleReplica.ID, serviceOutage.ID, webhookOutage.ID, runningJob.ID}
	// ExposureRules are those of them that tell of a workload with no pod elsewhere, and not of anyone who notices.
	ExposureRules = []string{allReplicasOnNode.ID, singleReplica.ID, runningJob.ID}
)

// Attempt predicts a drain, as far as it depends on which nodes go together. If accept agrees, the drain becomes
// part of the model: the nodes are uncordoned again, and the pods stay where it put them.
func (s *Simulator) Attempt(names []string, accept func(Result) bool) {
	d := s.newDrain(names)
	d.surge = min(d.surge, len(names)) // Each new node takes the place of an old one, which does not come back.
	roles := d.standing(roleChecks)
	revert := s.state.Fork()
	r := d.playOrder(0)
	result := r.result()
	if r.orderMatters() {
		revert()
		var likeliest int
		result, likeliest = d.simulate()
		r = d.playOrder(likeliest)
	}
	if result.Findings = append(result.Findings, roles...); !accept(result) {
		revert()
		return
	}
	for _, node := range d.nodes[d.surge:] {
		s.state.Uncordon(node)
	}
	r.settle()
	r.quotas.Keep()
	s.state.Keep()
}

// Independent returns the first node, and up to a number each later one that does not, with those before it, hold
// the last ready pods of a workload. It is a quick way to a set that Predict will likely accept.
func (s *Simulator) Independent(names []string, most int) []string {
	var chosen []string
	taken := map[*cluster.Workload]int{}
	for _, name := range names {
		here := map[*cluster.Workload]int{}
		for _, pod := range s.state.PodsOn(name) {
			if pod.Controller != nil && pod.Serving() && pod.Controller.Kind != cluster.DaemonSets && pod.Controller.Job == nil {
				here[pod.Controller.Top()]++
			}
		}
		fits := true
		for workload, count := range here {
			fits = fits && (taken[workload] == 0 || taken[workload]+count < int(workload.ReadyReplicas) && !s.mayLockUp(workload))
		}
		if !fits {
			continue
		}
		for workload, count := range here {
			taken[workload] += count
		}
		if chosen = append(chosen, name); len(chosen) == most {
			break
		}
	}
	return chosen
}

// mayLockUp reports whether two members that leave together can wait for each other: the lower one for the skew to
// shrink, and the higher one for the lower. That depends on the order, and a large cluster's wave is played in few.
func (s *Simulator) mayLockUp(workload *cluster.Workload) bool {
	return s.large() && workload.StatefulSet != nil && workload.StatefulSet.Ordered &&
		slices.ContainsFunc(workload.Template.Spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
			return c.WhenUnsatisfiable == corev1.DoNotSchedule
		})
}
