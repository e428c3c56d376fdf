package printer

import (
	"bufio"
	"fmt"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// text prints for a terminal. A write error sticks to the bufio.Writer, and is reported by its Flush.
type text struct {
	out *bufio.Writer
	palette
	wide    bool
	view    View
	remarks []string
}

func newText(out *bufio.Writer, options Options) *text {
	return &text{out: out, palette: palette{options.Color}, wide: options.Format == Wide, view: options.View, remarks: options.Remarks}
}

func (t *text) line(format string, args ...any) { fmt.Fprintf(t.out, format+"\n", args...) }

func (t *text) report(result *report.Report) {
	t.heading(result)
	switch {
	case t.view == SummaryView && !t.wide:
		t.summary(result)
		return
	case t.view == PlanView:
		t.plan(result)
	default:
		t.nodes(result)
		t.manifests(result.Manifests)
		t.objects(result)
		t.hops(result, nil)
		t.findings(result.Findings)
	}
	t.footer(result)
}

func headingOf(result *report.Report) string {
	switch {
	case result.From == "" && result.To != "":
		return "Manifests for " + result.To
	case result.From == "":
		return "Cluster of unknown version"
	case result.To == "":
		return "Cluster " + result.From
	default:
		return "Cluster " + result.From + ", upgrading to " + result.To
	}
}

func (t *text) heading(result *report.Report) {
	t.line("%s", t.bold(Plain(headingOf(result))))
	for _, remark := range t.remarks {
		t.line("%s", t.faint(Plain(remark)))
	}
}

// Table aligns rows before they are coloured, since the tab writer would count escape sequences as text.
func Table(rows [][]string) []string {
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

// onlyCounted is the rule for deliberate edits, which every cluster has.
const onlyCounted = "field-changed"

var causesPerRule = map[report.Severity]int{report.Blocker: 12, report.Unknown: 6, report.Warning: 3, report.Note: 0}

func (t *text) findings(findings []report.Finding) { t.causes(causesOf(findings, t.wide)) }

func (t *text) causes(causes []*cause) {
	for _, run := range byRule(causes) {
		shown := len(run)
		if !t.wide && (len(causes) > fewCauses || run[0].Rule == onlyCounted) {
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
	t.line("\n%s  %s", t.label(c.Finding), Plain(c.Subject(t.wide)))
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
	t.line("Verdict: %s (%s)", t.verdict(result.Verdict), tallyWithIgnored(result.Findings))
}
