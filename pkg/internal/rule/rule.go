// Package rule defines what a rule is: an id, its manual and the kinds that it needs.
package rule

import (
	"fmt"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rule is one kind of finding. Its text is what explain prints and what the rule reference is generated from.
type Rule struct {
	ID      string
	Summary string
	Why     string
	Fix     string
	// Needs lists the kinds without which the rule can miss something.
	Needs []cluster.Kind
}

// Draft is a finding that still lacks its fix, so that none can be reported without one.
type Draft struct{ finding report.Finding }

// Say starts a finding whose severity follows the evidence.
func (r Rule) Say(severity report.Severity, object report.Object, format string, args ...any) Draft {
	return Draft{report.Finding{Rule: r.ID, Severity: severity, Object: object, Message: fmt.Sprintf(format, args...)}}
}

// Blocker starts a finding of that severity.
func (r Rule) Blocker(object report.Object, format string, args ...any) Draft {
	return r.Say(report.Blocker, object, format, args...)
}

// Warning starts a finding of that severity.
func (r Rule) Warning(object report.Object, format string, args ...any) Draft {
	return r.Say(report.Warning, object, format, args...)
}

// Note starts a finding of that severity.
func (r Rule) Note(object report.Object, format string, args ...any) Draft {
	return r.Say(report.Note, object, format, args...)
}

// Unknown starts a finding of that severity.
func (r Rule) Unknown(object report.Object, format string, args ...any) Draft {
	return r.Say(report.Unknown, object, format, args...)
}

// At names the field that the finding is about.
func (d Draft) At(field string) Draft {
	d.finding.Field = field
	return d
}

// On names the node that the finding is about.
func (d Draft) On(node string) Draft {
	d.finding.Node = node
	return d
}

// Before names the release on the way at which the finding bites.
func (d Draft) Before(release string) Draft {
	d.finding.Before = release
	return d
}

// In names the place in the user's own files.
func (d Draft) In(file string, line int) Draft {
	d.finding.File, d.finding.Line = file, line
	return d
}

// Values gives the applied and the live value of the field.
func (d Draft) Values(applied, live string) Draft {
	d.finding.Applied, d.finding.Live = applied, live
	return d
}

// Fix completes the finding.
func (d Draft) Fix(format string, args ...any) report.Finding {
	d.finding.Fix = fmt.Sprintf(format, args...)
	return d.finding
}
