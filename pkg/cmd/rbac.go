package cmd

import (
	"slices"

	"github.com/spf13/cobra"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/plan"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/removal"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/verify"
)

func newRBACCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rbac [COMMAND]",
		Short: "Print the least ClusterRole that a command needs",
		Example: templates.Examples(`
			kubectl upgrade-check rbac nodes | kubectl apply -f -
			kubectl create clusterrolebinding upgrade-check --clusterrole=upgrade-check-nodes --user=USER`),
		ValidArgs: []string{"nodes", "diff", "drift", "apis", "plan", "backup", "verify"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			role := rbacv1.ClusterRole{Rules: readEverything}
			if slices.Contains(args, "nodes") {
				role.Rules = policyRules(drain.Needs)
			}
			role.APIVersion, role.Kind, role.Name = rbacv1.SchemeGroupVersion.String(), "ClusterRole", "upgrade-check"
			if len(args) > 0 {
				role.Name += "-" + args[0]
			}
			return printer.Encode(cmd.OutOrStdout(), role, printer.YAML)
		},
	}
}

// readEverything includes Secrets: any type can lose a field, and Helm keeps its releases in them.
var readEverything = []rbacv1.PolicyRule{
	{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"list"}},
	{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"get"}},
	{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}},
}

// everyKind lists the kinds that some check reads.
func everyKind() []cluster.Kind {
	return slices.Concat(drain.Needs, manifest.Needs, removal.Needs, plan.Needs, verify.Needs)
}

// policyRules allows listing each kind, or getting it where it is a single object.
func policyRules(kinds []cluster.Kind) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, kind := range kinds {
		verb := "list"
		if kind.Name != "" {
			verb = "get"
		}
		at := slices.IndexFunc(rules, func(rule rbacv1.PolicyRule) bool {
			return rule.APIGroups[0] == kind.Group && rule.Verbs[0] == verb && (kind.Name == "" || rule.Resources[0] == kind.Resource)
		})
		if at < 0 {
			at, rules = len(rules), append(rules, rbacv1.PolicyRule{APIGroups: []string{kind.Group}, Verbs: []string{verb}})
		}
		rules[at].Resources = withSorted(rules[at].Resources, kind.Resource)
		if kind.Name != "" {
			rules[at].ResourceNames = withSorted(rules[at].ResourceNames, kind.Name)
		}
	}
	return rules
}

func withSorted(set []string, word string) []string {
	set = append(set, word)
	slices.Sort(set)
	return slices.Compact(set)
}
