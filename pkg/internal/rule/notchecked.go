package rule

import (
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// NotChecked is shared by every check.
var NotChecked = Rule{
	ID:      "not-checked",
	Summary: "Something could not be checked",
	Why: "A check needed objects that could not be read, or met something that it does not model. " +
		"What was not checked is never counted as a pass, so the exit status is 3.",
	Fix: "Grant the missing permission, add the missing kind to the dump, or check that object yourself " +
		"and then pass --ignore not-checked:KIND/[NAMESPACE/]NAME.",
}

// Needs returns every kind that one of the rules needs, once.
func Needs(rules []Rule) []cluster.Kind {
	var kinds []cluster.Kind
	for _, rule := range rules {
		for _, kind := range rule.Needs {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// Needing returns the rules as all needing the same kinds.
func Needing(rules []Rule, kinds ...cluster.Kind) []Rule {
	rules = slices.Clone(rules)
	for i := range rules {
		rules[i].Needs = kinds
	}
	return rules
}

// Unread returns a finding for each kind that the rules need and the snapshot lacks.
func Unread(snapshot *cluster.Snapshot, rules []Rule) []report.Finding {
	var findings []report.Finding
	for _, kind := range Needs(rules) {
		gap, unread := snapshot.Gap(kind)
		if !unread {
			continue
		}
		var affected []string
		for _, rule := range rules {
			if slices.Contains(rule.Needs, kind) {
				affected = append(affected, rule.ID)
			}
		}
		findings = append(findings, NotChecked.Unknown(kind.Every(), "%s could not be read: %s. Not checked: %s.",
			kind, gap.Reason, prose.Few(affected, 4)).Fix("%s", gap.Fix))
	}
	return findings
}

// Status sums up a check from its findings.
func Status(name string, findings []report.Finding) report.Check {
	var subjects []string
	seen := map[report.Object]bool{}
	for _, finding := range findings {
		if finding.Severity == report.Unknown && !seen[finding.Object] {
			seen[finding.Object] = true
			subjects = append(subjects, finding.Object.String())
		}
	}
	if len(subjects) == 0 {
		return report.Check{Name: name, Status: report.Ran}
	}
	slices.Sort(subjects)
	return report.Check{Name: name, Status: report.Partial, Reason: "could not check " + prose.Few(subjects, 3)}
}
