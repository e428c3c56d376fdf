package cmd

import (
	"fmt"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
)

func etcdAdvice(snapshot *cluster.Snapshot) []string {
	const preface = "This backup does not copy etcd."
	var members []*cluster.Pod
	for _, node := range snapshot.Nodes.All() {
		if pod := snapshot.StaticPod(node.Name, cluster.Etcd); pod != nil {
			members = append(members, pod)
		}
	}
	if len(members) == 0 {
		return []string{preface + " No member runs as a static pod, so whoever runs it must take a snapshot."}
	}
	command := "  " + shell.Join(append([]string{"kubectl", "exec", "--namespace=" + members[0].Namespace, "pod/" + members[0].Name, "--"},
		manifest.SnapshotCommand(snapshot.MirrorPods.Get(members[0].Namespace, members[0].Name))...)...)
	if len(members) == 1 {
		return []string{preface + " Take a snapshot, and copy it off the node:", command}
	}
	return []string{
		preface + fmt.Sprintf(" It has %d members, so putting one member's data folder back is unsafe: that member would have", len(members)),
		"forgotten votes and writes that the others count on. Take a snapshot, from which all members are restored together:", command,
	}
}
