// Package manifest compares a control plane's static pods with those that kubeadm will write.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/redact"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/textdiff"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rules are those of this package, in the order of the manual.
var Rules = []rule.Rule{editLost, hashStall, flagRemoved, featureGateRemoved, admissionPluginRemoved, configVersionUnsupported, controlPlanesDiffer, issuerOrder, strayManifest, fileMisread}

// Needs lists the kinds that Check reads.
var Needs = []cluster.Kind{cluster.Nodes, cluster.SystemPods, cluster.KubeadmConfig}

// Options are what the user knows and the cluster does not.
type Options struct {
	// Node, if set, is the only one to check.
	Node string
	// Files holds the manifests folders of some nodes, which take the place of their mirror pods.
	Files map[string][]File
	// Config, if set, is what the upgrade is given in place of the stored configuration.
	Config       *kubeadm.Config
	Patches      []kubeadm.Patch
	ContextLines int
}

// Result is what Check found.
type Result struct {
	// NotApplicable says why no manifest was rendered, where that is no failure.
	NotApplicable string
	Findings      []report.Finding
	Manifests     []report.Manifest
	// Assumptions are what the rendering rests on, beyond what was read.
	Assumptions []string

	forecasts []*forecast
}

// findings masks credentials in all that is added.
type findings []report.Finding

func (f *findings) add(finding report.Finding) {
	finding.Message, finding.Fix = redact.URLs(finding.Message), redact.URLs(finding.Fix)
	*f = append(*f, finding)
}

func objectOf(component string) report.Object { return cluster.Pods.Object("kube-system", component) }

func (f *forecast) object() report.Object { return objectOf(f.component) }

// StoredConfig returns the cluster's ClusterConfiguration, or nil if it has none.
func StoredConfig(snapshot *cluster.Snapshot) (*kubeadm.Config, error) {
	saved := snapshot.Config(cluster.KubeadmConfig)
	if saved == nil {
		return nil, nil
	}
	return kubeadm.ParseConfig([]byte(saved.Data[kubeadm.ConfigKey]), "the "+kubeadm.ConfigKey+" in the ConfigMap kube-system/kubeadm-config")
}

// Check predicts what an upgrade does to each control plane. An error means that an input is broken.
func Check(snapshot *cluster.Snapshot, upgrade release.Upgrade, options Options) (*Result, error) {
	nodes, err := controlPlanes(snapshot, upgrade, options)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	if len(nodes) == 0 && snapshot.Has(cluster.Nodes) {
		result.NotApplicable = "no node is a control plane, so it is run elsewhere, as in a managed cluster"
		return result, nil
	}
	stored, err := StoredConfig(snapshot)
	if err != nil && options.Config == nil {
		return nil, err
	}
	config := cmp.Or(options.Config, stored)
	if result.Findings = unread(snapshot, nodes, config != nil); config == nil {
		if len(result.Findings) == 0 {
			result.NotApplicable = "kubeadm does not manage this cluster: it has no kubeadm-config ConfigMap. The flags of any mirror pods were still checked"
			if snapshot.MadeByKubeadm() {
				result.Findings = append(result.Findings, configVersionUnsupported.Note(cluster.KubeadmConfig.Every(),
					"kubeadm wrote these manifests, and this ConfigMap is gone. If you mean to upgrade with kubeadm, it needs it, and nothing was predicted.").
					Fix("Store it again with kubeadm init phase upload-config kubeadm --config FILE, or pass that file with --kubeadm-config."))
			}
		}
		result.checkUnmanaged(nodes, upgrade)
		return result, nil
	}
	result.Findings = slices.Concat(result.Findings, checkConfig(config, upgrade.Hops), checkMisread(options))
	for _, n := range nodes {
		if err := result.checkNode(n, upgrade, kubeadm.Input{Config: config, Patches: options.Patches}, cmp.Or(stored, config), snapshot.Has(cluster.SystemPods)); err != nil {
			return nil, err
		}
	}
	result.finish(upgrade, options.ContextLines)
	return result, nil
}

func controlPlanes(snapshot *cluster.Snapshot, upgrade release.Upgrade, options Options) ([]*node, error) {
	var nodes []*node
	for _, name := range snapshot.ControlPlanes() {
		if options.Node == "" || options.Node == name {
			nodes = append(nodes, nodeOf(snapshot, name, options.Files[name], upgrade.From))
		}
	}
	switch {
	case options.Node == "" || len(nodes) > 0:
		return nodes, nil
	case snapshot.Has(cluster.Nodes) && snapshot.Nodes.Get("", options.Node) == nil:
		return nil, fmt.Errorf("no node is named %q", options.Node)
	case options.Files[options.Node] == nil && snapshot.Has(cluster.Nodes):
		return nil, fmt.Errorf("%s is not a control-plane node", options.Node)
	default:
		return []*node{nodeOf(snapshot, options.Node, options.Files[options.Node], upgrade.From)}, nil
	}
}

