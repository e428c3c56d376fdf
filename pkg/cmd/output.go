package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/ignore"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

type colorMode string

const (
	colorAuto   colorMode = "auto"
	colorAlways colorMode = "always"
	colorNever  colorMode = "never"
)

type threshold string

const (
	failOnBlocker threshold = "blocker"
	failOnWarning threshold = "warning"
	failNever     threshold = "never"
)

// outputFlags say what is reported, how, and with which exit status.
type outputFlags struct {
	format        printer.Format
	color         colorMode
	failOn        threshold
	ignore        []string
	ignoreFiles   []string
	allNamespaces bool
}

func (f *outputFlags) addFlags(cmd *cobra.Command) {
	addChoice(cmd, &f.format, "output", "o", "Output format.", printer.Formats...)
	addChoice(cmd, &f.color, "color", "", "When to use colour; auto honours NO_COLOR and pipes.", colorAuto, colorAlways, colorNever)
	cmd.Flags().BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "Report on every namespace, as is the default.")
	f.addStatusFlags(cmd)
}

func (f *outputFlags) addStatusFlags(cmd *cobra.Command) {
	addChoice(cmd, &f.failOn, "fail-on", "", "The least severity that gives exit status 1.", failOnBlocker, failOnWarning, failNever)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.ignore, "ignore", nil, "Ignore the findings that match RULE[:KIND/[NAMESPACE/]NAME], with globs. Repeatable.")
	flags.StringArrayVar(&f.ignoreFiles, "ignore-file", nil, "A file of --ignore patterns, one a line.")
	mustComplete(cmd, "ignore", completeRules)
}

func (f *outputFlags) filter(namespace string) (check.Filter, error) {
	filter := check.Filter{Namespace: namespace}
	for _, text := range f.ignore {
		pattern, err := ignore.Parse(text, check.RuleIDs())
		if err != nil {
			return filter, fmt.Errorf("--ignore: %w", err)
		}
		filter.Ignored = append(filter.Ignored, pattern)
	}
	for _, name := range f.ignoreFiles {
		if name == "" {
			return filter, errors.New("--ignore-file needs a path")
		}
		patterns, err := ignore.ReadFile(name, check.RuleIDs())
		if err != nil {
			return filter, fmt.Errorf("--ignore-file: %w", err)
		}
		filter.Ignored = append(filter.Ignored, patterns...)
	}
	return filter, nil
}

func (f *outputFlags) colored(out io.Writer) bool {
	if f.color != colorAuto {
		return f.color == colorAlways
	}
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && printers.IsTerminal(out)
}

// status returns nil for exit status 0.
func (f *outputFlags) status(result *report.Report) error {
	var status error
	for _, finding := range result.Findings {
		switch {
		case finding.Ignored || f.failOn == failNever:
		case finding.Severity == report.Blocker, finding.Severity == report.Warning && f.failOn == failOnWarning:
			return statusFinding
		case finding.Severity == report.Unknown:
			status = statusNotChecked
		}
	}
	return status
}
