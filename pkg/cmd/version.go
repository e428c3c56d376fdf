package cmd

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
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
}

func newVersionCommand() *cobra.Command {
	var format printer.Format
	cmd := &cobra.Command{Use: "version", Short: "Show the build, and the releases that it knows", Args: cobra.NoArgs}
	addChoice(cmd, &format, "output", "o", "Output format.", printer.JSON, printer.YAML)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		info := versionInfo{Version: buildVersion(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
		if format != printer.Default {
			return printer.Encode(cmd.OutOrStdout(), info, format)
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "kubectl upgrade-check %s (%s, %s)\nReads Kubernetes 1.20 and later.\n", info.Version, info.Go, info.Platform)
		return err
	}
	return cmd
}