// unread reports the kinds that were needed and not read.
func unread(snapshot *cluster.Snapshot, nodes []*node, haveConfig bool) []report.Finding {
	var needs []cluster.Kind
	if len(nodes) == 0 {
		needs = append(needs, cluster.Nodes)
	}
	if len(nodes) == 0 || slices.ContainsFunc(nodes, func(n *node) bool { return n.files == nil }) {
		needs = append(needs, cluster.SystemPods)
	}
	if !haveConfig {
		needs = append(needs, cluster.KubeadmConfig)
	}
	return rule.Unread(snapshot, rule.Needing(Rules, needs...))
}

func (r *Result) checkUnmanaged(nodes []*node, upgrade release.Upgrade) {
	for _, n := range nodes {
		r.Findings = append(r.Findings, n.checkStrays()...)
		for _, component := range kubeadm.Components[1:] {
			if current := n.statics[component]; current != nil {
				f := &forecast{static: current, node: n}
				f.checkUnmanagedFlags(upgrade.After(n.running))
				r.Findings = append(r.Findings, f.findings...)
			}
		}
	}
}

func (r *Result) checkNode(n *node, upgrade release.Upgrade, input kubeadm.Input, stored *kubeadm.Config, havePods bool) error {
	r.Findings = append(r.Findings, n.checkStrays()...)
	for _, component := range input.Config.Components() {
		if n.statics[component] == nil && (havePods || n.files != nil) {
			r.Findings = append(r.Findings, n.missing(component))
		}
	}
	if n.statics[cluster.APIServer] == nil {
		return nil
	}
	var assumed []string
	input.Host, assumed = n.host(stored, upgrade.Target())
	r.Assumptions = append(r.Assumptions, assumed...)
	for _, component := range input.Config.Components() {
		if n.statics[component] == nil {
			continue
		}
		// kubeadm upgrades a node's components in turn, and may have stopped between two.
		hops := upgrade.After(n.releaseOf(component, n.running))
		f := &forecast{static: n.statics[component], node: n, input: input}
		if err := f.lookAhead(hops); err != nil {
			return err
		}
		f.lookBack(stored)
		if input.Config.FeatureGates["RootlessControlPlane"] {
			f.edits = nil
			f.findings.add(rule.NotChecked.Unknown(f.object(), "RootlessControlPlane is not modelled, so hand edits cannot be told from kubeadm's user ids.").
				On(n.name).Fix("Read the diff for hand edits yourself."))
		}
		f.checkEdits()
		f.checkFlags()
		f.checkIssuers()
		if len(hops) > 0 {
			f.checkStall(hops[0])
		}
		r.Findings, r.forecasts = append(r.Findings, f.findings...), append(r.forecasts, f)
	}
	return nil
}

func (n *node) missing(component string) report.Finding {
	if n.files != nil {
		return rule.NotChecked.Unknown(objectOf(component), "The manifests folder has no %s.yaml.", component).On(n.name).
			Fix("Copy all of %s from the node.", manifestsFolder)
	}
	return rule.NotChecked.Unknown(objectOf(component), "The node has no mirror pod for %s: its kubelet may be down, or its manifest unreadable.", component).
		On(n.name).Fix("Copy %s from the node, and pass it to diff with --node and --manifests.", manifestsFolder)
}

func (r *Result) finish(upgrade release.Upgrade, contextLines int) {
	for _, component := range kubeadm.Components {
		r.Findings = append(r.Findings, checkAgreement(slices.DeleteFunc(slices.Clone(r.forecasts), func(f *forecast) bool { return f.component != component }))...)
	}
	target := upgrade.Target()
	for _, f := range r.forecasts {
		file := path.Join(f.node.name, f.component+".yaml")
		diff := textdiff.Unified(file+"\tnow", file+"\t"+target.String(), shown(f.pod), shown(f.final()), contextLines)
		r.Manifests = append(r.Manifests, report.Manifest{Node: f.node.name, Component: f.component, Changed: diff != "", Diff: diff})
		if f.component == cluster.Etcd && len(f.rewrites) == 0 && len(upgrade.After(f.node.running)) > 0 {
			r.Assumptions = append(r.Assumptions, fmt.Sprintf("kubeadm leaves etcd %s alone, as being newer than its own", f.tag()))
		}
	}
	if !target.Exact() && len(r.forecasts) > 0 {
		r.Assumptions = append(r.Assumptions, fmt.Sprintf("kubeadm %s writes what %s, the nearest recorded patch, does", target, release.Name(target.Recorded)))
	}
	slices.Sort(r.Assumptions)
	r.Assumptions = slices.Compact(r.Assumptions)
}

// Rendered returns, by path, each node's manifests as they will be on disk.
func (r *Result) Rendered() (map[string]string, error) {
	if len(r.forecasts) == 0 {
		return nil, errors.New("no manifest was rendered: " + cmp.Or(r.NotApplicable, "the control plane could not be read"))
	}
	files := map[string]string{}
	for _, f := range r.forecasts {
		name := path.Join(f.node.name, f.component+".yaml")
		if last := len(f.rewrites) - 1; last < 0 {
			files[name] = f.text(f.node.running)
		} else {
			files[name] = kubeadm.Text(f.rewrites[last].pod, f.rewrites[last].release)
		}
	}
	return files, nil
}
