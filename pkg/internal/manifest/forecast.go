package manifest

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// forecast is the past and the future of one component on one node.
type forecast struct {
	*static
	node *node
	// input is what the upgrade is given, without a release.
	input kubeadm.Input
	// rewrites has an entry for each hop that writes the manifest. A hop leaves a newer etcd alone.
	rewrites []rewrite
	// edits are the settings that kubeadm cannot have written. pending are those that are only in its configuration.
	edits, pending []setting
	findings       findings
}

type rewrite struct {
	release *release.Release
	pod     *corev1.Pod
}

func (f *forecast) render(by *release.Release, config *kubeadm.Config, patches []kubeadm.Patch) (*corev1.Pod, error) {
	return kubeadm.Input{Release: by, Config: config, Host: f.input.Host, Patches: patches}.Render(f.component)
}

func (f *forecast) lookAhead(hops []*release.Release) error {
	tag := f.tag()
	for _, hop := range hops {
		if f.component == cluster.Etcd && (kubeadm.Input{Release: hop, Config: f.input.Config}).SkipsEtcd(tag) {
			continue
		}
		pod, err := f.render(hop, f.input.Config, f.input.Patches)
		if err != nil {
			return err
		}
		tag, f.rewrites = cluster.ImageTag(container(pod, f.component).Image), append(f.rewrites, rewrite{hop, pod})
	}
	return nil
}

// final is the pod once the target is reached.
func (f *forecast) final() *corev1.Pod {
	if len(f.rewrites) == 0 {
		return f.pod
	}
	return f.rewrites[len(f.rewrites)-1].pod
}

// lookBack finds the edits: whatever no kubeadm that may have written this manifest would have put there.
func (f *forecast) lookBack(stored *kubeadm.Config) {
	writers := f.node.releaseOf(f.component, f.node.running).Lookalikes()
	for older := f.node.running.Neighbour(-1); f.component == cluster.Etcd && older != nil; older = older.Neighbour(-1) {
		// Upgrades skip an etcd that is newer than theirs, and all of them do under --etcd-upgrade=false.
		own, wanted := kubeadm.EtcdVersion(f.tag()), kubeadm.EtcdVersion(writers[0].EtcdTag())
		if own != nil && !own.EqualTo(wanted) {
			writers = append(writers, older)
		}
	}
	pinned, bare := *stored, *stored
	pinned.Etcd.Local.ImageTag = f.tag()
	*bare.Extras(f.component) = kubeadm.Extras{}
	current := settingsOf(f.pod, f.component)
	deviations := slices.DeleteFunc(current.differing(f.baselines(writers, stored, &pinned)...), f.isFromJoining)
	plain := f.baselines(writers, &bare)
	for _, deviation := range deviations {
		if slices.ContainsFunc(plain, func(baseline settings) bool { return baseline.has(deviation) }) {
			f.pending = append(f.pending, deviation)
		} else {
			f.edits = append(f.edits, deviation)
		}
	}
}

func (f *forecast) baselines(writers []*release.Release, configs ...*kubeadm.Config) []settings {
	type recipe struct {
		facts               *release.Facts
		checksEtcd, patched bool
		config              *kubeadm.Config
	}
	var baselines []settings
	seen := map[recipe]bool{}
	for _, writer := range writers {
		for _, config := range configs {
			for _, patches := range [][]kubeadm.Patch{nil, f.input.Patches} {
				key := recipe{writer.Facts, writer.ChecksEtcdCorruption(), len(patches) > 0, config}
				if seen[key] {
					continue
				}
				seen[key] = true
				if pod, err := f.render(writer, config, patches); err == nil { // A patch for the target need not fit the past.
					baselines = append(baselines, settingsOf(pod, f.component))
				}
			}
		}
	}
	return baselines
}

// isFromJoining finds what kubeadm join gives an etcd member. It matters only for the first start.
func (f *forecast) isFromJoining(s setting) bool {
	return f.component == cluster.Etcd && s.kind == flagSetting && (s.name == "initial-cluster" || s.name == "initial-cluster-state")
}

// loser returns the first hop that writes a manifest without the setting, or nil.
func (f *forecast) loser(edit setting) *release.Release {
	for _, r := range f.rewrites {
		if !settingsOf(r.pod, f.component).has(edit) {
			return r.release
		}
	}
	return nil
}
