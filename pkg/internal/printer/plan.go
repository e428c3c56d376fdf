package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// stage is a hop, with what must be mended before it.
type stage struct {
	report.Hop
	Title    string
	Blockers []*cause
	Steps    []numberedStep
}

type numberedStep struct {
	report.Step
	Number int
	// Next is set for the first step of the plan that is not done.
	Next bool
}

// Title gives "upgrade-worker a and b".
func (s numberedStep) Title(most int) string {
	if len(s.Nodes) == 0 {
		return string(s.Action) + " by the provider"
	}
	return string(s.Action) + " " + prose.Few(s.Nodes, most)
}

// stagesOf also returns the findings that stand at no hop.
func stagesOf(result *report.Report) (stages []stage, rest []report.Finding) {
	rest = slices.Clone(result.Findings)
	number, started := 0, false
	for i, hop := range result.Hops {
		here := func(f report.Finding) bool { return f.Severity == report.Blocker && f.Before == hop.To }
		s := stage{Hop: hop, Title: fmt.Sprintf("Hop %d of %d: %s to %s", i+1, len(result.Hops), hop.From, hop.To)}
		s.Blockers = causesOf(slices.DeleteFunc(slices.Clone(rest), func(f report.Finding) bool { return !here(f) }), false)
		for _, step := range hop.Steps {
			number++
			s.Steps, started = append(s.Steps, numberedStep{step, number, !step.Done && !started}), started || !step.Done
		}
		stages, rest = append(stages, s), slices.DeleteFunc(rest, here)
	}
	return stages, rest
}

func stepsLeft(hops []report.Hop) (left int) {
	for _, hop := range hops {
		for _, step := range hop.Steps {
			if !step.Done {
				left++
			}
		}
	}
	return left
}

func (t *text) plan(result *report.Report) {
	rest := t.hops(result, t.causes)
	if stepsLeft(result.Hops) == 0 && len(result.Nodes) > 0 {
		t.line("\nEvery step is done.")
	}
	if t.wide {
		t.findings(rest)
		return
	}
	causes := causesOf(rest, false)
	t.causes(slices.DeleteFunc(slices.Clone(causes), func(c *cause) bool {
		return c.Check != report.PlanCheck && c.Severity != report.Blocker && c.Severity != report.Unknown
	}))
	if others := ruleCounts(causes, func(c *cause) bool { return c.Check != report.PlanCheck && c.Severity == report.Warning }); others != "" {
		t.line("\n%s %s\n  %s", t.severity(report.Warning, "WARNING"), others, t.faint("-o wide shows them."))
	}
}

// ruleCounts gives "single-replica (3), running-job".
func ruleCounts(causes []*cause, wanted func(*cause) bool) string {
	var parts []string
	for _, run := range byRule(slices.DeleteFunc(slices.Clone(causes), func(c *cause) bool { return !wanted(c) })) {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s (%d)", run[0].Rule, len(run)), " (1)"))
	}
	return strings.Join(parts, ", ")
}

// fewSteps is the most for which the default output has every command.
const fewSteps = 6

// hops prints the steps, with each hop's blockers if there is a way to, and returns the other findings.
func (t *text) hops(result *report.Report, blockers func([]*cause)) []report.Finding {
	stages, rest := stagesOf(result)
	everyCommand := t.wide || stepsLeft(result.Hops) <= fewSteps
	for _, s := range stages {
		if t.line("\n%s", t.bold(Plain(s.Title))); blockers != nil && len(s.Blockers) > 0 {
			blockers(s.Blockers)
			t.line("")
		}
		for _, manual := range s.Manual {
			t.line("  %s %s", t.faint("by hand:"), Plain(manual))
		}
		for _, step := range s.Steps {
			t.step(step, everyCommand)
		}
	}
	if !everyCommand {
		t.line("\n%s", t.faint("-o wide has the commands of every step, and -o markdown is a runbook."))
	}
	return rest
}

func (t *text) step(step numberedStep, withCommands bool) {
	mark, most := "    ", 6
	if step.Done {
		mark = t.paint("done", color.FgGreen)
	} else if step.Next {
		mark = t.paint("NEXT", color.Bold, color.FgCyan)
	}
	if t.wide {
		most = len(step.Nodes)
	}
	t.line("  %s %3d. %s", mark, step.Number, Plain(step.Title(most)))
	if step.Blocked != "" {
		t.line("            %s", t.paint(Plain(step.Blocked), color.FgRed))
	}
	for _, command := range step.Commands {
		switch {
		case step.Done || !withCommands && !step.Next:
		case strings.HasPrefix(command, "#"):
			t.line("            %s", t.faint(Plain(command)))
		default:
			t.line("            %s", Plain(command))
		}
	}
}
