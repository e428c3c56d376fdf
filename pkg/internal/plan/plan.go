// Package plan works out the hops of an upgrade, the order of the nodes in each, and how far it has got.
package plan

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Options shape a plan.
type Options struct {
	drain.Options
	// MaxUnavailable is how many workers a wave may have, or what share of them.
	MaxUnavailable intstr.IntOrString
	// Patches is the folder to pass to kubeadm, if any.
	Patches string
	// MostWorkers, if set, is the size of cluster above which the waves are left out, for speed.
	MostWorkers int
}

// Plan is the way to the target.
type Plan struct {
	Hops []report.Hop
	// Findings are those that only arise once earlier waves have moved pods.
	Findings []report.Finding
	// Reused is set if later hops repeat earlier waves, which were not simulated again.
	Reused       bool
	WithoutWaves bool

	goals []goal
}

type planner struct {
	snapshot *cluster.Snapshot
	options  Options
	// config is nil unless kubeadm manages the cluster.
	config                 *kubeadm.Config
	controlPlanes, workers []*corev1.Node
	waves                  *waveMaker
}

// Make plans an upgrade. alone is what each node's drain does on its own; its Simulator is used up. config is
// kubeadm's, if there is one.
func Make(snapshot *cluster.Snapshot, upgrade release.Upgrade, config *kubeadm.Config, alone drain.Result, options Options) *Plan {
	p := &planner{snapshot: snapshot, options: options, config: config}
	for _, node := range snapshot.Nodes.All() {
		if snapshot.IsControlPlane(node) {
			p.controlPlanes = append(p.controlPlanes, node)
		} else {
			p.workers = append(p.workers, node)
		}
	}
	if len(p.controlPlanes) == 0 {
		p.config = nil // A provider may use kubeadm, but the user cannot.
	}
	size, _ := intstr.GetScaledValueFromIntOrPercent(&options.MaxUnavailable, len(p.workers), false) // The flag has checked it.
	p.waves = newWaveMaker(options.Options, alone, max(size, 1))

	made, from := &Plan{goals: p.goals(upgrade)}, upgrade.From.Version
	if oldest := p.oldestKubelet(); oldest != nil && release.Compare(made.goals[0].version, from) <= 0 && release.Compare(oldest, from) < 0 {
		from = oldest
	}
	for _, g := range made.goals {
		p.waves.startHop(release.Name(g.version))
		hop := report.Hop{From: release.Name(from), To: release.Name(g.version), Steps: p.controlPlaneSteps(g)}
		if from.Minor() < g.version.Minor() {
			hop.Manual = p.manualSteps(g.version.Minor())
		}
		if made.WithoutWaves = options.MostWorkers > 0 && len(p.workers) > options.MostWorkers; made.WithoutWaves {
			hop.Manual = append(hop.Manual, "The workers' waves are left out here: kubectl upgrade-check plan works them out.")
		} else {
			hop.Steps = append(hop.Steps, p.workerSteps(g)...)
		}
		made.Hops, from = append(made.Hops, hop), g.version
	}
	p.noteCordoned(made)
	made.Findings, made.Reused = p.waves.findings, p.waves.reused
	return made
}

// goal is where one hop leads.
type goal struct {
	version *version.Version
	// exact is set where an earlier patch of the minor will not do.
	exact bool
}

func (g goal) metBy(running *version.Version) bool {
	return running != nil && (running.Minor() > g.version.Minor() || running.Minor() == g.version.Minor() && (!g.exact || running.Patch() >= g.version.Patch()))
}

func (g goal) componentsMeet(snapshot *cluster.Snapshot, node string) bool {
	if snapshot.StaticPod(node, cluster.APIServer) == nil { // It is part of the node's one program, or its pod is away.
		return g.metBy(cluster.KubeletVersion(snapshot.Nodes.Get("", node)))
	}
	return !slices.ContainsFunc(kubeadm.Components[1:], func(component string) bool {
		return (snapshot.StaticPod(node, component) != nil || snapshot.MadeByKubeadm()) && !g.metBy(snapshot.ComponentVersion(node, component))
	})
}

// nodeMeets counts a node that is gone, since a pool may be upgraded by replacing its nodes.
func (g goal) nodeMeets(snapshot *cluster.Snapshot, name string) bool {
	node := snapshot.Nodes.Get("", name)
	return node == nil || g.metBy(cluster.KubeletVersion(node)) && g.componentsMeet(snapshot, name)
}

