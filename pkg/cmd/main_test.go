package cmd

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func TestMain(m *testing.M) {
	if err := os.Setenv("KUBECONFIG", os.DevNull); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"upgrade-check": func() {
		os.Exit(Execute(New(genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr})))
	}})
}

// TestScripts adds one command to testscript: "status N ARGS..." runs the plugin and wants that exit status.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": func(ts *testscript.TestScript, _ bool, args []string) {
			status, err := 0, ts.Exec("upgrade-check", args[1:]...)
			if exit, exited := errors.AsType[*exec.ExitError](err); exited {
				status = exit.ExitCode()
			} else {
				ts.Check(err)
			}
			if strconv.Itoa(status) != args[0] {
				ts.Fatalf("exit status %d, want %s", status, args[0])
			}
		}},
	})
}

// execute runs the plugin in this process.
func execute(args ...string) (stdout, stderr string, status int) {
	streams, _, out, errOut := genericiooptions.NewTestIOStreams()
	root := New(streams)
	root.SetArgs(args)
	status = Execute(root)
	return out.String(), errOut.String(), status
}

func reportOf(t *testing.T, args ...string) report.Report {
	t.Helper()
	stdout, stderr, _ := execute(append(args, "-o", "json")...)
	var result report.Report
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatalf("no report: %v\n%s", err, stderr)
	}
	return result
}

// ruleLabels say which rules a recorded case should raise, and which it should not raise above a note.
type ruleLabels struct {
	Rules    []string `json:"rules"`
	NotRules []string `json:"not_rules"`
}

func (l ruleLabels) judge(t *testing.T, findings []report.Finding) {
	t.Helper()
	for _, rule := range l.Rules {
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Rule == rule }) {
			t.Errorf("no %s among %+v", rule, findings)
		}
	}
	for _, finding := range findings {
		if finding.Severity != report.Note && slices.Contains(l.NotRules, finding.Rule) {
			t.Errorf("false alarm: %+v", finding)
		}
	}
}

// eachCase runs a test on every folder of recorded cases.
func eachCase[Case any](t *testing.T, area string, test func(t *testing.T, folder string, recorded Case)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", area, "*", "case.json"))
	if len(paths) == 0 {
		t.Fatalf("no cases of %s", area)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			var recorded Case
			if err := json.Unmarshal(readFile(t, path), &recorded); err != nil {
				t.Fatal(err)
			}
			test(t, filepath.Dir(path), recorded)
		})
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func offline(folder, version string) []string {
	return []string{"--snapshot", filepath.Join(folder, "dump.json.gz"), "--snapshot-complete", "--snapshot-version", version}
}

func caseName(object report.Object) string {
	return strings.Join([]string{object.Namespace, object.Kind, object.Name}, "/")
}

func TestGeneratedDocsAreCurrent(t *testing.T) {
	for name, args := range map[string][]string{
		"rules.md":               {"explain", "-o", "markdown"},
		"clusterrole-nodes.yaml": {"rbac", "nodes"},
		"clusterrole.yaml":       {"rbac"},
	} {
		if printed, _, _ := execute(args...); printed != string(readFile(t, filepath.Join("..", "..", "docs", name))) {
			t.Errorf("docs/%s is out of date: run make docs", name)
		}
	}
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	printed, _, _ := execute("--demo")
	_, shown, _ := strings.Cut(string(readFile(t, "../../README.md")), "```text\n")
	shown, _, found := strings.Cut(shown, "```")
	for line := range strings.Lines(shown) {
		if !strings.Contains(printed, line) {
			t.Errorf("the demo does not print %q", line)
		}
	}
	if height := strings.Count(printed, "\n"); !found || height > 40 {
		t.Errorf("the README shows no output, or the demo's %d lines do not fit a screen", height)
	}
}
