// Package sandbox runs kubeadm, the kubelet and containerd where they can touch nothing: in new network, mount and
// pid namespaces, with throw-away overlays on /etc, /usr and /var. It needs Linux, and root or user namespaces.
package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// overlays is run first in every sandbox.
const overlays = `
mount --make-rprivate /
mount -t tmpfs tmpfs /run
for top in etc usr var; do
  mkdir -p /run/layers/$top/changes /run/layers/$top/work
  mount -t overlay overlay -o lowerdir=/$top,upperdir=/run/layers/$top/changes,workdir=/run/layers/$top/work /$top
done
rm -rf /etc/kubernetes
`

// Command prepares a shell script to run as the first process of a new sandbox, with only the given environment.
// Everything that it starts ends with it.
func Command(ctx context.Context, script string, env ...string) *exec.Cmd {
	args := []string{"--net", "--mount", "--pid", "--uts", "--ipc", "--fork", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		args = append(args, "--user", "--map-root-user")
	}
	command := exec.CommandContext(ctx, "unshare", append(args, "sh", "-ec", overlays+script)...)
	command.Env = append([]string{"PATH=/run/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/run"}, env...)
	return command
}

// Run runs a script in a new sandbox, and returns what it printed.
func Run(ctx context.Context, script string, env ...string) (string, error) {
	command := Command(ctx, script, env...)
	var complaints strings.Builder
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return string(printed), fmt.Errorf("in the sandbox: %w\n%s", err, complaints.String())
	}
	return string(printed), nil
}
