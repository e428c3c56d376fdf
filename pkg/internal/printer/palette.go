package printer

import (
	"github.com/fatih/color"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// palette colours text or leaves it alone, without touching the color package's global switch.
type palette struct{ enabled bool }

func (p palette) paint(text string, attributes ...color.Attribute) string {
	if !p.enabled || text == "" {
		return text
	}
	painter := color.New(attributes...)
	painter.EnableColor()
	return painter.Sprint(text)
}

func (p palette) bold(text string) string { return p.paint(text, color.Bold) }

func (p palette) faint(text string) string { return p.paint(text, color.Faint) }

func (p palette) verdict(verdict report.Verdict) string {
	return p.paint(string(verdict), color.Bold, verdictColors[verdict])
}

func (p palette) severity(severity report.Severity, text string) string {
	return p.paint(text, color.Bold, severityColors[severity])
}

var (
	verdictColors = map[report.Verdict]color.Attribute{
		report.VerdictBlocked: color.FgRed, report.VerdictUnknown: color.FgMagenta, report.VerdictRisky: color.FgYellow, report.VerdictSafe: color.FgGreen,
	}
	severityColors = map[report.Severity]color.Attribute{
		report.Blocker: color.FgRed, report.Unknown: color.FgMagenta, report.Warning: color.FgYellow, report.Note: color.FgCyan,
	}
)
