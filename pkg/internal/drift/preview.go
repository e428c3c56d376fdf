package drift

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/redact"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var fieldWouldDrop = rule.Rule{
	ID:      "field-would-drop",
	Summary: "This server would not store a field of your manifest",
	Why: "A field behind a closed feature gate is dropped with no warning, even under strict validation. One that the server does not know is " +
		"refused by kubectl, and dropped by Helm 3. The gates come from the server's metrics where they can be read, and are otherwise taken to be " +
		"the release's defaults. --dry-run=server asks the server itself, webhooks included.",
	Fix: "Upgrade first, or open the gate, or do without the field.",
}

// Preview compares the user's own manifests with the cluster. It is an Inspector that collects their live objects.
type Preview struct {
	definitions
	manifests []document.Manifest
	namespace string

	mutex sync.Mutex
	live  map[cluster.Identity]*cluster.Raw
}

// NewPreview takes the namespace of the manifests that name none.
func NewPreview(manifests []document.Manifest, namespace string) *Preview {
	p := &Preview{manifests: manifests, namespace: namespace, live: map[cluster.Identity]*cluster.Raw{}}
	for _, m := range manifests {
		for _, identity := range p.identities(m) {
			p.live[identity] = nil
		}
	}
	return p
}

// identities has two for a custom kind, which may or may not have namespaces.
func (p *Preview) identities(m document.Manifest) []cluster.Identity {
	kind := m.GroupVersionKind()
	return []cluster.Identity{cluster.IdentityOf(kind, cmp.Or(m.Meta.Namespace, p.namespace), m.Meta.Name), cluster.IdentityOf(kind, "", m.Meta.Name)}
}

// Objects lists what to fetch.
func (p *Preview) Objects() []report.Object {
	objects := []report.Object{}
	for _, m := range p.manifests {
		if m.Meta.Name != "" {
			objects = append(objects, report.Object{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: p.identities(m)[0].Namespace, Name: m.Meta.Name})
		}
	}
	return objects
}

// CustomKinds lists the kinds of the manifests that are not built in.
func (p *Preview) CustomKinds() []runtimeschema.GroupKind {
	var kinds []runtimeschema.GroupKind
	for _, m := range p.manifests {
		if kind := m.GroupVersionKind(); schema.BuiltIn()[kind] == nil && !slices.Contains(kinds, kind.GroupKind()) {
			kinds = append(kinds, kind.GroupKind())
		}
	}
	return kinds
}

// Glance implements cluster.Inspector.
func (p *Preview) Glance(raw cluster.Raw) cluster.Interest {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, wanted := p.live[raw.Identity()]; wanted || isCRD(raw) {
		return cluster.Interested
	}
	return cluster.Uninterested
}

// Inspect implements cluster.Inspector.
func (p *Preview) Inspect(raw cluster.Raw) error {
	p.add(raw)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, wanted := p.live[raw.Identity()]; wanted {
		p.live[raw.Identity()] = new(detach(raw))
	}
	return nil
}

// Unexplained implements cluster.Inspector.
func (p *Preview) Unexplained() []runtimeschema.GroupVersion {
	var groups []runtimeschema.GroupVersion
	for _, m := range p.manifests {
		groups = append(groups, m.GroupVersionKind().GroupVersion())
	}
	return groups
}

// DryRun asks the server what it would store.
type DryRun func(object report.Object, manifest []byte, exists bool) (stored []byte, err error)

// Check compares each manifest. dryRun may be nil.
func (p *Preview) Check(snapshot *cluster.Snapshot, dryRun DryRun, contextLines int) (Result, error) {
	for _, m := range p.manifests { // Their own definitions are applied first.
		p.add(cluster.Raw{GroupVersionKind: m.GroupVersionKind(), Meta: m.Meta, JSON: m.JSON})
	}
	result, server := Result{Findings: rule.Unlisted(snapshot, "differences")}, newServing(snapshot, p.crds)
	for _, m := range p.manifests {
		meta, live := *m.Meta, cmp.Or(p.live[p.identities(m)[0]], p.live[p.identities(m)[1]])
		if meta.Namespace = p.identities(m)[0].Namespace; slices.ContainsFunc(slices.Concat(snapshot.Server.Resources, p.resources), func(r cluster.Resource) bool {
			return r.GroupVersionKind().GroupKind() == m.GroupVersionKind().GroupKind() && !r.Namespaced
		}) {
			meta.Namespace = ""
		}
		meta.Name = cmp.Or(meta.Name, meta.GenerateName)
		wanted, err := newLiveObject(cluster.Raw{GroupVersionKind: m.GroupVersionKind(), Meta: &meta, JSON: m.JSON}, server.own)
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", m.Place(), err)
		}
		findings := p.refusal(wanted, server, snapshot)
		if findings == nil {
			findings = wanted.foresee(server, dryRun, live != nil)
		}
		for _, finding := range findings {
			finding.File, finding.Line = m.File, m.Line
			result.Findings = append(result.Findings, finding)
		}
		if slices.ContainsFunc(snapshot.Server.Unlisted, func(u cluster.Unlisted) bool { return u.Object.Kind == m.Kind && u.Object.Name == meta.Name }) {
			continue // It is not known whether it is new.
		}
		diff, err := wanted.diffFrom(live, server, contextLines)
		if err != nil {
			return Result{}, err
		}
		result.Diffs = append(result.Diffs, report.ObjectDiff{Object: wanted.Object(), New: live == nil, Diff: diff})
	}
	return result, nil
}

