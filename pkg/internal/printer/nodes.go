package printer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// verdicts are in the order in which they apply, worst first.
var verdicts = []report.Verdict{report.VerdictBlocked, report.VerdictUnknown, report.VerdictRisky, report.VerdictSafe}

// fewNodes is how many rows the default table has at most.
const fewNodes = 30

func (t *text) nodes(result *report.Report) {
	if len(result.Nodes) == 0 {
		return
	}
	nodes := slices.Clone(result.Nodes)
	slices.SortStableFunc(nodes, func(a, b report.Node) int {
		return cmp.Or(slices.Index(verdicts, a.Verdict)-slices.Index(verdicts, b.Verdict), len(b.Stranded)-len(a.Stranded))
	})
	if !t.wide {
		nodes = nodes[:min(len(nodes), fewNodes)]
	}
	rules := rulesByNode(result.Findings)
	rows := [][]string{{"NODE", "VERDICT", "DRAIN", "STRANDED", "CAUSES"}}
	for _, node := range nodes {
		rows = append(rows, []string{node.Name, string(node.Verdict), string(node.Drain), t.stranded(node), t.causeList(slices.Concat(rules[node.Name], rules[""]))})
	}
	lines := Table(rows)
	t.line("\n%s", t.faint(lines[0]))
	for i, node := range nodes {
		name, rest, _ := strings.Cut(lines[i+1], "  "+string(node.Verdict))
		t.line("%s  %s%s", name, t.verdict(node.Verdict), rest)
	}
	if len(nodes) < len(result.Nodes) {
		t.line("%s", t.faint(fmt.Sprintf("The worst %d of %s. -o wide lists them all.", len(nodes), nodeTally(result.Nodes))))
	}
}

func (t *text) stranded(node report.Node) string {
	if len(node.Stranded) == 0 {
		return "-"
	}
	if !t.wide && len(node.Stranded) > 1 {
		return strconv.Itoa(len(node.Stranded)) + " workloads"
	}
	return strandedNames(node)
}

func strandedNames(node report.Node) string {
	var names []string
	for _, object := range node.Stranded {
		names = append(names, object.Namespace+"/"+object.Name)
	}
	return strings.Join(names, ",")
}

func (t *text) causeList(rules []string) string {
	const few = 3
	switch {
	case len(rules) == 0:
		return "-"
	case t.wide || len(rules) <= few:
		return strings.Join(rules, ", ")
	default:
		return fmt.Sprintf("%s, +%d", strings.Join(rules[:few], ", "), len(rules)-few)
	}
}

// rulesByNode lists, worst first, the rules that count toward each node's verdict.
func rulesByNode(findings []report.Finding) map[string][]string {
	rules := map[string][]string{}
	for _, finding := range findings {
		counts := finding.Check == report.NodesCheck && !finding.Ignored && finding.Severity != report.Note && (finding.Node != "" || finding.Severity == report.Unknown)
		if counts && !slices.Contains(rules[finding.Node], finding.Rule) {
			rules[finding.Node] = append(rules[finding.Node], finding.Rule)
		}
	}
	return rules
}

// nodeTally gives "6 nodes: 1 blocked, 5 safe".
func nodeTally(nodes []report.Node) string {
	counts := map[report.Verdict]int{}
	for _, node := range nodes {
		counts[node.Verdict]++
	}
	var parts []string
	for _, verdict := range verdicts {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], verdict))
		}
	}
	return prose.Count(len(nodes), "node") + ": " + strings.Join(parts, ", ")
}
