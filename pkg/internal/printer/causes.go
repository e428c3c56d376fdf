package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// cause is a finding, once for all the nodes that have it.
type cause struct {
	report.Finding
	nodes []string
}

// Subject gives the object, and all of its nodes or a few.
func (c *cause) Subject(all bool) string {
	subject, limit := c.Object.String(), 5
	if all {
		limit = len(c.nodes)
	}
	if len(c.nodes) > 0 {
		subject += " on " + prose.Few(c.nodes, limit)
	}
	return strings.TrimSpace(subject)
}

// causesOf merges sorted findings. Unless exact, it also merges those that differ only in their figures.
func causesOf(findings []report.Finding, exact bool) []*cause {
	var causes []*cause
	index := map[report.Finding]*cause{}
	for _, finding := range findings {
		if finding.Ignored {
			continue
		}
		key := report.Finding{Rule: finding.Rule, Severity: finding.Severity, Object: finding.Object, Field: finding.Field, Before: finding.Before}
		if finding.Object.Kind == "Node" && finding.Object.Name == finding.Node {
			key.Object, finding.Object = report.Object{}, report.Object{}
		}
		if exact || key.Object == (report.Object{}) || finding.Node == "" {
			key.Message = finding.Message
		}
		known := index[key]
		if known == nil {
			known = &cause{Finding: finding}
			index[key], causes = known, append(causes, known)
		}
		if finding.Node != "" && (len(known.nodes) == 0 || known.nodes[len(known.nodes)-1] != finding.Node) {
			known.nodes = append(known.nodes, finding.Node)
		}
	}
	return causes
}

// byRule splits sorted causes into runs of one severity and rule, each with the most widespread first.
func byRule(causes []*cause) [][]*cause {
	var runs [][]*cause
	for i, c := range causes {
		if i == 0 || c.Rule != causes[i-1].Rule || c.Severity != causes[i-1].Severity {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], c)
	}
	for _, run := range runs {
		slices.SortStableFunc(run, func(a, b *cause) int { return len(b.nodes) - len(a.nodes) })
	}
	return runs
}

// tally gives "2 blockers, 1 warning".
func tally(causes []*cause) string {
	var parts []string
	for _, severity := range []report.Severity{report.Blocker, report.Unknown, report.Warning, report.Note} {
		count := 0
		for _, c := range causes {
			if c.Severity == severity {
				count++
			}
		}
		if count > 0 && severity == report.Unknown {
			parts = append(parts, fmt.Sprintf("%d not checked", count))
		} else if count > 0 {
			parts = append(parts, prose.Count(count, string(severity)))
		}
	}
	if len(parts) == 0 {
		return "no findings"
	}
	return strings.Join(parts, ", ")
}

// tallyWithIgnored gives "2 blockers; 1 ignored".
func tallyWithIgnored(findings []report.Finding) string {
	summary, ignored := tally(causesOf(findings, false)), 0
	for _, finding := range findings {
		if finding.Ignored {
			ignored++
		}
	}
	if ignored > 0 {
		summary += fmt.Sprintf("; %d ignored", ignored)
	}
	return summary
}
