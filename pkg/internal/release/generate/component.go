package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// candidates are names that a program may accept although its help does not show them. Each is tried on it.
type candidates struct{ flags, gates []string }

var (
	hiddenFlag     = regexp.MustCompile(`Mark(?:Deprecated|Hidden)\("([\w-]+)"`)
	deprecationLog = regexp.MustCompile(`(?im)^.*deprecat.*$`)
	mentionedFlag  = regexp.MustCompile(`--([a-z][a-z0-9]+(?:-[a-z0-9]+)+)`)
	declaredGate   = regexp.MustCompile(`featuregate\.Feature = "(\w+)"`)
	importedGate   = regexp.MustCompile(`features\.([A-Z]\w+):`)

	helpFlag    = regexp.MustCompile(`(?m)^ {2,6}(?:-\w, )?--([\w.-]+)`)
	helpGate    = regexp.MustCompile(`(\w+)=true\|false`)
	helpPlugins = regexp.MustCompile(`--enable-admission-plugins .*list of admission plugins: ([\w, ]+)\.`)

	unknownFlag = regexp.MustCompile(`unknown flag: --([\w.-]+)|flag provided but not defined: -+([\w.-]+)`)
	unknownGate = regexp.MustCompile(`unrecognized feature gate: (\w+)`)
	lockedGate  = regexp.MustCompile(`cannot set feature gate (\w+) to \w+, feature is locked`)
)

func candidatesOf(source fs.FS, previous release.Facts) (candidates, error) {
	options, err1 := readAll(source, ".go", "cmd/kube-apiserver", "cmd/kube-controller-manager", "cmd/kube-scheduler", "pkg/kubeapiserver", "pkg/controlplane/apiserver")
	features, err2 := readAll(source, ".go", "pkg/features")
	found := candidates{flags: matches(hiddenFlag, options), gates: slices.Concat(matches(declaredGate, features), matches(importedGate, features))}
	for _, component := range previous.Components {
		found.flags, found.gates = append(found.flags, component.Flags...), append(found.gates, component.Gates...)
	}
	// What libraries hid before the first recorded release is named only in the changelogs.
	changelogs, err3 := readAll(source, ".md", "CHANGELOG")
	if len(previous.Components) < 3 {
		found.flags = append(found.flags, matches(mentionedFlag, strings.Join(deprecationLog.FindAllString(changelogs, -1), "\n"))...)
	}
	return found, errors.Join(err1, err2, err3)
}

// ask runs a program that is told to stop before it does anything, and returns all that it printed.
func ask(ctx context.Context, program string, args ...string) string {
	printed, _ := exec.CommandContext(ctx, program, args...).CombinedOutput() // A refusal is an answer.
	return string(printed)
}

func probeComponent(ctx context.Context, program string, known candidates) (release.Component, error) {
	help := ask(ctx, program, "--help")
	facts := release.Component{Flags: matches(helpFlag, help), Gates: matches(helpGate, help)}
	if len(facts.Flags) == 0 || len(facts.Gates) == 0 {
		return facts, fmt.Errorf("the help of %s shows no flags or no gates", program)
	}
	if plugins := helpPlugins.FindStringSubmatch(help); plugins != nil {
		facts.AdmissionPlugins = release.NewWords(strings.Split(plugins[1], ", ")...)
	}
	binary, err := os.ReadFile(program)
	if err != nil {
		return facts, err
	}
	// A name that the binary does not hold is not worth starting it for.
	absent := func(name string) bool { return !bytes.Contains(binary, []byte(name)) }
	hidden := slices.DeleteFunc(release.NewWords(known.flags...), func(flag string) bool { return facts.Flags.Has(flag) || absent(flag) })
	facts.Flags = release.NewWords(slices.Concat(facts.Flags, acceptedFlags(ctx, program, hidden))...)

	gates := slices.DeleteFunc(release.NewWords(slices.Concat(known.gates, facts.Gates)...), absent)
	unknown, lockedOff := refusedGates(ctx, program, gates, true)
	facts.Gates, facts.LockedOff = slices.DeleteFunc(gates, unknown.Has), lockedOff
	_, facts.LockedOn = refusedGates(ctx, program, facts.Gates, false)
	return facts, nil
}

func acceptedFlags(ctx context.Context, program string, flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return unknownFlag.MatchString(ask(ctx, program, "--version", "--"+flag+"=0"))
	})
}

// refusedGates sets all the gates at once, and takes out those that the program objects to until it has no more objections.
func refusedGates(ctx context.Context, program string, gates []string, value bool) (unknown, locked release.Words) {
	for {
		var settings []string
		for _, gate := range gates {
			if !unknown.Has(gate) && !locked.Has(gate) {
				settings = append(settings, fmt.Sprintf("%s=%t", gate, value))
			}
		}
		answer := ask(ctx, program, "--version", "--feature-gates="+strings.Join(settings, ","))
		moreUnknown, moreLocked := matches(unknownGate, answer), matches(lockedGate, answer)
		if len(moreUnknown)+len(moreLocked) == 0 {
			return unknown, locked
		}
		unknown, locked = release.NewWords(slices.Concat(unknown, moreUnknown)...), release.NewWords(slices.Concat(locked, moreLocked)...)
	}
}
