package printer

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/textdiff"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

const hostile = "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">\x1b[2J\u202e\r```\n# [link](javascript:a) | {0}"

// hostileReport has that text wherever the cluster has a say.
func hostileReport() *report.Report {
	object := report.Object{Kind: hostile, Namespace: hostile, Name: hostile}
	diff := textdiff.Unified("a\t"+Plain(hostile), "b\tb", "key: a\n```\n", "key: "+hostile, 3)
	return &report.Report{
		From: hostile, To: "v1.34.3", Verdict: report.VerdictBlocked, Checks: []report.Check{{Name: "nodes", Status: report.Partial, Reason: hostile}},
		Findings:  []report.Finding{{Rule: "a-rule", Severity: report.Blocker, Node: hostile, Object: object, Field: hostile, Message: hostile, Fix: hostile, Before: "v1.34.3"}},
		Nodes:     []report.Node{{Name: hostile, Verdict: report.VerdictBlocked, Stranded: []report.Object{object}}},
		Manifests: []report.Manifest{{Node: hostile, Component: "etcd", Changed: true, Diff: diff}},
		Objects:   []report.ObjectDiff{{Object: object, Diff: diff}},
		Hops:      []report.Hop{{From: hostile, To: "v1.34.3", Manual: []string{hostile}, Steps: []report.Step{{Nodes: []string{hostile}, Commands: []string{hostile}, Blocked: hostile}}}},
	}
}

func render(t *testing.T, result *report.Report, format Format, view View) string {
	t.Helper()
	var out strings.Builder
	if err := Print(&out, result, Options{Format: format, View: view, Remarks: []string{hostile}, Rules: []rule.Rule{{ID: "a-rule"}}}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNoFormatCanDriveATerminal(t *testing.T) {
	for _, format := range append([]Format{Default}, Formats...) {
		for _, view := range []View{FullView, PlanView, SummaryView} {
			if out := render(t, hostileReport(), format, view); strings.ContainsAny(out, "\x1b\r\u202e") || !strings.Contains(out, "document.title") {
				t.Errorf("-o %s:\n%q", format, out)
			}
		}
	}
}

func TestMarkdownHasMarkupOnlyInsideFences(t *testing.T) {
	fence := ""
	for line := range strings.Lines(render(t, hostileReport(), Markdown, FullView)) {
		switch text := strings.TrimSpace(line); {
		case fence == "" && strings.HasPrefix(text, "```"):
			fence = strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz")
		case fence != "" && strings.HasPrefix(text, fence) && strings.Trim(text, "`") == "":
			fence = ""
		case fence == "" && (strings.Contains(text, "<") || strings.Contains(text, "[link]")):
			t.Errorf("markup in %q", line)
		}
	}
	if fence != "" {
		t.Error("a fence is left open")
	}
}

func TestThePageHasOnlyItsOwnElements(t *testing.T) {
	if page := render(t, hostileReport(), HTML, FullView); strings.Contains(page, "<script") || strings.Contains(page, "<img") || !strings.Contains(page, "<mark>") {
		t.Error(page)
	}
}

func TestSARIF(t *testing.T) {
	result := hostileReport()
	result.Findings[0].Ignored = true
	var log sarifLog
	if err := json.Unmarshal([]byte(render(t, result, SARIF, FullView)), &log); err != nil {
		t.Fatal(err)
	}
	got := log.Runs[0].Results[0]
	if got.Level != "error" || got.RuleIndex != 0 || len(got.Suppressions) != 1 || !strings.Contains(got.Message.Text, `\[link\](javascript:a) | {{0}}`) ||
		strings.ContainsAny(got.Locations[0].Physical.Artifact["uri"], " <:") {
		t.Errorf("got %+v", got)
	}
}
