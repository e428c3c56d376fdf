package drain

import (
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/admission"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Simulator predicts drains of one cluster. It is not safe for concurrent use.
type Simulator struct {
	snapshot  *cluster.Snapshot
	options   Options
	state     *placement.State
	admission *admission.Chain
	ledger    *admission.Ledger
	roles     roles
	specs     map[specKey]admitted
	filtered  map[filterKey]bool
	budgetLag map[*cluster.Budget]int32
	// proven holds the controllers that have a ready pod: the evidence that a new one will become ready too.
	proven map[*cluster.Workload]bool
}

// NewSimulator indexes a snapshot.
func NewSimulator(snapshot *cluster.Snapshot, options Options) *Simulator {
	s := &Simulator{
		snapshot:  snapshot,
		options:   options,
		state:     placement.NewState(snapshot),
		admission: admission.NewChain(snapshot),
		roles:     findRoles(snapshot, options),
		specs:     map[specKey]admitted{},
		filtered:  map[filterKey]bool{},
		proven:    map[*cluster.Workload]bool{},
	}
	s.ledger = s.admission.NewLedger()
	for _, pod := range snapshot.Pods.All() {
		if pod.Controller != nil && pod.Serving() {
			s.proven[pod.Controller] = true
		}
	}
	s.measureBudgetLag()
	return s
}

// Afresh returns a simulator of the cluster as the snapshot has it.
func (s *Simulator) Afresh() *Simulator { return NewSimulator(s.snapshot, s.options) }

func (s *Simulator) large() bool { return len(s.snapshot.Nodes.All()) > largeCluster }

// drain is a set of nodes that are drained at once.
type drain struct {
	*Simulator
	nodes   []*placement.Node
	drained map[string]bool
	// surge is how many copies of them are added first.
	surge int
	// pods are those that kubectl will try to evict.
	pods []*placement.Pod
	// exposed is true for the workloads that have no ready pod on another node.
	exposed map[*cluster.Workload]bool
}

func (s *Simulator) newDrain(names []string) *drain {
	d := &drain{Simulator: s, drained: map[string]bool{}, surge: s.options.Surge}
	for _, name := range names {
		d.nodes, d.drained[name] = append(d.nodes, s.state.Node(name)), true
		d.pods = append(d.pods, s.podsToEvict(name)...)
	}
	d.exposed = d.concentrated()
	return d
}

// Predict says what draining the nodes at once would do, and leaves the simulator as it was.
func (s *Simulator) Predict(names []string) Result {
	d := s.newDrain(names)
	standing := d.standing(append(slices.Clip(roleChecks), checkDaemons, checkVolumes, checkOwners, checkClaims, checkAnnotations))
	result, _ := d.simulate()
	result.Findings = append(result.Findings, standing...)
	return result
}

var roleChecks = []func(*drain, *findings){checkEtcd, checkControlPlane, checkEndpoint, checkRoleNodes, checkWorkers}

// standing runs checks that need no simulation.
func (d *drain) standing(checks []func(*drain, *findings)) []report.Finding {
	var found findings
	for _, check := range checks {
		check(d, &found)
	}
	return found.list
}

// activePods are the pods to evict that still have something to lose.
func (d *drain) activePods() []*placement.Pod {
	return slices.DeleteFunc(slices.Clone(d.pods), func(pod *placement.Pod) bool { return !pod.Active() })
}

// findings keeps one finding for each rule, node, object and field: the first.
type findings struct {
	list []report.Finding
	seen map[findingKey]bool
}

type findingKey struct {
	rule, node, field string
	object            report.Object
}

func keyOf(f report.Finding) findingKey { return findingKey{f.Rule, f.Node, f.Field, f.Object} }

func (f *findings) add(finding report.Finding) {
	if f.seen == nil {
		f.seen = map[findingKey]bool{}
	}
	if key := keyOf(finding); !f.seen[key] {
		f.seen[key], f.list = true, append(f.list, finding)
	}
}
