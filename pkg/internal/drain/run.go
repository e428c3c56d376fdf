package drain

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/admission"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// run plays a drain through in one order.
type run struct {
	*drain
	timing
	random   *rand.Rand
	sampling placement.Sampling
	moves    []*move
	quotas   *admission.Ledger

	budgets     map[*cluster.Budget]*budgetUse
	jobFailures map[*cluster.Workload]int32
	// outages and dark hold the Services and workloads that were, at some moment, left with no ready pod.
	outages []*cluster.Service
	dark    map[*cluster.Workload]bool
	// backends holds, for each Service, the moves of its ready pods that have left.
	backends map[*cluster.Service][]*move
	sleepers []*placement.Pod
	// tight is set when a pod had so few nodes to choose from that another order might end otherwise.
	tight bool
}

// timing settles the races that the order of the pods does not.
type timing struct {
	// hasty is set for a run in which what usually comes late does not: a StatefulSet's new pod, which waits for the
	// old one to end, and a sleeper, which waits out the scheduler's back-off.
	hasty bool
	// followersFirst places each follower's replacement before the other pods have gone.
	followersFirst bool
}

// move is one pod leaving its node, and what becomes of its replacement.
type move struct {
	pod *placement.Pod
	// cause is the drained node that the move goes back to. preemptor is set if the pod was not on it.
	cause     string
	preemptor *move

	stage stage
	// hold says what keeps a pod that has not left.
	hold        hold
	replacement *placement.Pod
	// reason and fix explain a stage that is short of started.
	reason, fix string
	// doubt, if set, says why the replacement's fate cannot be predicted.
	doubt string
}

type stage int

const (
	staying     stage = iota // not evicted
	unneeded                 // gone, and nothing was running or wanted
	lost                     // gone, and nothing will replace it
	uncreated                // its controller is waiting, or was refused
	unscheduled              // the replacement is Pending
	starting                 // the replacement has a node
	started
)

func (m *move) left() bool { return m.stage != staying }

// replacedAtOnce reports whether the pod's controller acts without waiting for the pod to end.
func (m *move) replacedAtOnce() bool {
	return m.pod.Controller != nil && m.pod.Controller.Job == nil && m.pod.Controller.StatefulSet == nil
}

// play evicts what can be evicted and lets the cluster settle, again and again, as kubectl retries.
func (d *drain) play(pods []*placement.Pod, random *rand.Rand, sampling placement.Sampling, timing timing) *run {
	r := &run{
		drain: d, random: random, sampling: sampling, timing: timing, sleepers: d.sleepers(), quotas: d.ledger.Trial(),
		budgets: map[*cluster.Budget]*budgetUse{}, jobFailures: map[*cluster.Workload]int32{}, dark: map[*cluster.Workload]bool{},
		backends: map[*cluster.Service][]*move{},
	}
	for i := range d.surge {
		original := d.nodes[i%len(d.nodes)]
		d.state.AddCopy(original, fmt.Sprintf("%s (surge %d)", original.Name, i+1))
	}
	for _, node := range d.nodes {
		d.state.Cordon(node)
	}
	moves := make([]move, len(pods))
	for i, pod := range pods {
		moves[i] = move{pod: pod, cause: pod.Node}
		r.moves = append(r.moves, &moves[i])
	}
	for r.evictAll() {
		r.settle()
	}
	return r
}

// remove deletes a pod, by eviction or by preemption.
func (r *run) remove(m *move) {
	pod := m.pod
	r.state.Remove(pod)
	r.quotas.Release(pod.Pod)
	m.stage = r.reaction(m)
	if !pod.Serving() {
		return
	}
	for _, service := range r.state.ServicesOf(pod) {
		if r.backends[service] = append(r.backends[service], m); !r.served(service) && !slices.Contains(r.outages, service) {
			r.outages = append(r.outages, service)
		}
	}
	if pod.Controller != nil && !anyServing(r.state.PodsOf(pod.Controller.Top())) {
		r.dark[pod.Controller.Top()] = true
	}
}

// settle creates, places and starts replacements until nothing more happens. Pods start only between passes,
// because starting takes far longer than the rest.
func (r *run) settle() {
	for {
		if !r.hasty && r.advance((*move).replacedAtOnce) {
			continue
		}
		// A Job waits before it replaces a pod, and what cannot be predicted must not take room from what can.
		if r.advance(func(m *move) bool { return m.pod.Controller != nil && m.pod.Controller.Job == nil }) || r.start() || r.wake() {
			continue
		}
		if !r.advance(func(m *move) bool { return m.pod.Controller == nil || m.pod.Controller.Job != nil }) {
			return
		}
	}
}

func (r *run) advance(due func(*move) bool) (progress bool) {
	for i := 0; i < len(r.moves); i++ { //nolint:intrange // Preemption appends to the moves.
		if m := r.moves[i]; (m.stage == uncreated || m.stage == unscheduled) && due(m) && r.step(m) {
			progress = true
		}
	}
	return progress
}

// step creates and places one replacement, as far as it can.
func (r *run) step(m *move) (progress bool) {
	if m.stage == uncreated && r.create(m) {
		m.stage, progress = unscheduled, true
	}
	if m.stage == unscheduled && r.place(m) {
		if m.stage, progress = starting, true; r.hasty {
			r.wake()
		}
	}
	return progress
}

func (r *run) start() (progress bool) {
	for _, m := range r.moves {
		if m.stage == starting {
			m.stage, progress = started, true
			m.replacement.Ready = m.doubt == "" && (r.proven[m.pod.Controller] || r.nodeDown(m.pod.Node))
		}
	}
	return progress
}

func (r *run) served(service *cluster.Service) bool {
	return anyServing(r.state.Matching(service.Namespace, service.Selector))
}

func anyServing(pods iter.Seq[*placement.Pod]) bool {
	for pod := range pods {
		if pod.Serving() {
			return true
		}
	}
	return false
}

// unreachable reports whether calls to a webhook fail, and so fail the request, for want of a backend.
func (r *run) unreachable(webhook *cluster.Webhook) bool {
	if !webhook.FailsClosed || webhook.Service == nil || !r.snapshot.Has(cluster.Services) {
		return false
	}
	service := r.snapshot.Services.Get(webhook.Service.Namespace, webhook.Service.Name)
	return service == nil || service.Selector != nil && !r.served(service)
}

// group is the moves that concern one object and go back to one drained node.
type group struct {
	node   string
	object report.Object
	moves  []*move
}

func (r *run) groups(wanted func(*move) bool, objectOf func(*move) report.Object) []*group {
	var moves []*move
	for _, m := range r.moves {
		if wanted(m) {
			moves = append(moves, m)
		}
	}
	return groupsOf(moves, objectOf)
}

func groupsOf(moves []*move, objectOf func(*move) report.Object) []*group {
	var groups []*group
	index := map[findingKey]*group{}
	for _, m := range moves {
		key := findingKey{node: m.cause, object: objectOf(m)}
		if index[key] == nil {
			index[key] = &group{node: key.node, object: key.object}
			groups = append(groups, index[key])
		}
		index[key].moves = append(index[key].moves, m)
	}
	return groups
}

func (r *run) byWorkload(wanted func(*move) bool) []*group {
	return r.groups(wanted, func(m *move) report.Object { return m.pod.Workload() })
}
