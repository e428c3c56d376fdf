package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
)

func newExplainCommand() *cobra.Command {
	var format printer.Format
	cmd := &cobra.Command{
		Use:               "explain [RULE]",
		Short:             "Say why a rule matters and how to fix it, or list the rules",
		Example:           "  kubectl upgrade-check explain pdb-deadlock",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
	}
	addChoice(cmd, &format, "output", "o", "Output format.", printer.Wide, printer.JSON, printer.YAML, printer.Markdown)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rules := check.Rules()
		if len(args) == 0 {
			return printer.PrintRules(cmd.OutOrStdout(), rules, format)
		}
		at := slices.IndexFunc(rules, func(r rule.Rule) bool { return r.ID == args[0] })
		if at < 0 {
			return unknownRule(args[0])
		}
		return printer.PrintRules(cmd.OutOrStdout(), rules[at:at+1], format)
	}
	return cmd
}

func unknownRule(name string) error {
	stem, _, _ := strings.Cut(name, "-")
	similar := slices.DeleteFunc(check.RuleIDs(), func(id string) bool { return stem == "" || !strings.Contains(id, stem) })
	if len(similar) > 0 {
		return fmt.Errorf("no rule is named %q, but see %s", name, prose.Few(similar, 4))
	}
	return fmt.Errorf("no rule is named %q: kubectl upgrade-check explain lists them", name)
}
