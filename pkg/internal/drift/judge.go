package drift

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/redact"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var fieldDropped = rule.Rule{
	ID:      "field-dropped",
	Summary: "An applied field is missing from the live object, and nobody removed it",
	Why: "An API server erases the fields that it does not know whenever an object is written through it, and drops those behind a closed " +
		"feature gate without a warning. So does a CustomResourceDefinition that has lost a field. The manifest still shows it, and the pods " +
		"run without it. A field that no release has is a typo, and only a note.",
	Fix: "Apply the manifest again through a server that keeps the field. The finding has the command, which differs for Helm and for immutable fields.",
}

var fieldChanged = rule.Rule{
	ID:      "field-changed",
	Summary: "An applied field was edited since",
	Why:     "The next apply undoes the edit. What controllers and admission do is not reported. The default output only counts these.",
	Fix:     "Put the edit into the manifest, or apply the manifest again.",
}

type outcome int

const (
	harmless outcome = iota
	changed
	undecided
	misspelt
	lost
)

// verdict is what became of one field, and what shows it.
type verdict struct {
	difference
	outcome outcome
	because string
	from    *evidence
}

// judge tells a loss from an edit. An edit leaves a trace: it takes the field from its owner, and raises the generation.
func (o *liveObject) judge(d difference, from *evidence, server *serving) verdict {
	decide := func(outcome outcome, format string, args ...any) verdict {
		return verdict{d, outcome, fmt.Sprintf(format, args...), from}
	}
	var applier, editors []string
	held, byController := false, false
	for _, w := range o.allOwners() {
		switch holding := w.holds(d.path, o.shape, from.content); {
		case holding == notHeld:
		case from.wrote(w) || holding == heldItself && d.live == nil:
			applier, held = append(applier, w.Manager), held || holding == heldItself
		case w.isController():
			byController = true
		default:
			editors = append(editors, cmp.Or(w.Manager, "an unnamed client"))
		}
	}
	dropping := server.drops(o, d)
	switch {
	case d.live == nil && d.unknown && !held && !server.knows(o, d) && !from.backup:
		return decide(misspelt, "")
	case d.live != nil && len(editors) == 0 && !byController && o.isReset(d) && len(o.Meta.ManagedFields) > 0:
		return decide(lost, "no other manager has set it")
	case d.live != nil && len(applier) > 0:
		if lostItems(d) {
			return decide(lost, "%s still owns the list", applier[0])
		}
		return decide(harmless, "") // Admission rewrote it.
	case len(applier) > 0:
		return decide(lost, "%s still owns it in managedFields", applier[0])
	case d.live == nil && dropping != "" && len(editors) == 0:
		return decide(lost, "this server does not keep it")
	case len(editors) > 0:
		return decide(changed, "%s", prose.List(slices.Compact(editors)))
	case byController, d.live != nil && o.untouched(d, from):
		return decide(harmless, "")
	case d.live == nil && o.untouched(d, from):
		return decide(lost, "the object has not been edited")
	case len(o.Meta.ManagedFields) == 0 && (d.live == nil || o.isReset(d)):
		return decide(undecided, "")
	default:
		return decide(changed, "")
	}
}

// lostItems reports whether a list of plain values has shrunk.
func lostItems(d difference) bool {
	return len(field.Lookup[field.List](d.live)) < len(field.Lookup[field.List](d.applied))
}

// isReset reports whether the live value is a default that took the place of a dropped one.
func (o *liveObject) isReset(d difference) bool {
	if o.custom {
		return d.Type != nil && len(d.Default) > 0 && string(d.Default) == field.JSON(d.live)
	}
	return d.Past().Defaulted
}

// untouched reports whether no edit of the field can have happened since the record.
func (o *liveObject) untouched(d difference, from *evidence) bool {
	top := d.path[0].Name
	counted := top == "spec" || top == "webhooks" || o.custom && top != "metadata"
	return counted && o.Meta.Generation > 0 && o.Meta.Generation == from.generation || o.immutable(d.path)
}

// hides reports whether a value must not be shown. In a Secret, even an annotation can hold the data.
func (o *liveObject) hides(path field.Path) bool {
	for i, step := range path {
		if parent, _ := path[:i].Get(o.content); step.Name == "stringData" || step.Name == "data" && field.Lookup[string](parent, "kind") == "Secret" {
			return true
		}
	}
	return isSecret(o.GroupVersionKind) && path[0].Name != "type" && path[0].Name != "immutable" && (len(path) < 2 || path[:2].Names() != "metadata.labels")
}

// shown returns the two values as they may be printed.
func (o *liveObject) shown(d difference) (applied, live field.Value) {
	applied, live = redact.Embedded(d.applied), redact.Embedded(d.live)
	if applied == nil {
		applied = "(not recorded)"
	} else if o.hides(d.path) {
		applied = redact.Mask
	}
	if live != nil && o.hides(d.path) {
		live = redact.Mask + " (another value)"
	}
	return applied, live
}

func brief(value field.Value) string {
	const longest = 120
	text := []rune(redact.URLs(field.JSON(value)))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}

func (o *liveObject) finding(v verdict, server *serving) report.Finding {
	applied, live := o.shown(v.difference)
	was, now := fmt.Sprintf("%s: %s is in %s", v.path, brief(applied), v.from.name), "is missing from the live object"
	if v.applied == nil {
		was = fmt.Sprintf("%s was applied, as %s shows", v.path, v.from.name)
	}
	if v.live != nil {
		now = "is now " + brief(live)
	}
	var draft rule.Draft
	fix := o.repair(v, server)
	switch v.outcome {
	case lost:
		draft = fieldDropped.Warning(o.Object(), "%s, and %s although %s. %s", was, now, v.because, server.cause(o, v.difference))
	case misspelt:
		draft = fieldDropped.Note(o.Object(), "%s, but %s. It is likely a typo, and has no effect.", was, o.lacking())
		fix = "Correct it in the manifest, or take it out."
	case undecided:
		draft = rule.NotChecked.Unknown(o.Object(), "%s, and %s. Without managedFields, a loss cannot be told from an edit.", was, now)
		fix = "Check the cluster itself, or a dump made with kubectl get --show-managed-fields."
	default:
		draft = fieldChanged.Note(o.Object(), "%s, and %s. %s", was, now, editedBy(v))
		fix = "Put the edit into the manifest, or apply the manifest again."
	}
	return draft.At(v.path.String()).Values(redact.URLs(field.Text(applied)), redact.URLs(field.Text(live))).Fix("%s", fix)
}

func (o *liveObject) lacking() string {
	if o.custom {
		return "the schema of " + o.Kind + " has no such field"
	}
	return "no known release has such a field"
}

func editedBy(v verdict) string {
	switch past := v.Past(); {
	case v.because != "":
		return "It was edited by " + v.because + "."
	case v.live == nil && past.Since > 0:
		return fmt.Sprintf("Someone removed it, which leaves no name, unless it was applied before 1.%d, which added the field.", past.Since)
	default:
		return "It was edited in a way that leaves no name, as a removal does."
	}
}
