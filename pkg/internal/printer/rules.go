package printer

import (
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
)

// manual is a rule as explain prints it for programs.
type manual struct {
	ID      string `json:"id"`
	Summary string `json:"summary"`
	Why     string `json:"why"`
	Fix     string `json:"fix"`
}

// PrintRules writes the rules' manuals. In the default format, several rules are only listed.
func PrintRules(out io.Writer, rules []rule.Rule, format Format) error {
	const width = 100
	var page strings.Builder
	switch {
	case format == JSON || format == YAML:
		var manuals []manual
		for _, r := range rules {
			manuals = append(manuals, manual{r.ID, r.Summary, r.Why, r.Fix})
		}
		return Encode(out, manuals, format)
	case format == Markdown:
		page.WriteString("# Rules\n\n<!-- Written by `kubectl upgrade-check explain -o markdown`; `make docs` updates it. -->\n")
		for _, r := range rules {
			fmt.Fprintf(&page, "\n## %s\n\n%s. %s\n\n**Fix:** %s\n", r.ID, r.Summary, strings.ReplaceAll(r.Why, "*", `\*`), strings.ReplaceAll(r.Fix, "*", `\*`))
		}
	case format == Default && len(rules) > 1:
		rows := [][]string{{"RULE", "SUMMARY"}}
		for _, r := range rules {
			rows = append(rows, []string{r.ID, r.Summary})
		}
		page.WriteString(strings.Join(Table(rows), "\n") + "\n")
	default:
		for i, r := range rules {
			if i > 0 {
				page.WriteString("\n\n")
			}
			fmt.Fprintf(&page, "%s: %s\n\n%s\n\n%s\n", r.ID, r.Summary, wordwrap.WrapString(r.Why, width), wordwrap.WrapString("Fix: "+r.Fix, width))
		}
	}
	_, err := io.WriteString(out, page.String())
	return err
}