// refusal reports a manifest whose API version is not served.
func (p *Preview) refusal(o *liveObject, server *serving, snapshot *cluster.Snapshot) []report.Finding {
	api, builtIn := release.APIOf(o.GroupVersionKind)
	served := snapshot.Server.Served
	var fix string
	switch versions, defined := p.served[o.GroupKind()]; {
	case builtIn && (server.minor > 0 && !api.ServedBy(server.minor) || len(served) > 0 && !slices.Contains(served, api.APIVersion)):
		fix = "kubectl upgrade-check apis --filename shows what replaces it."
	case defined && !slices.Contains(versions, o.Version):
		fix = "Use a version that its CustomResourceDefinition serves: " + cmp.Or(strings.Join(versions, ", "), "there is none now") + "."
	default:
		return nil
	}
	return []report.Finding{fieldWouldDrop.Warning(o.Object(), "This server does not serve %s %s, so it refuses the whole object.", o.GroupVersion(), o.Kind).
		At("apiVersion").Fix("%s", fix)}
}

// foresee reports the fields of a manifest that the server would not store.
func (o *liveObject) foresee(server *serving, dryRun DryRun, exists bool) []report.Finding {
	var findings []report.Finding
	warn := func(d difference, why string) {
		applied, _ := o.shown(d)
		findings = append(findings, fieldWouldDrop.Warning(o.Object(), "This server would drop %s: %s, because %s.", d.path, brief(applied), why).
			At(d.path.String()).Values(redact.URLs(field.Text(applied)), "").Fix("%s", dropAdvice(d)))
	}
	if dryRun != nil {
		dropped, err := o.askServer(dryRun, server, exists)
		if err == nil {
			for _, d := range dropped {
				warn(d, cmp.Or(server.drops(o, d), "admission or a feature gate took it out in the dry run"))
			}
			return findings
		}
		findings = append(findings, rule.NotChecked.Unknown(o.Object(), "The dry run failed, so only its schema was checked: %v.", err).
			Fix("Mend that, or leave out --dry-run=server."))
	}
	if o.shape.Type == nil || server.minor == 0 && !o.custom {
		return append(findings, rule.NotChecked.Unknown(o.Object(), "The server's schema for %s %s is not known.", o.GroupVersion(), o.Kind).
			Fix("Pass its CustomResourceDefinition with the manifests, or see that it is installed and that you may read it. For a dump, pass --snapshot-version."))
	}
	o.eachField(nil, o.shape, o.content, func(d difference) bool {
		why := server.drops(o, d)
		if why != "" {
			warn(d, why)
		}
		return why == ""
	})
	return findings
}

func dropAdvice(d difference) string {
	switch past := d.Past(); {
	case past.Gate != "":
		return fmt.Sprintf("Apply it once the API servers run with %s=true, or do without it.", past.Gate)
	case past.Since > 0 && past.Until == 0:
		return fmt.Sprintf("Apply it once the cluster runs 1.%d, or do without it.", past.Since)
	default:
		return "Check its spelling and its place, or take it out."
	}
}

// eachField visits the members that say something, in order, and goes into those for which visit returns true.
func (o *liveObject) eachField(path field.Path, s shape, value field.Value, visit func(difference) bool) {
	for i, item := range field.Lookup[field.List](value) {
		o.eachField(append(slices.Clip(path), field.Step{Keys: keysOf(item, s.Keys()), Index: i}), s.item(), item, visit)
	}
	for name, member := range field.Lookup[field.Object](value) {
		if d := (difference{path: path.Member(name), shape: s.member(name), applied: member}); d.says(member) && visit(d) {
			o.eachField(d.path, d.shape, member, visit)
		}
	}
}

func (o *liveObject) askServer(dryRun DryRun, server *serving, exists bool) ([]difference, error) {
	data, err := dryRun(o.Object(), o.JSON, exists)
	if err != nil {
		return nil, err
	}
	stored, err := newLiveObject(cluster.Raw{GroupVersionKind: o.GroupVersionKind, Meta: o.Meta, JSON: data}, server.own)
	if err != nil {
		return nil, errors.New("the reply is not from the Kubernetes API")
	}
	return slices.DeleteFunc(stored.differences(o.content, o.GroupVersionKind, false), func(d difference) bool { return d.live != nil && !o.isReset(d) }), nil
}
