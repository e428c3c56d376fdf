package drift

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var mixedControlPlane = rule.Rule{
	ID:      "mixed-control-plane",
	Summary: "Control-plane components of different minors are running now",
	Why: "Any write through the older API server, even of a status, erases the fields that it does not know, and a read through it hides them. " +
		"The versions come from mirror pods, and from /version on new connections, which can prove a mix but never rule one out. " +
		"A server that emulates an older release counts as that release.",
	Fix: "Finish upgrading the control plane before anyone uses the new release's fields, and then run drift again.",
}

// newFields are the fields of an object that some known release lacks, with the release that added each.
type newFields struct {
	object report.Object
	paths  map[string]uint
}

var growing sync.Map

// mayUseNewFields passes over what a controller made, since the controller's own object tells more.
func mayUseNewFields(raw cluster.Raw) bool {
	if metav1.GetControllerOfNoCopy(raw.Meta) != nil || isCRD(raw) {
		return false
	}
	grew, known := growing.Load(raw.GroupVersionKind)
	if !known {
		grew, _ = growing.LoadOrStore(raw.GroupVersionKind, hasGrown(schema.BuiltIn()[raw.GroupVersionKind], map[*schema.Type]bool{}))
	}
	return grew.(bool)
}

func hasGrown(t *schema.Type, seen map[*schema.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	for name, property := range t.Properties {
		if name != "status" && name != "metadata" && hasGrown(property, seen) {
			return true
		}
	}
	return t.Since > 0 || hasGrown(t.Items, seen)
}

// mentionsNewField is a look without decoding. Where it finds none, newFields would not either.
func mentionsNewField(raw cluster.Raw, applied document.Object, annotated bool) bool {
	var mentions func(t *schema.Type, value []byte) bool
	mentions = func(t *schema.Type, value []byte) (found bool) {
		if t == nil || value[0] != '{' && value[0] != '[' {
			return false
		}
		cursor := document.Enter(value)
		for item := cursor.Item(); len(item) > 0 && !found; item = cursor.Item() {
			if value[0] == '[' {
				found = mentions(t.Item(), item)
			} else if name, member := document.Unquote(item), cursor.Item(); len(member) > 0 && name != "managedFields" {
				inner, _ := t.Member(name)
				found = inner != nil && inner.Since > 0 && (annotated || !inner.Defaulted) || mentions(inner, member)
			}
		}
		return found
	}
	if annotated {
		return mentions(schema.BuiltIn()[raw.GroupVersionKind], bytes.TrimSpace(applied.JSON))
	}
	return mentions(schema.BuiltIn()[raw.GroupVersionKind], bytes.TrimSpace(raw.JSON))
}

func (o *liveObject) newFields(applied *evidence) newFields {
	used := newFields{object: o.Object()}
	if !mayUseNewFields(o.Raw) {
		return used
	}
	var path field.Path
	var walk func(t *schema.Type, value field.Value)
	walk = func(t *schema.Type, value field.Value) {
		path = append(path, field.Step{})
		for i, item := range field.Lookup[field.List](value) {
			path[len(path)-1] = field.Step{Keys: keysOf(item, t.Keys()), Index: i}
			walk(t.Item(), item)
		}
		for name, member := range field.Lookup[field.Object](value) {
			inner, _ := t.Member(name)
			if path[len(path)-1] = (field.Step{Name: name}); inner == nil {
				continue
			}
			// A default comes back by itself.
			if inner.Since > 0 && (!inner.Defaulted && applied == nil || applied != nil && has(applied.content, path)) {
				if used.paths == nil {
					used.paths = map[string]uint{}
				}
				used.paths[path.String()] = inner.Since
			}
			walk(inner, member)
		}
		path = path[:len(path)-1]
	}
	walk(o.shape.Type, o.content)
	return used
}

func has(content field.Object, path field.Path) bool {
	_, present := path.Get(content)
	return present
}

func checkMixed(snapshot *cluster.Snapshot, users map[cluster.Identity]newFields) []report.Finding {
	const finish = "Finish upgrading the control plane: kubectl upgrade-check plan shows what is left."
	byMinor, emulating := map[uint][]string{}, ""
	for _, running := range snapshot.ControlPlane() {
		label := running.Component + " on " + running.Where
		if running.Where == "/version" {
			label = "an API server"
		}
		if byMinor[running.Minor] = append(byMinor[running.Minor], label); running.Minor != running.Version.Minor() {
			emulating = fmt.Sprintf(" %s v%s emulates 1.%d, and drops the fields that later releases enabled.", running.Component, running.Version, running.Minor)
		}
	}
	var groups []string
	for _, minor := range slices.Sorted(maps.Keys(byMinor)) {
		groups = append(groups, fmt.Sprintf("1.%d (%s)", minor, prose.Few(slices.Compact(byMinor[minor]), 3)))
	}
	object, servers := cluster.Pods.Object("kube-system", cluster.APIServer), snapshot.APIServerMinors()
	switch {
	case len(groups) < 2 && emulating == "":
		return nil
	case len(groups) < 2:
		return []report.Finding{mixedControlPlane.Note(object, "%s", strings.TrimSpace(emulating)).Fix("Raise --emulated-version once there is no going back.")}
	case len(servers) < 2:
		return []report.Finding{mixedControlPlane.Warning(object, "The control plane runs %s. An older controller can erase new fields when it updates an object.%s",
			prose.List(groups), emulating).Fix(finish)}
	}
	findings := []report.Finding{mixedControlPlane.Warning(object, "The control plane runs %s. A write through the oldest API server erases the fields "+
		"that it does not know, and a read through it hides them, which looks like a loss.%s", prose.List(groups), emulating).Fix(finish)}
	for _, used := range users {
		for path, since := range used.paths {
			if since > servers[0] {
				findings = append(findings, mixedControlPlane.Warning(used.object, "It has %s, which 1.%d added. Any write through the 1.%d API server erases that.",
					path, since, servers[0]).At(path).Fix("Upgrade or stop the 1.%d API servers, and then run kubectl upgrade-check drift.", servers[0]))
			}
		}
	}
	return findings
}
