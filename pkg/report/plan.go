package report

// Hop is the upgrade from one minor to the next. Its blockers are the findings whose Before is its To.
type Hop struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Manual lists what the API cannot show, to be looked at by hand first.
	Manual []string `json:"manual,omitempty"`
	Steps  []Step   `json:"steps"`
}

// Step is the upgrade of one control plane, or of a wave of workers, which can be drained at the same time.
type Step struct {
	Action Action `json:"action"`
	// Nodes is empty for a control plane that a provider runs.
	Nodes []string `json:"nodes"`
	// Commands are lines for a POSIX shell. Comments among them say where each runs.
	Commands []string `json:"commands"`
	Done     bool     `json:"done"`
	// Blocked says why the step's drain is not known to complete, if it is not.
	Blocked string `json:"blocked,omitempty"`
}

// Action is the kind of a step.
type Action string

// The actions, in the order in which a hop has them.
const (
	UpgradeApply        Action = "upgrade-apply"
	UpgradeControlPlane Action = "upgrade-control-plane"
	UpgradeWorker       Action = "upgrade-worker"
)
