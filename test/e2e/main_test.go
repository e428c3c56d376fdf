// Package e2e runs the built plugin, through kubectl, against real control planes.
package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

const repository = "../.."

// pluginFolder holds the plugin, built once for all tests.
var pluginFolder string

// pluginVariable hands that folder to a test that runs again inside a sandbox.
const pluginVariable = "UPGRADE_CHECK_PLUGIN"

func TestMain(m *testing.M) {
	if pluginFolder = os.Getenv(pluginVariable); pluginFolder != "" {
		m.Run()
		return
	}
	var err error
	if pluginFolder, err = os.MkdirTemp("", "plugin-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(pluginFolder)
	install := exec.Command("go", "install", "./cmd/...")
	install.Dir, install.Env = repository, append(os.Environ(), "GOBIN="+pluginFolder)
	if printed, err := install.CombinedOutput(); err != nil {
		log.Panicf("go install: %v\n%s", err, printed)
	}
	m.Run()
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outcome is a finished process.
type outcome struct {
	stdout, stderr string
	status         int
}

func execute(t testing.TB, command *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			t.Fatal(err)
		}
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (o outcome) want(t testing.TB, status int, texts ...string) outcome {
	t.Helper()
	if o.status != status {
		t.Fatalf("exit status %d, want %d\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			t.Fatalf("the output lacks %q:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}

// kubectlWith prepares kubectl in an empty folder, with nothing on its PATH but itself and the given folders.
func kubectlWith(t testing.TB, kubeconfig string, path []string, args ...string) *exec.Cmd {
	t.Helper()
	kubectl := must(tools.Kubernetes(lab.DefaultRelease, "kubectl"))(t)
	command := exec.CommandContext(t.Context(), kubectl, args...)
	command.Dir = t.TempDir()
	command.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + command.Dir, "PATH=" + strings.Join(append(path, filepath.Dir(kubectl)), string(filepath.ListSeparator))}
	return command
}

func pluginCommand(t testing.TB, kubeconfig string, args ...string) *exec.Cmd {
	t.Helper()
	return kubectlWith(t, kubeconfig, []string{pluginFolder}, append([]string{"upgrade-check"}, args...)...)
}

// plugin runs kubectl upgrade-check.
func plugin(t testing.TB, kubeconfig string, args ...string) outcome {
	t.Helper()
	return execute(t, pluginCommand(t, kubeconfig, args...))
}

// reportOf runs the plugin with -o json.
func reportOf(t testing.TB, kubeconfig string, args ...string) report.Report {
	t.Helper()
	ran := plugin(t, kubeconfig, append(args, "-o", "json")...)
	var result report.Report
	if err := json.Unmarshal([]byte(ran.stdout), &result); err != nil {
		t.Fatalf("exit status %d and no report: %v\n%s", ran.status, err, ran.stderr)
	}
	return result
}

// found lists a report's findings above notes, once each, as "rule object".
func found(result report.Report) []string {
	var all []string
	for _, finding := range result.Findings {
		if finding.Severity != report.Note {
			all = append(all, fmt.Sprintf("%s %s", finding.Rule, finding.Object))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func wantFound(t testing.TB, result report.Report, want ...string) {
	t.Helper()
	if got := found(result); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("found %q, want %q\n%+v", got, want, result.Findings)
	}
}

func apply(t testing.TB, server *lab.Server, manifests ...string) {
	t.Helper()
	must(server.Kubectl("---\n"+strings.Join(manifests, "\n---\n"), "apply", "--filename=-"))(t)
}

func settle(t testing.TB, cluster *lab.Lab) {
	t.Helper()
	check(t, cluster.Settle(t.Context(), time.Second))
}

// await waits for what an API server does in the background, after it has answered a write.
func await(t testing.TB, what string, done func(context.Context) bool) {
	t.Helper()
	if err := wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) { return done(ctx), nil }); err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}

// grant gives a new user the ClusterRole in a manifest, and returns a kubeconfig with which kubectl acts as them.
func grant(t testing.TB, server *lab.Server, user, role string) string {
	t.Helper()
	name := strings.TrimSpace(must(server.Kubectl(role, "apply", "--filename=-", "--output=jsonpath={.metadata.name}"))(t))
	must(server.Kubectl("", "create", "serviceaccount", user))(t)
	must(server.Kubectl("", "create", "clusterrolebinding", user, "--clusterrole="+name, "--serviceaccount=default:"+user))(t)
	granted := must(server.Client.RbacV1().ClusterRoles().Get(t.Context(), name, metav1.GetOptions{}))(t).Rules[0]
	await(t, "the role of "+user, func(ctx context.Context) bool {
		review, err := server.Client.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               "system:serviceaccount:default:" + user,
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: granted.Verbs[0], Group: granted.APIGroups[0], Resource: granted.Resources[0]},
		}}, metav1.CreateOptions{})
		return err == nil && review.Status.Allowed
	})
	token := must(server.Client.CoreV1().ServiceAccounts("default").CreateToken(t.Context(), user, &authenticationv1.TokenRequest{}, metav1.CreateOptions{}))(t)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	check(t, lab.WriteKubeconfig(kubeconfig, server.Config.Host, token.Status.Token))
	return kubeconfig
}

func shipped(t testing.TB, name string) string {
	t.Helper()
	return string(must(os.ReadFile(filepath.Join(repository, "docs", name)))(t))
}
