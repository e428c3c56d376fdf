package printer

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/textdiff"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

//go:embed page.html
var pageTemplate string

// page is what the template shows.
type page struct {
	*report.Report
	Heading, Tally string
	Remarks        []string
	CheckLines     []checkLine
	NodeTally      string
	Causes         map[string][]string
	Stages         []stage
	// Runs are the findings of one severity and rule each.
	Runs  [][]*cause
	Diffs []titledDiff
}

// sideBySide is a diff as rows of two lines. A row with a Hunk mark spans both sides.
type sideBySide struct {
	Before, After string
	Rows          [][2]textdiff.Line
}

// Sides lays the diff out.
func (d titledDiff) Sides() sideBySide {
	before, after, lines := textdiff.Parse(d.Text)
	_, before, _ = strings.Cut(before, "\t")
	_, after, _ = strings.Cut(after, "\t")
	sides := sideBySide{Before: before, After: after}
	for len(lines) > 0 {
		removed, added := textdiff.Block(lines)
		if len(removed)+len(added) == 0 {
			sides.Rows, lines = append(sides.Rows, [2]textdiff.Line{lines[0], lines[0]}), lines[1:]
			continue
		}
		rows := make([][2]textdiff.Line, max(len(removed), len(added)))
		for side, half := range [][]textdiff.Line{removed, added} {
			for i, line := range half {
				rows[i][side] = line
			}
		}
		sides.Rows, lines = append(sides.Rows, rows...), lines[len(removed)+len(added):]
	}
	return sides
}

var markClasses = map[textdiff.Mark]string{0: "blank", textdiff.Same: "same", textdiff.Removed: "removed", textdiff.Added: "added", textdiff.Hunk: "hunk"}

func writePage(out io.Writer, result *report.Report, options Options) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"plain": Plain, "join": strings.Join, "lines": func(text string) []string { return strings.Split(text, "\n") },
		"class": func(line textdiff.Line) string { return markClasses[line.Mark] }, "stranded": strandedNames,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	stages, _ := stagesOf(result)
	return parsed.Execute(out, page{
		Report: result, Heading: headingOf(result), Tally: tallyWithIgnored(result.Findings), Remarks: options.Remarks, CheckLines: checkLines(result),
		NodeTally: nodeTally(result.Nodes), Causes: rulesByNode(result.Findings), Stages: stages, Runs: byRule(causesOf(result.Findings, false)),
		Diffs: slices.DeleteFunc(titledDiffs(result), func(diff titledDiff) bool { return diff.Text == "" }),
	})
}
