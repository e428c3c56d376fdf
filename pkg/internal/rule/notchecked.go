package rule

import (
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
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

// Unlisted returns a finding for each thing that the stream of objects lacked. sought is what was looked for in it.
func Unlisted(snapshot *cluster.Snapshot, sought string) []report.Finding {
	var findings []report.Finding
	for _, missing := range snapshot.Server.Unlisted {
		findings = append(findings, NotChecked.Unknown(missing.Object, "Could not look for %s in %s: %s.", sought, missing.What, missing.Gap.Reason).Fix("%s", missing.Gap.Fix))
	}
	return findings
}

// UnreadRelease returns a finding if a Helm release's record is broken, or may exist and was not read.
func UnreadRelease(snapshot *cluster.Snapshot, namespace, name, sought string) (report.Finding, bool) {
	gap, unread := snapshot.Gap(cluster.HelmSecrets)
	if !unread {
		gap, unread = snapshot.Gap(cluster.HelmConfigMaps)
	}
	if deployed := snapshot.HelmReleases.Get(namespace, name); deployed != nil && deployed.Err != nil {
		gap, unread = cluster.Gap{Reason: deployed.Err.Error(), Fix: "See whether Helm can read it: " + shell.Join("helm", "get", "manifest", "--namespace="+namespace, "--", name)}, true
	} else if deployed != nil {
		unread = false
	}
	object := report.Object{APIVersion: "helm.sh/v1", Kind: "Release", Namespace: namespace, Name: name}
	return NotChecked.Unknown(object, "Could not look for %s in this Helm release: %s.", sought, gap.Reason).Fix("%s", gap.Fix), unread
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
