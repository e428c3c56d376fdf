package drift

import (
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/redact"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/textdiff"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func (r *Result) add(o *liveObject, verdicts []verdict, server *serving, contextLines int) {
	byRule := map[string][]difference{}
	for _, v := range verdicts {
		finding := o.finding(v, server)
		r.Findings, byRule[finding.Rule] = append(r.Findings, finding), append(byRule[finding.Rule], v.difference)
	}
	for id, differences := range byRule {
		var applied, live field.Value
		for _, d := range differences {
			value, _ := o.shown(d)
			applied = d.path.Set(applied, value)
		}
		live = applied
		for _, d := range slices.Backward(differences) {
			_, value := o.shown(d)
			live = d.path.Set(live, value)
		}
		name := fileName(o.Object())
		r.Diffs = append(r.Diffs, report.ObjectDiff{Object: o.Object(), Rule: id, Diff: textdiff.Unified(name+"\tapplied", name+"\tlive", asText(applied), asText(live), contextLines)})
	}
}

// asText leaves off the braces of what was emptied, so that a parent does not show as changed.
func asText(content field.Value) string {
	return strings.NewReplacer(": {}\n", ":\n", ": []\n", ":\n").Replace(strings.TrimPrefix(redact.URLs(field.YAML(content)), "{}\n"))
}

// fileName is on one line whatever the name holds, since it heads a diff.
func fileName(object report.Object) string {
	return strings.Join(strings.Fields(strings.Replace(object.String(), " ", "/", 1)), " ")
}

// diffFrom shows what applying the manifest would change. Both sides have only what it, or the last apply, speaks of.
func (o *liveObject) diffFrom(raw *cluster.Raw, server *serving, contextLines int) (string, error) {
	name, after := fileName(o.Object()), o.withoutZeroes(o.shape, o.content)
	if raw == nil {
		return textdiff.Unified("/dev/null", name+"\tnew", "", o.display(after, nil), contextLines), nil
	}
	live, err := newLiveObject(*raw, server.own)
	if err != nil {
		return "", err
	}
	before, differences := after, live.differences(field.Lookup[field.Object](after), o.GroupVersionKind, true)
	for _, d := range slices.Backward(differences) {
		before = d.path.Set(before, d.live)
		for parent := d.path[:len(d.path)-1]; d.live == nil && len(parent) > 0 && !has(live.content, parent); parent = parent[:len(parent)-1] {
			before = parent.Set(before, nil)
		}
	}
	if last := live.annotationEvidence(); last != nil && last.kind == o.GroupVersionKind {
		next := *o
		next.content = field.Lookup[field.Object](after)
		for _, d := range next.differences(last.content, last.kind, false) { // What the manifest no longer has is removed.
			if d.live == nil && has(live.content, d.path) && !has(field.Lookup[field.Object](before), d.path) {
				before = d.path.Set(before, d.applied)
			}
		}
	}
	return textdiff.Unified(name+"\tlive", name+"\tapplied", o.display(before, differences), o.display(after, nil), contextLines), nil
}

func (o *liveObject) withoutZeroes(s shape, value field.Value) field.Value {
	switch v := value.(type) {
	case field.Object:
		kept := field.Object{}
		for name, member := range v {
			if inner := s.member(name); inner.says(member) || o.custom && member != nil && name != "metadata" {
				kept[name] = o.withoutZeroes(inner, member)
			}
		}
		return kept
	case field.List:
		kept := make(field.List, len(v))
		for i, item := range v {
			kept[i] = o.withoutZeroes(s.item(), item)
		}
		return kept
	default:
		return value
	}
}

// display masks a Secret's values, and marks those among them that differ.
func (o *liveObject) display(content field.Value, differing []difference) string {
	var mask func(path field.Path, value field.Value)
	mask = func(path field.Path, value field.Value) {
		if object, isObject := value.(field.Object); isObject {
			for name, member := range object {
				mask(path.Member(name), member)
			}
		} else if o.hides(path) {
			text := redact.Mask
			if slices.ContainsFunc(differing, func(d difference) bool { return d.path.String() == path.String() }) {
				text += " (another value)"
			}
			content = path.Set(content, text)
		}
	}
	if isSecret(o.GroupVersionKind) {
		mask(nil, content)
	} else {
		content = redact.Embedded(content)
	}
	return redact.URLs(field.YAML(content))
}
