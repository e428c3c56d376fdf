package cmd

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// stampedVersion is set by the linker in a release build.
var stampedVersion string

func buildVersion() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-dev"
}

type versionInfo struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	// Releases are the Kubernetes releases whose binaries the data comes from.
	Releases []string `json:"releases"`
}

func newVersionCommand() *cobra.Command {
	var format printer.Format
	cmd := &cobra.Command{Use: "version", Short: "Show the build, and the releases that it knows", Args: cobra.NoArgs}
	addChoice(cmd, &format, "output", "o", "Output format.", printer.JSON, printer.YAML)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		info := versionInfo{Version: buildVersion(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
		for _, recorded := range release.Recorded() {
			info.Releases = append(info.Releases, release.Name(recorded))
		}
		if format != printer.Default {
			return printer.Encode(cmd.OutOrStdout(), info, format)
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "kubectl upgrade-check %s (%s, %s)\nKnows Kubernetes %s, as recorded from %s.\n",
			info.Version, info.Go, info.Platform, release.Range(), prose.List(info.Releases))
		return err
	}
	return cmd
}
