package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

func newDriftCommand(shared *sharedFlags) *cobra.Command {
	var contextLines int
	cmd := &cobra.Command{
		Use:   "drift [TYPE[/NAME]]",
		Short: "Find applied fields that are missing from the live objects",
		Long: templates.LongDesc(`
			Find applied fields that are missing from the live objects, as an older API server or a closed feature
			gate leaves them. The last-applied annotation, managedFields and the deployed Helm release show what
			was applied. Deliberate edits are only counted, unless you pass -o wide.`),
		Example: templates.Examples(`
			# Every object of every type
			kubectl upgrade-check drift

			# One object, with the deliberate edits too
			kubectl upgrade-check drift deployment/cart -n shop -o wide`),
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addContextFlag(cmd, &contextLines)
	shared.addCheckFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		scope := drift.Scope{Namespace: shared.namespace()}
		if len(args) > 0 {
			var named bool
			if scope.Type, scope.Name, named = strings.Cut(strings.Join(args, "/"), "/"); scope.Type == "" || named && (scope.Name == "" || strings.Contains(scope.Name, "/")) {
				return fmt.Errorf("%q is not TYPE or TYPE/NAME", strings.Join(args, " "))
			}
		}
		scope.OnlyNamespaced = scope.Namespace != "" && scope.Type == ""
		request := source.Request{OnlyNamespaced: scope.OnlyNamespaced}
		inspector := addDrift(&request, scope)
		run, err := shared.start(cmd, request)
		if err != nil {
			return err
		}
		if scope.OnlyNamespaced {
			run.Remark("Only the objects in the namespace %s are checked.", scope.Namespace)
		}
		if err := run.Drift(inspector, contextLines); err != nil {
			return err
		}
		return run.finish()
	}
	return cmd
}

// addDrift makes a request read what drift needs.
func addDrift(request *source.Request, scope drift.Scope) *drift.Inspector {
	inspector := drift.NewInspector(scope)
	request.Need(drift.Needs...)
	request.Inspectors, request.Type, request.Namespace = append(request.Inspectors, inspector), scope.Type, scope.Namespace
	request.Metrics, request.Versions = true, true
	return inspector
}
