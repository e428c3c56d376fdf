// Package report is the result of every upgrade-check command, in the shape that -o json and -o yaml print.
package report

import (
	"cmp"
	"slices"
)

// The values of Report.APIVersion and Report.Kind.
const (
	APIVersion = "upgrade-check/v1"
	Kind       = "Report"
)

// Report is what one command found. Checks and Findings are always present; a command fills the other sections
// that concern it.
type Report struct {
	APIVersion string       `json:"apiVersion"`
	Kind       string       `json:"kind"`
	From       string       `json:"from,omitempty"`
	To         string       `json:"to,omitempty"`
	Verdict    Verdict      `json:"verdict"`
	Checks     []Check      `json:"checks"`
	Findings   []Finding    `json:"findings"`
	Nodes      []Node       `json:"nodes,omitempty"`
	Manifests  []Manifest   `json:"manifests,omitempty"`
	Objects    []ObjectDiff `json:"objects,omitempty"`
	Hops       []Hop        `json:"hops,omitempty"`
}

// The values of Check.Name.
const (
	NodesCheck     = "nodes"
	ManifestsCheck = "manifests"
	DriftCheck     = "drift"
	FilesCheck     = "files"
	APIsCheck      = "apis"
	PlanCheck      = "plan"
	BackupCheck    = "backup"
	VersionsCheck  = "versions"
	WorkloadsCheck = "workloads"
)

// Check says how far one family of rules could be evaluated.
type Check struct {
	Name   string      `json:"name"`
	Status CheckStatus `json:"status"`
	Reason string      `json:"reason,omitempty"`
}

// CheckStatus is how far a check got.
type CheckStatus string

// A partial check comes with findings of severity Unknown that say what was left out.
const (
	Ran           CheckStatus = "ran"
	Partial       CheckStatus = "partial"
	NotApplicable CheckStatus = "not-applicable"
)

// Node is the prediction for one node's drain.
type Node struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Drain   Drain   `json:"drain"`
	// Stranded lists the top-level workloads left with fewer running pods once the drain has completed, while
	// the node is still cordoned.
	Stranded []Object `json:"stranded"`
}

// Drain is the outcome of kubectl drain NODE --ignore-daemonsets --delete-emptydir-data --force.
type Drain string

// The outcomes of a drain.
const (
	DrainCompletes Drain = "completes"
	DrainBlocks    Drain = "blocks"
	DrainUnknown   Drain = "unknown"
)

// Manifest is the change to one static pod.
type Manifest struct {
	Node      string `json:"node"`
	Component string `json:"component"`
	Changed   bool   `json:"changed"`
	// Diff is unified text.
	Diff string `json:"diff"`
}

// ObjectDiff compares an object with a manifest or a record of it.
type ObjectDiff struct {
	Object Object `json:"object"`
	// Rule is set if the diff is cut down to the fields of that rule's findings.
	Rule string `json:"rule,omitempty"`
	// New is set for a manifest whose object does not exist yet.
	New bool `json:"new,omitempty"`
	// Diff is unified text, and empty if nothing differs.
	Diff string `json:"diff"`
}

// Sort puts the findings worst first and the nodes by name, so that equal reports print alike.
func (r *Report) Sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		if order := cmp.Or(cmp.Compare(a.Severity.rank(), b.Severity.rank()), cmp.Compare(a.Rule, b.Rule)); order != 0 {
			return order
		}
		return cmp.Or(a.Object.Compare(b.Object), cmp.Compare(a.Node, b.Node),
			cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	slices.SortStableFunc(r.Objects, func(a, b ObjectDiff) int { return cmp.Or(a.Object.Compare(b.Object), cmp.Compare(a.Rule, b.Rule)) })
	slices.SortFunc(r.Nodes, func(a, b Node) int { return cmp.Compare(a.Name, b.Name) })
}
