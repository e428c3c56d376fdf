package printer

import (
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/textdiff"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// sharedDiff is a manifest's diff, once for all the nodes that have the same changes.
type sharedDiff struct {
	report.Manifest
	Nodes []string
}

// sharedDiffs goes by the changed lines, since the lines around them hold each node's address.
func sharedDiffs(manifests []report.Manifest) []*sharedDiff {
	var shared []*sharedDiff
	index := map[string]*sharedDiff{}
	for _, manifest := range manifests {
		_, _, lines := textdiff.Parse(manifest.Diff)
		key := []string{manifest.Component}
		for _, line := range lines {
			if line.Mark == textdiff.Added || line.Mark == textdiff.Removed {
				key = append(key, string(line.Mark)+line.Text())
			}
		}
		known := index[strings.Join(key, "\n")]
		if known == nil {
			known = &sharedDiff{Manifest: manifest}
			index[strings.Join(key, "\n")], shared = known, append(shared, known)
		}
		known.Nodes = append(known.Nodes, manifest.Node)
	}
	slices.SortStableFunc(shared, func(a, b *sharedDiff) int { return strings.Compare(a.Component, b.Component) })
	return shared
}

// Title gives "etcd on cp-1 and cp-2".
func (d *sharedDiff) Title() string {
	title := strings.TrimSuffix(d.Component+" on "+prose.List(d.Nodes), " on ")
	if !d.Changed {
		title += ": no change"
	}
	return title
}

func (t *text) manifests(manifests []report.Manifest) {
	for _, shared := range sharedDiffs(manifests) {
		t.line("\n%s", t.bold(Plain(shared.Title())))
		t.diff(shared.Diff)
	}
}

// fewDiffs is how many diffs of findings the default output has at most.
const fewDiffs = 10

// objectDiffs leaves out those whose findings are all ignored, and unless all are wanted, those of mere notes.
func objectDiffs(result *report.Report, all bool) []report.ObjectDiff {
	shown := map[report.ObjectDiff]bool{}
	for _, finding := range result.Findings {
		if !finding.Ignored && (all || finding.Severity != report.Note) {
			shown[report.ObjectDiff{Object: finding.Object, Rule: finding.Rule}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(result.Objects), func(diff report.ObjectDiff) bool {
		return diff.Rule != "" && !shown[report.ObjectDiff{Object: diff.Object, Rule: diff.Rule}]
	})
}

func diffTitle(diff report.ObjectDiff) string {
	switch {
	case diff.New:
		return diff.Object.String() + ": new"
	case diff.Diff == "":
		return diff.Object.String() + ": no change"
	default:
		return diff.Object.String()
	}
}

// titledDiff is a diff of either sort, for the formats that show them all.
type titledDiff struct{ Title, Text string }

func titledDiffs(result *report.Report) []titledDiff {
	var diffs []titledDiff
	for _, shared := range sharedDiffs(result.Manifests) {
		diffs = append(diffs, titledDiff{shared.Title(), shared.Diff})
	}
	for _, diff := range objectDiffs(result, true) {
		diffs = append(diffs, titledDiff{diffTitle(diff), diff.Diff})
	}
	return diffs
}

func (t *text) objects(result *report.Report) {
	unchanged, diffs := 0, objectDiffs(result, t.wide)
	for i, diff := range diffs {
		if !t.wide && diff.Rule != "" && i == fewDiffs {
			t.line("\n%s", t.faint(prose.Count(len(diffs)-i, "more diff")+": -o wide shows them all"))
			break
		} else if !t.wide && diff.Diff == "" {
			unchanged++
			continue
		}
		t.line("\n%s", t.bold(Plain(diffTitle(diff))))
		t.diff(diff.Diff)
	}
	if unchanged > 0 {
		t.line("\n%s", t.faint("No change to "+prose.Count(unchanged, "object")+"."))
	}
}

var markColors = map[textdiff.Mark]color.Attribute{textdiff.Removed: color.FgRed, textdiff.Added: color.FgGreen, textdiff.Hunk: color.FgCyan}

func (t *text) diff(diff string) {
	before, after, lines := textdiff.Parse(diff)
	if len(lines) == 0 {
		return
	}
	for _, header := range []string{"--- " + before, "+++ " + after} {
		name, label, _ := strings.Cut(header, "\t")
		t.line("%s", t.faint(strings.TrimSuffix(Plain(name)+"\t"+Plain(label), "\t")))
	}
	for _, line := range lines {
		tint, tinted := markColors[line.Mark]
		if !tinted {
			t.line(" %s", Plain(line.Text()))
			continue
		}
		painted := t.paint(string(line.Mark), tint)
		for _, part := range line.Parts {
			if part.Changed {
				painted += t.paint(Plain(part.Text), tint, color.ReverseVideo)
			} else {
				painted += t.paint(Plain(part.Text), tint)
			}
		}
		t.line("%s", painted)
	}
}
