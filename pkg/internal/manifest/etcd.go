package manifest

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// SnapshotCommand returns what saves a snapshot inside an etcd member's pod. It writes to the data folder, which is
// the only one that the pod shares with its node.
func SnapshotCommand(member *corev1.Pod) []string {
	given := flagsOf(container(member, cluster.Etcd))
	endpoint, _, _ := strings.Cut(cmp.Or(given.first("advertise-client-urls"), "https://127.0.0.1:2379"), ",")
	words := []string{"etcdctl", "--endpoints=" + endpoint}
	for _, flag := range [][2]string{{"cacert", "trusted-ca-file"}, {"cert", "cert-file"}, {"key", "key-file"}} {
		if file := given.first(flag[1]); file != "" {
			words = append(words, "--"+flag[0]+"="+file)
		}
	}
	return append(words, "snapshot", "save", path.Join(cmp.Or(given.first("data-dir"), "/var/lib/etcd"), "snapshot.db"))
}
