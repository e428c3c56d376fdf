package manifest

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var hashStall = rule.Rule{
	ID:      "hash-stall",
	Summary: "kubeadm waits five minutes for a restart that never comes, and fails",
	Why: "Where kubeadm sees a change, it swaps the manifest and waits for the kubelet's hash of the pod to change. The kubelet hashes the pod " +
		"after defaulting, so a file that differs only in spelled-out defaults keeps its hash; and older kubeadm also takes key order or a comment " +
		"for a change. It needs an unchanged image, so it mostly hits etcd. Only the files show it: from mirror pods it is a note.",
	Fix: "Replace the file with the one that diff --write-manifests writes, which restarts nothing. For etcd, --etcd-upgrade=false also gets past it.",
}

var strayManifest = rule.Rule{
	ID:      "stray-manifest",
	Summary: "A second file in the manifests folder defines a control-plane pod",
	Why:     "The kubelet loads every file that is not hidden, kube-apiserver.yaml.bak included. The copy can win, and then the upgrade waits for a pod that never changes.",
	Fix:     "Move the file out of /etc/kubernetes/manifests.",
}

const manifestsFolder = "/etc/kubernetes/manifests/"

type stall int

const (
	noStall stall = iota
	mayStall
	willStall
)

func (f *forecast) stallRisk(by rewrite) stall {
	text := kubeadm.Text(by.pod, by.release)
	written, err := decodePod([]byte(text), f.component)
	if err != nil {
		return noStall
	}
	if f.raw == nil {
		if shown(f.pod) == shown(written) && f.pod.Annotations[restartAnnotation] == written.Annotations[restartAnnotation] {
			return mayStall
		}
		return noStall
	}
	// A deep comparison tells 0.1 from 100m and an empty list from none, as the hash does.
	hashed := func(pod *corev1.Pod) *corev1.Pod {
		pod = pod.DeepCopy()
		settleDefaults(pod)
		return pod
	}
	seesChange := string(f.raw) != text
	if by.release.ComparesDecoded() {
		seesChange = !reflect.DeepEqual(f.pod, written)
	}
	if (seesChange || by.release.WritesDefaults()) && reflect.DeepEqual(hashed(f.pod), hashed(written)) {
		if by.release.WritesDefaults() {
			return mayStall // Its rendering was not recorded.
		}
		return willStall
	}
	return noStall
}

// checkStall looks at the first hop alone: after it, the files are kubeadm's own.
func (f *forecast) checkStall(first *release.Release) {
	if len(f.rewrites) == 0 || f.rewrites[0].release != first {
		return
	}
	file := manifestsFolder + f.component + ".yaml"
	command := shell.Join("kubectl", "upgrade-check", "diff", "--to", first.String(), "--node", f.node.name, "--manifests", "DIR")
	difference := "default values that only one of them spells out"
	if !first.ComparesDecoded() {
		difference = "key order, comments, spacing or spelled-out defaults"
	}
	switch f.stallRisk(f.rewrites[0]) {
	case willStall:
		f.findings.add(hashStall.Blocker(f.object(), "%s and the file that kubeadm %s writes differ only in %s. kubeadm takes that for a change, "+
			"the kubelet's hash stays the same, and the upgrade fails after five minutes.", file, first, difference).On(f.node.name).Before(first.String()).
			Fix("Copy OUT/%s/%s.yaml over it, which restarts nothing: %s --write-manifests OUT", f.node.name, f.component, command))
	case mayStall:
		f.findings.add(hashStall.Note(f.object(), "kubeadm %s leaves this pod as it is. If the file differs from kubeadm's in %s, the upgrade stalls.",
			first, difference).On(f.node.name).Before(first.String()).
			Fix("Copy %s from the node, and check the files: %s", manifestsFolder, strings.Replace(command, shell.Quote(f.node.name), "NODE", 1)))
	case noStall:
	}
}

func (n *node) checkStrays() findings {
	var found findings
	for _, file := range n.files {
		for _, component := range kubeadm.Components {
			severity, message := report.Blocker, "%s also defines this pod. The kubelet loads it too, and may go on running it in place of the upgraded one."
			if file.pod == nil && strings.Contains(file.Name, component) {
				severity, message = report.Note, "%s holds no pod, so the kubelet logs an error for it at every pass."
			} else if file.pod == nil || file.pod.Name != component || file.component() != "" {
				continue
			}
			found.add(strayManifest.Say(severity, objectOf(component), message, manifestsFolder+file.Name).On(n.name).At(file.Name).
				Fix("%s", shell.Join("sudo", "mv", "--no-clobber", manifestsFolder+file.Name, "/etc/kubernetes/")))
		}
	}
	return found
}
