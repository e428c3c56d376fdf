package cmd

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

// completionTimeout keeps an unreachable cluster from freezing the shell.
const completionTimeout = 5 * time.Second

func offer(words, given []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return slices.DeleteFunc(words, func(word string) bool {
		return !strings.HasPrefix(word, prefix) || slices.Contains(given, word) || printer.Plain(word) != word
	}), cobra.ShellCompDirectiveNoFileComp
}

// peek reads one kind for a completion. Any failure gives an empty cluster.
func (f *sourceFlags) peek(cmd *cobra.Command, kind cluster.Kind) *cluster.Snapshot {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	if opened, err := f.open(cmd); err == nil && f.snapshot != "-" {
		if snapshot, err := opened.Read(ctx, source.Request{Kinds: []cluster.Kind{kind}}); err == nil {
			return snapshot
		}
	}
	return cluster.NewBuilder().Finish()
}

func (f *sourceFlags) completeNodes(cmd *cobra.Command, given []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []string
	for _, node := range f.peek(cmd, cluster.Nodes).Nodes.All() {
		names = append(names, node.Name)
	}
	return offer(names, given, prefix)
}

func (f *sourceFlags) completeConnectionFlags(root *cobra.Command) {
	mustComplete(root, "namespace", func(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var names []string
		for _, namespace := range f.peek(cmd, cluster.Namespaces).Namespaces.All() {
			names = append(names, namespace.Name)
		}
		return offer(names, nil, prefix)
	})
	for flag, names := range map[string]func(clientcmdapi.Config) []string{
		"context": func(config clientcmdapi.Config) []string { return slices.Sorted(maps.Keys(config.Contexts)) },
		"cluster": func(config clientcmdapi.Config) []string { return slices.Sorted(maps.Keys(config.Clusters)) },
		"user":    func(config clientcmdapi.Config) []string { return slices.Sorted(maps.Keys(config.AuthInfos)) },
	} {
		mustComplete(root, flag, func(_ *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			config, _ := f.kube.ToRawKubeConfigLoader().RawConfig() // A broken kubeconfig has nothing to offer.
			return offer(names(config), nil, prefix)
		})
	}
}

func completeRules(_ *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var rules []cobra.Completion
	for _, rule := range check.Rules() {
		if strings.HasPrefix(rule.ID, prefix) {
			rules = append(rules, cobra.CompletionWithDesc(rule.ID, rule.Summary))
		}
	}
	return rules, cobra.ShellCompDirectiveNoFileComp
}
