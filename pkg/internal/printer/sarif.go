package printer

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// The parts of SARIF 2.1.0 that a report fills.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results    []sarifResult     `json:"results"`
		Properties map[string]string `json:"properties"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string              `json:"ruleId"`
		RuleIndex    int                 `json:"ruleIndex"`
		Level        string              `json:"level"`
		Message      sarifText           `json:"message"`
		Locations    []sarifLocation     `json:"locations"`
		Fingerprints map[string]string   `json:"partialFingerprints"`
		Suppressions []map[string]string `json:"suppressions,omitempty"`
		Properties   map[string]string   `json:"properties"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact map[string]string `json:"artifactLocation"`
			Region   map[string]int    `json:"region"`
		} `json:"physicalLocation"`
		Logical []map[string]string `json:"logicalLocations"`
	}
)

// What could not be checked must not look like a pass, so it is a warning.
var sarifLevels = map[report.Severity]string{report.Blocker: "error", report.Unknown: "warning", report.Warning: "warning", report.Note: "note"}

// sarifMessage escapes placeholders and links.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func sarifOf(result *report.Report, options Options) sarifLog {
	run := sarifRun{Results: []sarifResult{}, Properties: map[string]string{"from": result.From, "to": result.To, "verdict": string(result.Verdict)}}
	run.Tool.Driver = sarifDriver{Name: "kubectl-upgrade-check", Version: options.Version}
	for _, r := range options.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{r.ID, sarifMessage(r.Summary), sarifMessage(r.Why), sarifMessage(r.Fix)})
	}
	for _, f := range result.Findings {
		subject := (&cause{Finding: f, nodes: strings.Fields(f.Node)}).Subject(true)
		converted := sarifResult{
			RuleID: f.Rule, RuleIndex: slices.IndexFunc(options.Rules, func(r rule.Rule) bool { return r.ID == f.Rule }), Level: sarifLevels[f.Severity],
			Message: sarifMessage(subject + ": " + f.Message + "\nFix: " + f.Fix), Locations: []sarifLocation{sarifLocationOf(f)},
			Fingerprints: map[string]string{"finding/v1": fmt.Sprintf("%x", sha256.Sum256([]byte(f.Rule+"\n"+subject+"\n"+f.Field)))},
			Properties:   map[string]string{"severity": string(f.Severity)},
		}
		if f.Ignored {
			converted.Suppressions = []map[string]string{{"kind": "external"}}
		}
		run.Results = append(run.Results, converted)
	}
	return sarifLog{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// sarifLocationOf makes up a path for an object of the cluster, since code scanning shows no result without one.
func sarifLocationOf(f report.Finding) (location sarifLocation) {
	parts := strings.Split(filepath.ToSlash(f.File), "/")
	if f.File == "" {
		parts = slices.DeleteFunc([]string{"cluster", f.Object.Namespace, f.Object.Kind, f.Object.Name}, func(part string) bool { return part == "" })
	}
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.PathEscape(part), ":", "%3A")
	}
	location.Physical.Artifact, location.Physical.Region = map[string]string{"uri": strings.Join(parts, "/")}, map[string]int{"startLine": max(f.Line, 1)}
	location.Logical = []map[string]string{{"fullyQualifiedName": f.Object.String(), "kind": "resource"}}
	return location
}
