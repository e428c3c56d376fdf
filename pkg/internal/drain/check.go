// Package drain predicts what kubectl drain will do, by evicting and replacing pods in a model of the cluster.
package drain

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rules lists every rule of this check, in the order of the manual.
var Rules = []rule.Rule{
	etcdQuorum, singleControlPlane, controlPlaneEndpoint, ingressNode, storageNode, singleWorker,
	hostPathVolume, emptyDirVolume, localPersistentVolume,
	singleDaemon, unmanagedPod, singleReplica, allReplicasOnNode, runningJob, unknownOwner, missingReference, doNotEvict,
	pdbBlocks, pdbOverlap, pdbDeadlock, podFinalizer, podReturns, evictionWebhook, NodeNotReady,
	replacementUnschedulable, replacementRejected, preemptsPods, serviceOutage, webhookOutage,
}

// Needs lists the kinds that this check reads.
var Needs = rule.Needs(Rules)

// Options describe the cluster and how it is drained.
type Options struct {
	// Surge is how many empty copies of the drained nodes are added first.
	Surge int
	// Ingress and Storage select such nodes, besides those with the role label. Each can be nil.
	Ingress, Storage labels.Selector
}

// Scope says which nodes to drain.
type Scope struct {
	Options
	// Names and Selector narrow the nodes. With neither, every node is chosen.
	Names    []string
	Selector labels.Selector
	// Together drains the chosen nodes at once, instead of each on its own.
	Together bool
}

// Result is a prediction. Its nodes have no verdict yet, since that depends on what the user ignores. A finding
// without a node concerns them all.
type Result struct {
	Nodes    []report.Node
	Findings []report.Finding
	// Simulator is one that Check used, back at the snapshot. It is nil if the nodes could not be read.
	Simulator *Simulator
}

// Check predicts the drains. It fails if the scope names no node, or one that does not exist.
func Check(snapshot *cluster.Snapshot, scope Scope) (Result, error) {
	result := Result{Findings: rule.Unread(snapshot, Rules)}
	if !snapshot.Has(cluster.Nodes) {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(scope.Names))) {
			result.Nodes = append(result.Nodes, report.Node{Name: name, Drain: report.DrainUnknown, Stranded: []report.Object{}})
		}
		return result, nil
	}
	names, err := scope.choose(snapshot)
	if err != nil {
		return Result{}, err
	}
	size := 1
	if scope.Together {
		size = max(len(names), 1)
	}
	groups := slices.Collect(slices.Chunk(names, size))
	predictions, workers := make([]Result, len(groups)), 1
	if len(groups) > largeCluster && runtime.GOMAXPROCS(0) > 1 {
		workers = 2 // Each needs a model of its own, so more would cost more memory than time.
	}
	var running sync.WaitGroup
	for first := range workers {
		running.Go(func() {
			simulator := NewSimulator(snapshot, scope.Options)
			if first == 0 {
				result.Simulator = simulator
			}
			for i := first; i < len(groups); i += workers {
				predictions[i] = simulator.Predict(groups[i])
			}
		})
	}
	running.Wait()
	for _, predicted := range predictions {
		result.Nodes, result.Findings = append(result.Nodes, predicted.Nodes...), append(result.Findings, predicted.Findings...)
	}
	return result, nil
}

func (scope Scope) choose(snapshot *cluster.Snapshot) ([]string, error) {
	var unknown, chosen []string
	for _, name := range scope.Names {
		if snapshot.Nodes.Get("", name) == nil {
			unknown = append(unknown, fmt.Sprintf("%q", name))
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("no node is named %s", prose.List(unknown))
	}
	for _, node := range snapshot.Nodes.All() {
		if scope.includes(node) {
			chosen = append(chosen, node.Name)
		}
	}
	switch {
	case len(chosen) > 0 || scope.Selector == nil:
		return chosen, nil
	case len(scope.Names) > 0:
		return nil, errors.New("none of the named nodes matches the selector " + scope.Selector.String())
	default:
		return nil, errors.New("no node matches the selector " + scope.Selector.String())
	}
}

func (scope Scope) includes(node *corev1.Node) bool {
	return (len(scope.Names) == 0 || slices.Contains(scope.Names, node.Name)) &&
		(scope.Selector == nil || scope.Selector.Matches(labels.Set(node.Labels)))
}
