package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/textdiff"
)

// sharedFlags are those of every command that checks a cluster.
type sharedFlags struct {
	streams genericiooptions.IOStreams
	source  sourceFlags
	output  outputFlags
	target  check.Target
}

func newSharedFlags(streams genericiooptions.IOStreams) *sharedFlags {
	return &sharedFlags{
		streams: streams,
		source:  sourceFlags{kube: genericclioptions.NewConfigFlags(true), in: streams.In},
		output:  outputFlags{format: printer.Default, color: colorAuto, failOn: failOnBlocker},
	}
}

func (f *sharedFlags) addConnectionFlags(root *cobra.Command) {
	f.source.kube.AddFlags(root.PersistentFlags())
	root.PersistentFlags().Lookup("namespace").Usage = "Report only on this namespace. A simulation still knows the whole cluster."
	root.PersistentFlags().Lookup("request-timeout").Usage = "How long the server may stay silent before a request is given up, such as 10s or 2m. Zero means 30s."
	f.source.completeConnectionFlags(root)
}

// namespace is the one to report on, or empty for all.
func (f *sharedFlags) namespace() string {
	if f.output.allNamespaces {
		return "" // As in kubectl get.
	}
	return *f.source.kube.Namespace
}

func (f *sharedFlags) addCheckFlags(cmd *cobra.Command) {
	f.source.addFlags(cmd)
	f.output.addFlags(cmd)
	addTargetFlag(cmd, &f.target)
}

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func addChoice[T ~string](cmd *cobra.Command, value *T, name, shorthand, usage string, allowed ...T) {
	flag := choice[T]{value, allowed}
	cmd.Flags().VarP(flag, name, shorthand, fmt.Sprintf("%s One of: %s.", usage, strings.Join(flag.words(), ", ")))
	mustComplete(cmd, name, cobra.FixedCompletions(flag.words(), cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) words() []string {
	var words []string
	for _, word := range c.allowed {
		words = append(words, string(word))
	}
	return words
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return "string" }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.allowed, T(word)) {
		return fmt.Errorf("must be one of %s", strings.Join(c.words(), ", "))
	}
	*c.value = T(word)
	return nil
}

// selectorFlag is a label selector that stays nil unless it is given.
type selectorFlag struct{ selector *labels.Selector }

func (f selectorFlag) String() string {
	if *f.selector == nil {
		return ""
	}
	return (*f.selector).String()
}

func (f selectorFlag) Type() string { return "selector" }

func (f selectorFlag) Set(text string) (err error) {
	if *f.selector = nil; text != "" {
		*f.selector, err = labels.Parse(text)
	}
	return err
}

// pathFlag refuses an empty path, which is usually an unset shell variable.
type pathFlag struct{ path *string }

func addPathFlag(cmd *cobra.Command, path *string, name, usage string) {
	cmd.Flags().Var(pathFlag{path}, name, usage)
}

func (f pathFlag) String() string { return *f.path }

func (f pathFlag) Type() string { return "path" }

func (f pathFlag) Set(path string) error {
	if *f.path = path; path == "" {
		return errors.New("it needs a path")
	}
	return nil
}

// contextFlag is --context-lines.
type contextFlag struct{ lines *int }

func addContextFlag(cmd *cobra.Command, lines *int) {
	*lines = textdiff.DefaultContext
	cmd.Flags().Var(contextFlag{lines}, "context-lines", "How many unchanged lines to show around each change.")
}

func (f contextFlag) String() string { return strconv.Itoa(*f.lines) }

func (f contextFlag) Type() string { return "int" }

func (f contextFlag) Set(text string) (err error) {
	if *f.lines, err = strconv.Atoi(text); err != nil || *f.lines < 0 {
		return errors.New("it must be a number, and not negative")
	}
	return nil
}

func mustComplete(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // The flag is misspelt in the code.
	}
}
