package report

import "cmp"

// Finding is one thing that a rule has to say about one object.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Node     string   `json:"node,omitempty"`
	Object   Object   `json:"object,omitzero"`
	// Field is a dotted path, with list items by key or index: spec.containers[name=app].env.
	Field string `json:"field,omitempty"`
	// Applied and Live are the field's two values, for drift. A Secret's are masked.
	Applied string `json:"applied,omitempty"`
	Live    string `json:"live,omitempty"`
	// File and Line are set for one of the user's own manifests.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Before is the release on the way to the target before which it must be dealt with, if not at once.
	Before  string `json:"before,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Check is the name of the check that found it.
	Check string `json:"check,omitempty"`
	// Ignored marks a finding that --ignore matched. It counts toward no verdict.
	Ignored bool `json:"ignored,omitempty"`
}

// Object names a Kubernetes object.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// String gives "Kind namespace/name".
func (o Object) String() string {
	switch {
	case o.Name == "":
		return o.Kind
	case o.Namespace == "":
		return o.Kind + " " + o.Name
	default:
		return o.Kind + " " + o.Namespace + "/" + o.Name
	}
}

// Compare orders objects by namespace, kind and name.
func (o Object) Compare(other Object) int {
	return cmp.Or(cmp.Compare(o.Namespace, other.Namespace), cmp.Compare(o.Kind, other.Kind), cmp.Compare(o.Name, other.Name),
		cmp.Compare(o.APIVersion, other.APIVersion))
}

// Severity is how much a finding matters.
type Severity string

const (
	// Blocker means that the upgrade hangs or fails, or that configuration or stored data is lost.
	Blocker Severity = "blocker"
	// Unknown means that something could not be checked.
	Unknown Severity = "unknown"
	// Warning means an outage, or work lost.
	Warning Severity = "warning"
	// Note is worth knowing and needs no action.
	Note Severity = "note"
)

func (s Severity) rank() int {
	switch s {
	case Blocker:
		return 0
	case Unknown:
		return 1
	case Warning:
		return 2
	default:
		return 3
	}
}

// Verdict sums up a set of findings.
type Verdict string

// A verdict is the first of these that applies.
const (
	VerdictBlocked Verdict = "blocked"
	VerdictUnknown Verdict = "unknown"
	VerdictRisky   Verdict = "risky"
	VerdictSafe    Verdict = "safe"
)

// VerdictOf returns the verdict of the worst finding that is not ignored.
func VerdictOf(findings []Finding) Verdict {
	worst := Note
	for _, finding := range findings {
		if !finding.Ignored && finding.Severity.rank() < worst.rank() {
			worst = finding.Severity
		}
	}
	switch worst {
	case Blocker:
		return VerdictBlocked
	case Unknown:
		return VerdictUnknown
	case Warning:
		return VerdictRisky
	default:
		return VerdictSafe
	}
}
