package check

import (
	"fmt"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/ignore"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Filter is what the user does not want to hear about. It never changes what a check knows.
type Filter struct {
	// Namespace, if set, leaves out the findings about objects in other namespaces.
	Namespace string
	Ignored   []ignore.Pattern
}

// validate refuses a misspelt namespace, which would otherwise look like a healthy one.
func (f Filter) validate(snapshot *cluster.Snapshot) error {
	if f.Namespace == "" || !snapshot.Has(cluster.Namespaces) || len(snapshot.Namespaces.All()) == 0 ||
		snapshot.Namespaces.Get("", f.Namespace) != nil || len(snapshot.Pods.In(f.Namespace)) > 0 {
		return nil
	}
	return fmt.Errorf("no namespace is named %q", f.Namespace)
}

func (f Filter) markIgnored(findings []report.Finding) {
	for i, finding := range findings {
		findings[i].Ignored = slices.ContainsFunc(f.Ignored, func(pattern ignore.Pattern) bool { return pattern.Matches(finding) })
	}
}

func (f Filter) outside(object report.Object) bool {
	return f.Namespace != "" && object.Namespace != "" && object.Namespace != f.Namespace
}

// hides keeps what could not be read at all, since that concerns every namespace.
func (f Filter) hides(finding report.Finding) bool {
	return f.outside(finding.Object) && (finding.Severity != report.Unknown || finding.Node != "")
}
