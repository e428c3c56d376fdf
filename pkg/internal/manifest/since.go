package manifest

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/redact"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/textdiff"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// State is a cluster at one time, with the manifests folders of some of its nodes.
type State struct {
	*cluster.Snapshot
	Files map[string][]File
}

// Since compares the manifests and kubeadm's configuration with what they were, and finds the edits that are gone.
func Since(before, now State, contextLines int) (*Result, error) {
	result := &Result{Findings: slices.Concat(rule.Unread(before.Snapshot, rule.Needing([]rule.Rule{editLost}, Needs...)),
		rule.Unread(now.Snapshot, rule.Needing([]rule.Rule{editLost}, cluster.SystemPods)))}
	stored, err := StoredConfig(before.Snapshot)
	if err != nil {
		return nil, err
	}
	if stored == nil || len(before.ControlPlanes()) == 0 {
		if len(result.Findings) == 0 {
			result.NotApplicable = "kubeadm did not manage this cluster's control plane"
		}
		return result, nil
	}
	for _, name := range before.ControlPlanes() {
		old, current := nodeOf(before.Snapshot, name, before.Files[name], nil), nodeOf(now.Snapshot, name, now.Files[name], nil)
		switch {
		case now.Has(cluster.Nodes) && now.Nodes.Get("", name) == nil:
			result.Assumptions = append(result.Assumptions, name+" was removed on purpose")
		case old.running == nil:
			result.Findings = append(result.Findings, rule.NotChecked.Unknown(objectOf(cluster.APIServer), "The backup has no API server of a known release for this node.").
				On(name).Fix("Compare its manifests by hand."))
		default:
			result.compareNode(old, current, stored, contextLines)
		}
	}
	diff := textdiff.Unified("kubeadm-config\tbefore", "kubeadm-config\tafter", configText(before.Snapshot), configText(now.Snapshot), contextLines)
	if now.Has(cluster.KubeadmConfig) {
		if now.Config(cluster.KubeadmConfig) == nil {
			result.Findings = append(result.Findings, editLost.Blocker(cluster.KubeadmConfig.Every(), "It is gone, and the next upgrade needs it.").
				Fix("Store the backup's config/kubeadm-config.yaml again: kubeadm init phase upload-config kubeadm --config FILE"))
		}
		result.Manifests = append(result.Manifests, report.Manifest{Component: cluster.KubeadmConfig.Name, Changed: diff != "", Diff: diff})
	}
	return result, nil
}

func configText(snapshot *cluster.Snapshot) string {
	var config field.Value
	if saved := snapshot.Config(cluster.KubeadmConfig); saved == nil {
		return ""
	} else if text := saved.Data[kubeadm.ConfigKey]; yaml.Unmarshal([]byte(text), &config) != nil {
		return redact.URLs(text)
	}
	return redact.URLs(field.YAML(config))
}

func (r *Result) compareNode(old, current *node, stored *kubeadm.Config, contextLines int) {
	host, _ := old.host(stored, old.running)
	for _, component := range stored.Components() {
		was, is := old.statics[component], current.statics[component]
		if was == nil {
			r.Findings = append(r.Findings, old.missing(component))
			continue
		} else if is == nil {
			r.Findings = append(r.Findings, current.missing(component))
			continue
		}
		f := &forecast{static: was, node: old, input: kubeadm.Input{Config: stored, Host: host}}
		f.rewrites = []rewrite{{cmp.Or(current.releaseOf(component, current.running), old.running), is.pod}}
		f.lookBack(stored)
		// kubeadm took these from one shell, and the upgrade may have run in another.
		for _, own := range settingsOf(was.pod, component) {
			if own.kind == envSetting && slices.ContainsFunc(host.Proxies, func(v corev1.EnvVar) bool { return v.Name == own.name }) && component != cluster.Etcd {
				f.edits = append(f.edits, own)
			}
		}
		f.checkLostSince()
		file := path.Join(old.name, component+".yaml")
		diff := textdiff.Unified(file+"\tbefore", file+"\tafter", shown(was.pod), shown(is.pod), contextLines)
		r.Manifests = append(r.Manifests, report.Manifest{Node: old.name, Component: component, Changed: diff != "", Diff: diff})
		r.Findings = append(r.Findings, f.findings...)
	}
}

func (f *forecast) checkLostSince() {
	now := settingsOf(f.final(), f.component)
	lost := slices.DeleteFunc(slices.Clone(f.edits), func(edit setting) bool {
		kept, _ := f.keepable(edit)
		return now.has(edit) || kept.value != nil && now.has(kept)
	})
	for _, edit := range lost {
		if !standsForItself(edit, lost) {
			continue
		}
		severity, message := report.Blocker, fmt.Sprintf("Against the backup, the manifest %s.", loss(edit, now[edit.path.String()]))
		fix := fmt.Sprintf("Put it back into %s%s.yaml, as the backup has it.", manifestsFolder, f.component)
		if entry := f.configEntry(edit); entry != "" {
			fix += " To keep it next time, add to kubeadm-config, under " + entry
		}
		if kept, why := f.keepable(edit); why != "" && kept.value == nil {
			severity, fix = report.Warning, "It cannot be put back: "+why+". Make sure that nothing depended on it."
		}
		f.findings.add(editLost.Say(severity, f.object(), "%s", message).On(f.node.name).At(edit.path.String()).Fix("%s", fix))
	}
}
