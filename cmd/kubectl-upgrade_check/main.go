// kubectl-upgrade_check is the kubectl plugin that shows what a Kubernetes upgrade will do.
package main

import (
	"os"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/cmd"
)

func main() {
	paceCollector()
	os.Exit(cmd.Execute(cmd.New(genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr})))
}
