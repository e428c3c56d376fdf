package drift

import (
	"fmt"
	"maps"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
)

// serving is what the API server that was read does with fields.
type serving struct {
	// minor is 0 where a dump does not show it.
	minor uint
	// own holds the server's OpenAPI and its CustomResourceDefinitions, as far as they were read.
	own   schema.Set
	gates map[string]bool
	mixed bool
}

func newServing(snapshot *cluster.Snapshot, crds schema.Set) *serving {
	s := &serving{minor: snapshot.ServingMinor(), own: snapshot.Server.OpenAPI.Link(), mixed: len(snapshot.APIServerMinors()) > 1}
	maps.Copy(s.own, crds)
	if snapshot.Server.Metrics != nil {
		s.gates = snapshot.Server.Metrics.Gates
	}
	return s
}

// lookup reports whether the server's own schema has the field, and whether there is one to ask.
func (s *serving) lookup(o *liveObject, d difference) (has, asked bool) {
	at := shape{Type: s.own[o.GroupVersionKind]}
	asked = at.Type != nil
	for _, step := range d.path {
		if step.Name != "" {
			at = at.member(step.Name)
		} else {
			at = at.item()
		}
	}
	return !at.unknown, asked
}

// knows reports whether the server has a field that this build may be too old for.
func (s *serving) knows(o *liveObject, d difference) bool {
	has, asked := s.lookup(o, d)
	return has && asked
}

// drops says why the server would not store the field, or nothing if it would.
func (s *serving) drops(o *liveObject, d difference) string {
	past := d.Past()
	has, asked := s.lookup(o, d)
	if !asked {
		has = !d.unknown && (s.minor == 0 || past.KnownTo(s.minor))
	}
	enabled, measured := s.gates[past.Gate]
	switch {
	case !has && o.custom:
		return "its CustomResourceDefinition has no such field"
	case !has && past.Until > 0 && past.Until <= s.minor:
		return fmt.Sprintf("1.%d removed the field", past.Until)
	case !has && past.Since > 0:
		return fmt.Sprintf("it does not know the field, which 1.%d added", past.Since)
	case !has:
		return "it has no such field"
	case measured && enabled || !measured && (s.minor == 0 || !past.GatedIn(s.minor)):
		return ""
	case measured:
		return fmt.Sprintf("its feature gate %s is off%s", past.Gate, enabledIn(past, s.minor))
	default:
		return fmt.Sprintf("the feature gate %s is off by default in 1.%d%s", past.Gate, s.minor, enabledIn(past, s.minor))
	}
}

func enabledIn(past schema.History, now uint) string {
	if past.Enabled <= now {
		return ""
	}
	return fmt.Sprintf(", and 1.%d turns it on", past.Enabled)
}

// cause gives the likeliest way in which a field was lost.
func (s *serving) cause(o *liveObject, d difference) string {
	var cause string
	switch past, dropping := d.Past(), s.drops(o, d); {
	case dropping != "":
		cause = "This server drops it: " + dropping + "."
	case past.Since > 0 && past.Enabled > 0:
		cause = fmt.Sprintf("1.%d added the field and 1.%d enabled it (%s), so it was likely applied to, or written through, an older server.", past.Since, past.Enabled, past.Gate)
	case past.Enabled > 0:
		cause = fmt.Sprintf("1.%d enabled the field (%s), so it was likely applied to an older server.", past.Enabled, past.Gate)
	case past.Since > 0:
		cause = fmt.Sprintf("1.%d added the field, so it was likely applied to, or written through, an older server.", past.Since)
	case o.custom:
		cause = "Its CustomResourceDefinition likely lacked the field for a time."
	default:
		cause = "Every known release has the field, so a webhook or an outdated client likely removed it."
	}
	if s.mixed && d.Past().Since > 0 {
		cause += " API servers of several minors are running: an older one may only be hiding it."
	}
	return cause
}
