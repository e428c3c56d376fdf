package lab

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

// AddServer starts one more API server on the lab's etcd, and waits until it is ready.
func (l *Lab) AddServer(release string, flags ...string) (*Server, error) {
	program, err := tools.Kubernetes(release, "kube-apiserver")
	if err != nil {
		return nil, err
	}
	port := freePort()
	name := fmt.Sprintf("kube-apiserver-%d", port)
	server := &Server{Release: release, Kubeconfig: l.path(name + ".kubeconfig"), folder: l.folder, Config: &rest.Config{
		Host: fmt.Sprintf("https://127.0.0.1:%d", port), BearerToken: l.token, QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{Insecure: true}, WarningHandler: rest.NoWarnings{},
	}}
	if server.process, err = l.spawn(name, program, append([]string{
		"--etcd-servers=" + l.EtcdURL, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", fmt.Sprintf("--secure-port=%d", port),
		"--endpoint-reconciler-type=none", "--cert-dir=" + l.path(name), "--token-auth-file=" + l.path("tokens.csv"),
		"--authorization-mode=RBAC", "--allow-privileged=true", "--service-cluster-ip-range=127.96.0.0/16",
		"--service-account-key-file=" + l.path("accounts.key"), "--service-account-signing-key-file=" + l.path("accounts.key"),
		"--service-account-issuer=https://kubernetes.default.svc", "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
	}, flags...)...); err != nil {
		return nil, err
	}
	if server.Client, err = kubernetes.NewForConfig(server.Config); err != nil {
		return nil, err
	}
	if err := WriteKubeconfig(server.Kubeconfig, server.Config.Host, l.token); err != nil {
		return nil, err
	}
	return server, server.awaitReady()
}

// WriteKubeconfig writes a kubeconfig for a loopback server.
func WriteKubeconfig(path, server, token string) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"lab": {Server: server, InsecureSkipTLSVerify: strings.HasPrefix(server, "https:")}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"lab": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"lab": {Cluster: "lab", AuthInfo: "lab"}},
		CurrentContext: "lab",
	}, path)
}

func (s *Server) awaitReady() error {
	err := wait.PollUntilContextTimeout(context.Background(), 100*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		if s.process.exited() {
			return false, errExited
		}
		if s.Client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() != nil {
			return false, nil //nolint:nilerr // It is still starting.
		}
		_, err := s.Client.CoreV1().Namespaces().Get(ctx, metav1.NamespaceDefault, metav1.GetOptions{})
		return err == nil, nil
	})
	if err != nil {
		return fmt.Errorf("kube-apiserver %s did not become ready: %w\n%s", s.Release, err, s.process.logTail())
	}
	return nil
}

// Shutdown ends this API server, and leaves the rest of the lab running.
func (s *Server) Shutdown() { s.process.kill() }

// KubectlCommand prepares the release's own kubectl.
func (s *Server) KubectlCommand(ctx context.Context, args ...string) (*exec.Cmd, error) {
	kubectl, err := tools.Kubernetes(s.Release, "kubectl")
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, kubectl, args...)
	command.Env = []string{"KUBECONFIG=" + s.Kubeconfig, "HOME=" + filepath.Join(s.folder, "home-"+s.Release)}
	return command, nil
}

// Kubectl runs kubectl with the given input, and returns what it printed.
func (s *Server) Kubectl(input string, args ...string) (string, error) {
	command, err := s.KubectlCommand(context.Background(), args...)
	if err != nil {
		return "", err
	}
	var complaints strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(input), &complaints
	printed, err := command.Output()
	if err != nil {
		return string(printed), fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, complaints.String())
	}
	return string(printed), nil
}
