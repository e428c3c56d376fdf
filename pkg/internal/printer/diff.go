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
	title := d.Component + " on " + prose.List(d.Nodes)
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
