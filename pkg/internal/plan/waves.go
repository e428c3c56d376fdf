package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

type wave struct {
	nodes []string
	// blocked says why its drain does not complete, if it does not.
	blocked string
}

// harm is a finding, wherever the pods have moved to.
type harm struct {
	rule     string
	severity report.Severity
	object   report.Object
}

func harmOf(f report.Finding) harm { return harm{f.Rule, f.Severity, f.Object} }

// waveMaker drains the nodes in a model of the cluster, one wave after another.
type waveMaker struct {
	simulator *drain.Simulator
	size      int
	surge     bool
	// known is what draining the nodes one at a time does anyway.
	known map[harm]bool
	// stuck holds the cause for each node that does not drain on its own.
	stuck map[string]string
	// roles holds, for each node, those of its roles that go one to a wave.
	roles map[string][]string

	hop    string
	drains int
	last   []wave
	reused bool

	findings []report.Finding
	said     map[harm]bool
	// onlyBlockers is set once a warning would rest on too long a forecast, or merely follow from a blocker.
	onlyBlockers bool
}

// mostDrains bounds the nodes that are simulated, over all hops. A forecast further ahead is worth little.
const mostDrains = 500

func newWaveMaker(options drain.Options, alone drain.Result, size int) *waveMaker {
	m := &waveMaker{
		simulator: alone.Simulator,
		size:      size, surge: options.Surge > 0, known: map[harm]bool{}, stuck: causes(alone), roles: map[string][]string{}, said: map[harm]bool{},
	}
	for _, finding := range alone.Findings {
		if m.known[harmOf(finding)] = true; slices.Contains(drain.RoleRules, finding.Rule) {
			m.roles[finding.Node] = append(m.roles[finding.Node], finding.Rule)
		}
	}
	return m
}

// startHop comes before each hop's first drain.
func (m *waveMaker) startHop(to string) {
	if m.hop = to; m.drains == 0 {
		return
	}
	// The model's surge nodes cannot be drained in their turn, so the old ones stand for them.
	if m.onlyBlockers = true; m.surge {
		m.simulator = m.simulator.Afresh()
	}
}

// causes says why each node's drain does not complete, if it does not.
func causes(result drain.Result) map[string]string {
	first := map[[2]string]string{}
	for _, f := range slices.Backward(result.Findings) {
		first[[2]string{f.Node, string(f.Severity)}] = f.Rule + " " + f.Object.String()
	}
	stuck := map[string]string{}
	for _, node := range result.Nodes {
		switch node.Drain {
		case report.DrainCompletes:
		case report.DrainBlocks:
			stuck[node.Name] = "the drain hangs: " + cmp.Or(first[[2]string{node.Name, string(report.Blocker)}], "see the findings")
		default:
			stuck[node.Name] = "the drain could not be predicted: " + cmp.Or(first[[2]string{node.Name, string(report.Unknown)}], "see what was not checked")
		}
	}
	return stuck
}

// drainAlone plays one node's drain, and returns why it does not complete, if it does not.
func (m *waveMaker) drainAlone(node string) (blocked string) {
	if m.stuck[node] != "" {
		return m.stuck[node]
	}
	m.drains++
	m.simulator.Attempt([]string{node}, func(predicted drain.Result) bool {
		blocked = causes(predicted)[node]
		m.report(predicted)
		return blocked == ""
	})
	return blocked
}

// report keeps what a step of the plan does that its nodes, drained today, would not.
func (m *waveMaker) report(predicted drain.Result) {
	hangs := len(causes(predicted)) > 0
	for _, finding := range predicted.Findings {
		m.onlyBlockers = m.onlyBlockers || !hangs && finding.Severity == report.Blocker && slices.Contains(drain.PlacementRules, finding.Rule)
	}
	for _, finding := range predicted.Findings {
		slight := finding.Severity == report.Note || finding.Severity == report.Warning && (m.onlyBlockers || slices.Contains(drain.ExposureRules, finding.Rule))
		if slight || m.known[harmOf(finding)] || m.said[harmOf(finding)] {
			continue
		}
		finding.Message += " This arises once the earlier waves have moved pods."
		if finding.Severity == report.Blocker {
			finding.Before = m.hop
		}
		m.said[harmOf(finding)], m.findings = true, append(m.findings, finding)
	}
}

func (m *waveMaker) split(nodes []string) []wave {
	var earlier []string
	for _, w := range m.last {
		earlier = append(earlier, w.nodes...)
	}
	if slices.Sort(earlier); (m.drains >= mostDrains || m.surge) && len(nodes) > 0 && slices.Equal(earlier, nodes) {
		m.reused = true
		return m.last
	}
	var waves []wave
	var queue, late []string
	for _, node := range nodes {
		if m.stuck[node] == "" {
			queue = append(queue, node)
		}
	}
	for len(queue) > 0 {
		next, drained := m.drainWave(queue)
		if queue = without(queue, next); drained {
			waves, m.drains = append(waves, wave{nodes: next}), m.drains+len(next)
		} else {
			late = append(late, next...) // Later waves may make room for it.
		}
	}
	for _, node := range nodes {
		if m.stuck[node] != "" {
			late = append(late, node)
		}
	}
	for _, node := range late {
		waves = append(waves, wave{[]string{node}, m.drainAlone(node)})
	}
	m.last = waves
	return waves
}

func without(nodes, gone []string) []string {
	leaving := map[string]bool{}
	for _, node := range gone {
		leaving[node] = true
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(node string) bool { return leaving[node] })
}

// drainWave takes nodes from the front of the queue, and sheds some until together they do no more harm than apart.
// It fails if that leaves one node, which does not drain.
func (m *waveMaker) drainWave(queue []string) (nodes []string, drained bool) {
	const lookAhead = 3
	var candidates, away []string
	for _, node := range queue {
		if len(candidates) < lookAhead*m.size && !slices.ContainsFunc(m.roles[node], func(role string) bool { return slices.Contains(away, role) }) {
			candidates, away = append(candidates, node), append(away, m.roles[node]...)
		}
	}
	for candidates = m.simulator.Independent(candidates, m.size); ; {
		var offenders []string
		m.simulator.Attempt(candidates, func(predicted drain.Result) bool {
			offenders = m.offenders(candidates, predicted)
			if drained = len(causes(predicted)) == 0 && (len(offenders) == 0 || len(candidates) == 1); drained {
				m.report(predicted)
			}
			return drained
		})
		if drained || len(candidates) == 1 {
			return candidates, drained
		}
		candidates = without(candidates, offenders)
	}
}

// offenders names the nodes to leave for a later wave. It never names them all.
func (m *waveMaker) offenders(candidates []string, predicted drain.Result) []string {
	sharing := map[harm][]string{}
	for _, f := range predicted.Findings {
		if f.Severity != report.Note && !m.known[harmOf(f)] && !slices.Contains(sharing[harmOf(f)], f.Node) {
			sharing[harmOf(f)] = append(sharing[harmOf(f)], f.Node)
		}
	}
	offenders := slices.Collect(maps.Keys(causes(predicted)))
	for shared, nodes := range sharing {
		if slices.Sort(nodes); len(nodes) > 1 || slices.Contains(drain.PlacementRules, shared.rule) {
			nodes = nodes[1:]
		}
		offenders = append(offenders, nodes...)
	}
	if left := len(without(candidates, offenders)); len(offenders) > 0 && (left <= len(candidates)/2 || left == len(candidates)) {
		return candidates[len(candidates)-max(len(candidates)/4, 1):] // It is simply too large.
	}
	return offenders
}
