package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// toFlag is --to.
type toFlag struct{ target *check.Target }

func (f toFlag) String() string {
	if f.target.To == nil {
		return ""
	}
	return release.Name(f.target.To)
}

func (f toFlag) Type() string { return "version" }

func (f toFlag) Set(text string) (err error) {
	f.target.To, err = release.Parse(text)
	f.target.AnyPatch = strings.Count(text, ".") == 1
	return err
}

// viaFlag is --via.
type viaFlag struct{ toFlag }

func (f viaFlag) String() string { return "" }

func (f viaFlag) Set(text string) error {
	pin, err := release.Parse(text)
	if err == nil {
		f.target.Via = append(f.target.Via, pin)
	}
	return err
}

func addTargetFlag(cmd *cobra.Command, target *check.Target) {
	cmd.Flags().Var(toFlag{target}, "to", "The release to upgrade to, such as 1.34 or v1.34.3. By default, the next minor.")
	mustComplete(cmd, "to", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return knownMinors(), cobra.ShellCompDirectiveNoFileComp
	})
}

func knownMinors() []string {
	var minors []string
	for _, recorded := range release.Recorded() {
		minors = append(minors, release.Minor(recorded))
	}
	return slices.Compact(minors)
}