func (p *planner) oldestKubelet() (oldest *version.Version) {
	for _, node := range p.snapshot.Nodes.All() {
		if own := cluster.KubeletVersion(node); own != nil && (oldest == nil || release.Compare(own, oldest) < 0) {
			oldest = own
		}
	}
	return oldest
}

// goals puts first the hops that the API servers have made and some node has not.
func (p *planner) goals(upgrade release.Upgrade) []goal {
	var goals []goal
	running := upgrade.From.Version
	behind := cmp.Or(p.oldestKubelet(), running).Minor()
	for _, component := range p.snapshot.ControlPlane() {
		behind = min(behind, component.Version.Minor())
	}
	for minor := max(behind, release.Recorded()[0].Minor()-1) + 1; minor <= running.Minor() && minor < upgrade.Hops[0].Version.Minor(); minor++ {
		stop, _ := release.Newest(minor) // It lies between two known minors.
		if minor == running.Minor() {
			stop = running
		}
		goals = append(goals, goal{version: stop})
	}
	for _, hop := range upgrade.Hops {
		// A provider chooses its own patch.
		goals = append(goals, goal{hop.Version, hop == upgrade.Target() && (p.config != nil || hop.Version.Minor() == running.Minor() && release.Compare(hop.Version, running) > 0)})
	}
	return goals
}

func (p *planner) controlPlaneSteps(g goal) []report.Step {
	if len(p.controlPlanes) == 0 {
		return []report.Step{{
			Action: report.UpgradeApply, Nodes: []string{}, Done: g.metBy(p.snapshot.Version),
			Commands: []string{"# Have your provider upgrade the control plane to " + release.Minor(g.version) + "."},
		}}
	}
	// The node that is furthest along is the one on which the hop was started.
	progress := func(node *corev1.Node) int {
		return slices.Index([]bool{g.nodeMeets(p.snapshot, node.Name), g.componentsMeet(p.snapshot, node.Name),
			g.metBy(p.snapshot.ComponentVersion(node.Name, cluster.APIServer)), true}, true)
	}
	var steps []report.Step
	for i, node := range slices.SortedStableFunc(slices.Values(p.controlPlanes), func(a, b *corev1.Node) int { return progress(a) - progress(b) }) {
		step := report.Step{Action: report.UpgradeControlPlane, Nodes: []string{node.Name}, Done: g.nodeMeets(p.snapshot, node.Name)}
		if i == 0 {
			step.Action = report.UpgradeApply
		}
		if step.Commands = p.commands(g, step, !step.Done && g.componentsMeet(p.snapshot, node.Name)); !step.Done {
			step.Blocked = p.waves.drainAlone(node.Name)
		}
		steps = append(steps, step)
	}
	return steps
}

func (p *planner) workerSteps(g goal) []report.Step {
	var done, due []string
	for _, node := range p.workers {
		if g.nodeMeets(p.snapshot, node.Name) {
			done = append(done, node.Name)
		} else {
			due = append(due, node.Name)
		}
	}
	var steps []report.Step
	for nodes := range slices.Chunk(done, p.waves.size) {
		steps = append(steps, report.Step{Action: report.UpgradeWorker, Nodes: nodes, Done: true})
	}
	for _, wave := range p.waves.split(due) {
		steps = append(steps, report.Step{Action: report.UpgradeWorker, Nodes: wave.nodes, Blocked: wave.blocked})
	}
	for i, step := range steps {
		steps[i].Commands = p.commands(g, step, false)
	}
	return steps
}

func (p *planner) noteCordoned(made *Plan) {
	var cordoned []string
	for _, node := range p.snapshot.Nodes.All() {
		if node.Spec.Unschedulable && made.goals[0].nodeMeets(p.snapshot, node.Name) {
			cordoned = append(cordoned, node.Name)
		}
	}
	if len(cordoned) > 0 {
		made.Hops[0].Manual = append(made.Hops[0].Manual, fmt.Sprintf("Upgraded and still cordoned: %s. Unless that is meant: %s",
			prose.Count(len(cordoned), "node"), shell.Join(append([]string{"kubectl", "uncordon"}, cordoned...)...)))
	}
}
