//go:build long

package e2e

import (
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
)

func TestAFullDiskLeavesNoBackup(t *testing.T) {
	t.Parallel()
	for _, size := range []string{"8k", "40k", "72k"} { // It runs out at different files.
		printed := must(sandbox.Run(t.Context(), `mkdir /run/small; mount -t tmpfs -o size=$SIZE tmpfs /run/small
			"$PLUGIN/kubectl-upgrade_check" backup --demo /run/small 2>&1 || echo "status $?"; ls -A /run/small`, "PLUGIN="+pluginFolder, "SIZE="+size))(t)
		if !strings.Contains(printed, "no space left") || !strings.HasSuffix(printed, "status 2\n") {
			t.Errorf("with %s:\n%s", size, printed)
		}
	}
}
