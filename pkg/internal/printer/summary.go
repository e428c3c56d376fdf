package printer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// detailCommands names the command that tells more of each check.
var detailCommands = map[string]string{
	report.NodesCheck: "nodes", report.ManifestsCheck: "diff", report.APIsCheck: "apis", report.PlanCheck: "plan", report.DriftCheck: "drift",
}

// checkLine sums up one check.
type checkLine struct {
	report.Check
	Verdict report.Verdict
	Summary string
}

func checkLines(result *report.Report) []checkLine {
	var lines []checkLine
	for _, check := range result.Checks {
		own := slices.DeleteFunc(slices.Clone(result.Findings), func(f report.Finding) bool { return f.Check != check.Name })
		line := checkLine{check, report.VerdictOf(own), tally(causesOf(own, false))}
		switch {
		case check.Status == report.NotApplicable && len(own) == 0:
			line.Verdict, line.Summary = "skipped", check.Reason
		case check.Name == report.NodesCheck && len(result.Nodes) > 0:
			line.Summary = nodeTally(result.Nodes)
		case check.Name == report.PlanCheck && len(result.Hops) > 0:
			line.Summary = prose.Count(len(result.Hops), "hop") + "; " + line.Summary
		}
		lines = append(lines, line)
	}
	return lines
}

// The lines of one screen that blockers, and what was not checked, may take.
const (
	blockerLines   = 22
	uncheckedLines = 3
)

func (t *text) summary(result *report.Report) {
	causes := causesOf(result.Findings, false)
	t.line("\nVerdict: %s (%s)\n", t.verdict(result.Verdict), tallyWithIgnored(result.Findings))
	for _, line := range checkLines(result) {
		t.line("  %-10s %s%s %s", line.Name, t.verdict(line.Verdict), strings.Repeat(" ", len("skipped ")-len(line.Verdict)), Plain(line.Summary))
	}
	t.worstBlockers(slices.DeleteFunc(slices.Clone(causes), func(c *cause) bool { return c.Severity != report.Blocker }))
	t.line("")
	unchecked := slices.DeleteFunc(slices.Clone(causes), func(c *cause) bool { return c.Severity != report.Unknown })
	for i, c := range unchecked {
		if i == uncheckedLines {
			t.line("%s and %d more", t.severity(report.Unknown, "NOT CHECKED"), len(unchecked)-i)
			break
		}
		t.line("%s %s: %s", t.severity(report.Unknown, "NOT CHECKED"), Plain(c.Subject(false)), Plain(c.Message))
	}
	if warnings := ruleCounts(causes, func(c *cause) bool { return c.Severity == report.Warning }); warnings != "" {
		t.line("%s %s", t.severity(report.Warning, "WARNING"), warnings)
	}
	manual := 0
	for _, hop := range result.Hops {
		manual += len(hop.Manual)
	}
	if manual > 0 {
		t.line("%s %s that the API cannot show: see kubectl upgrade-check plan.", t.bold("BY HAND"), prose.Count(manual, "thing"))
	}
	var commands []string
	for _, check := range result.Checks {
		commands = append(commands, cmp.Or(detailCommands[check.Name], check.Name))
	}
	t.line("%s", t.faint("For more: kubectl upgrade-check "+strings.Join(commands, "|")+", or -o wide."))
}

// worstBlockers shows one of each rule before a second of any.
func (t *text) worstBlockers(blockers []*cause) {
	runs, room := byRule(blockers), blockerLines
	shown := map[*cause]bool{}
	for round := range blockerLines {
		for _, run := range runs {
			if round < len(run) {
				if height := 4 + strings.Count(run[round].Fix, "\n"); height <= room {
					shown[run[round]], room = true, room-height
				}
			}
		}
	}
	for _, c := range slices.Concat(runs...) {
		if shown[c] {
			t.cause(c)
		}
	}
	if rest := ruleCounts(blockers, func(c *cause) bool { return !shown[c] }); rest != "" {
		t.line("\n%s also %s", t.severity(report.Blocker, "BLOCKER"), rest)
	}
}
