package printer

import (
	"bufio"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// markdown prints for a ticket or a pull request. Its plan is a runbook.
type markdown struct{ out *bufio.Writer }

func (m *markdown) line(format string, args ...any) { fmt.Fprintf(m.out, format+"\n", args...) }

// markup matches what could start formatting, a link, a table cell or a mention.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]#|~$@!]|:/|(?i:www)\\.")

// literal returns text that Markdown only displays.
func literal(text string) string {
	escaped := markup.ReplaceAllStringFunc(Plain(text), func(match string) string { return match[:len(match)-1] + `\` + match[len(match)-1:] })
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(escaped)
}

// block fences lines with more backticks than they hold.
func (m *markdown) block(indent, language string, lines []string) {
	fence := "```"
	for slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, fence) }) {
		fence += "`"
	}
	m.line("\n%s%s%s", indent, fence, language)
	for _, line := range lines {
		m.line("%s%s", indent, Plain(strings.ReplaceAll(line, "\t", " ")))
	}
	m.line("%s%s\n", indent, fence)
}

func (m *markdown) report(result *report.Report, options Options) {
	m.line("# %s\n\n**Verdict: %s** (%s)\n", literal(headingOf(result)), result.Verdict, tallyWithIgnored(result.Findings))
	for _, remark := range options.Remarks {
		m.line("%s\n", literal(remark))
	}
	m.line("| Check | Verdict | Result |\n| --- | --- | --- |")
	for _, line := range checkLines(result) {
		if line.Reason != "" && line.Reason != line.Summary {
			line.Summary += "; " + line.Reason
		}
		m.line("| %s | %s | %s |", line.Name, line.Verdict, literal(line.Summary))
	}
	stages, rest := stagesOf(result)
	for _, s := range stages {
		m.stage(s)
	}
	if causes := causesOf(rest, false); len(causes) > 0 {
		m.line("\n## Findings\n")
		for _, c := range causes {
			m.cause("-", c)
		}
	}
	if options.View == PlanView {
		return
	}
	if len(result.Nodes) > 0 {
		m.line("\n## Nodes\n\n| Node | Verdict | Drain | Stranded |\n| --- | --- | --- | --- |")
		for _, node := range result.Nodes {
			m.line("| %s | %s | %s | %s |", literal(node.Name), node.Verdict, node.Drain, literal(strandedNames(node)))
		}
	}
	for _, diff := range titledDiffs(result) {
		if m.line("\n## %s", literal(diff.Title)); diff.Text != "" {
			m.block("", "diff", strings.Split(strings.TrimSuffix(diff.Text, "\n"), "\n"))
		}
	}
}

func (m *markdown) cause(bullet string, c *cause) {
	m.line("%s **%s** `%s` %s: %s", bullet, c.Severity, c.Rule, literal(c.Subject(true)), literal(c.Message))
	m.block("  ", "text", strings.Split(c.Fix, "\n"))
}

func (m *markdown) stage(s stage) {
	m.line("\n## %s\n", literal(s.Title))
	for _, blocker := range s.Blockers {
		m.cause("- [ ]", blocker)
	}
	for _, manual := range s.Manual {
		m.line("- [ ] By hand: %s", literal(manual))
	}
	for _, step := range s.Steps {
		title := literal(step.Title(len(step.Nodes)))
		if step.Done {
			m.line("- [x] Step %d: %s", step.Number, title)
			continue
		}
		if step.Blocked != "" {
			title += " (**" + literal(step.Blocked) + "**)"
		}
		m.line("- [ ] Step %d: %s", step.Number, title)
		m.block("  ", "sh", step.Commands)
	}
}
