package printer

import (
	"bufio"
	"fmt"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// text prints for a terminal. A write error sticks to the bufio.Writer, and is reported by its Flush.
type text struct {
	out *bufio.Writer
	palette
	wide    bool
	remarks []string
}

func newText(out *bufio.Writer, options Options) *text {
	return &text{out: out, palette: palette{options.Color}, wide: options.Format == Wide, remarks: options.Remarks}
}

func (t *text) line(format string, args ...any) { fmt.Fprintf(t.out, format+"\n", args...) }

func (t *text) report(result *report.Report) {
	t.heading(result)
	t.nodes(result)
	t.manifests(result.Manifests)
	t.findings(result.Findings)
	t.footer(result)
}

func (t *text) heading(result *report.Report) {
	heading := "Cluster of unknown version"
	if result.From != "" {
		heading = "Cluster " + Plain(result.From)
	}
	if result.To != "" {
		heading += ", upgrading to " + result.To
	}
	t.line("%s", t.bold(heading))
	for _, remark := range t.remarks {
		t.line("%s", t.faint(Plain(remark)))
	}
}

// table aligns rows before they are coloured, since the tab writer would count escape sequences as text.
func table(rows [][]string) []string {
	var aligned strings.Builder
	writer := printers.GetNewTabWriter(&aligned)
	for _, row := range rows {
		for i := range row {
			row[i] = Plain(row[i])
		}
		fmt.Fprintln(writer, strings.Join(row, "\t"))
	}
	_ = writer.Flush() // It writes to memory.
	lines := strings.Split(strings.TrimSuffix(aligned.String(), "\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}

// With more causes than fewCauses, each rule shows only its first few, so that a large cluster still fits a page or two.
const fewCauses = 20

var causesPerRule = map[report.Severity]int{report.Blocker: 12, report.Unknown: 6, report.Warning: 3, report.Note: 0}

func (t *text) findings(findings []report.Finding) {
	causes := causesOf(findings, t.wide)
	for _, run := range byRule(causes) {
		shown := len(run)
		if !t.wide && len(causes) > fewCauses {
			shown = min(shown, causesPerRule[run[0].Severity])
		}
		for _, c := range run[:shown] {
			t.cause(c)
		}
		if rest := len(run) - shown; rest > 0 {
			t.line("\n%s  %s", t.label(run[0].Finding), t.faint(fmt.Sprintf("%d not shown: -o wide lists them all", rest)))
		}
	}
}

func (t *text) label(finding report.Finding) string {
	return t.severity(finding.Severity, strings.ToUpper(string(finding.Severity))) + " " + t.bold(finding.Rule)
}

func (t *text) cause(c *cause) {
	const fewNodes = 5
	subject := c.Object.String()
	if len(c.nodes) > 0 {
		limit := fewNodes
		if t.wide {
			limit = len(c.nodes)
		}
		subject += " on " + prose.Few(c.nodes, limit)
	}
	t.line("\n%s  %s", t.label(c.Finding), Plain(strings.TrimSpace(subject)))
	if t.wide && c.Field != "" {
		t.line("  %s %s", t.faint("field:"), Plain(c.Field))
	}
	t.line("  %s", Plain(c.Message))
	for i, line := range strings.Split(c.Fix, "\n") {
		if i == 0 {
			t.line("  %s %s", t.faint("fix:"), Plain(line))
		} else {
			t.line("       %s", Plain(line))
		}
	}
}

func (t *text) footer(result *report.Report) {
	t.line("")
	for _, check := range result.Checks {
		if check.Reason != "" {
			t.line("%s", t.faint(Plain(fmt.Sprintf("%s (%s): %s", check.Name, check.Status, check.Reason))))
		}
	}
	summary, ignored := tally(causesOf(result.Findings, false)), 0
	for _, finding := range result.Findings {
		if finding.Ignored {
			ignored++
		}
	}
	if ignored > 0 {
		summary += fmt.Sprintf("; %d ignored", ignored)
	}
	t.line("Verdict: %s (%s)", t.verdict(result.Verdict), summary)
}
