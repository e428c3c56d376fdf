//go:build long

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

const (
	manifestsFolder = "/etc/kubernetes/manifests"
	adminConfig     = "/etc/kubernetes/admin.conf"
	runtimeSocket   = "unix:///run/containerd/containerd.sock"
)

// inSandbox reports whether this process is the test's second run, inside a sandbox. In the first, it makes that run.
func inSandbox(t *testing.T, releases ...string) bool {
	if os.Getpid() == 1 && os.Getenv(pluginVariable) != "" {
		return true
	}
	t.Parallel()
	var kubeadm string
	for _, release := range releases { // There is no network inside.
		for _, program := range []string{"kubectl", "kubelet", "kube-apiserver", "kubeadm"} {
			kubeadm = must(tools.Kubernetes(release, program))(t)
		}
	}
	must(tools.Path("etcd"))(t)
	must(tools.Kubernetes("1.34.3", "kubectl"))(t)
	printed, err := sandbox.Run(t.Context(), sandbox.NodeSetup+`exec "$SELF" -test.v -test.run "^$NAME\$"`, "SELF="+must(os.Executable())(t), "NAME="+t.Name(),
		pluginVariable+"="+pluginFolder, "UPGRADE_CHECK_TOOLS="+filepath.Dir(filepath.Dir(filepath.Dir(kubeadm))))
	if err != nil || !strings.Contains(printed, "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, printed)
	}
	return false
}

// kubeadmNode is a control plane made by the real kubeadm, with a real kubelet. There are no images, so etcd and
// the API server run as plain processes, and the pods are only said to run.
type kubeadmNode struct {
	t               *testing.T
	client          kubernetes.Interface
	server, kubelet *exec.Cmd
}

func (n *kubeadmNode) start(name, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(n.t.Context(), program, args...)
	command.Stderr = must(os.Create("/run/" + name + ".log"))(n.t)
	check(n.t, command.Start())
	return command
}

func stop(command *exec.Cmd) {
	if command != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
}

func (n *kubeadmNode) await(what string, done func(context.Context) bool) {
	n.t.Helper()
	if wait.PollUntilContextTimeout(n.t.Context(), 500*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) { return done(ctx), nil }) != nil {
		logs, _ := exec.Command("sh", "-c", "tail -n 8 /run/*.log").Output()
		n.t.Fatalf("gave up waiting for %s\n%s", what, logs)
	}
}

func (n *kubeadmNode) run(release, program string, args ...string) {
	n.t.Helper()
	command := exec.CommandContext(n.t.Context(), must(tools.Kubernetes(release, program))(n.t), args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+adminConfig)
	execute(n.t, command).want(n.t, 0)
}

// newKubeadmNode runs kubeadm init's phases, and edits the API server's manifest by hand.
func newKubeadmNode(t *testing.T, release string, edit func(string) string) *kubeadmNode {
	n, minor := &kubeadmNode{t: t}, version.MustParse(release).Minor()
	apiVersion := map[bool]string{false: "v1beta3", true: "v1beta4"}[minor > 30]
	config := fileWith(t, "kubeadm.yaml", fmt.Sprintf("apiVersion: kubeadm.k8s.io/%s\nkind: InitConfiguration\nnodeRegistration: {name: cp-1, criSocket: '%s'}\n"+
		"localAPIEndpoint: {advertiseAddress: %s}\n---\napiVersion: kubeadm.k8s.io/%[1]s\nkind: ClusterConfiguration\nkubernetesVersion: v%[4]s\n", apiVersion, runtimeSocket, sandbox.NodeAddress, release))
	phases := func(names ...string) {
		for _, name := range names {
			n.run(release, "kubeadm", append(strings.Fields("init phase "+name), "--config", config)...)
		}
	}
	phases("certs all", "kubeconfig all", "control-plane all", "etcd local")
	path := manifestsFolder + "/kube-apiserver.yaml"
	check(t, os.WriteFile(path, []byte(edit(string(must(os.ReadFile(path))(t)))), 0o600))
	for _, file := range []string{"config.yaml", "instance-config.yaml"} {
		check(t, os.WriteFile("/var/lib/kubelet/"+file, []byte("---\n{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration}"), 0o600))
	}
	check(t, os.WriteFile("/var/lib/kubelet/kubeadm-flags.env", []byte(`KUBELET_KUBEADM_ARGS="--container-runtime-endpoint=`+runtimeSocket+`"`), 0o600))
	if minor > 28 { // kubeadm binds the ordinary administrator's role only in a full init.
		check(t, os.WriteFile(adminConfig, must(os.ReadFile("/etc/kubernetes/super-admin.conf"))(t), 0o600))
	}
	n.client = kubernetes.NewForConfigOrDie(must(clientcmd.BuildConfigFromFlags("", adminConfig))(t))
	n.start("etcd", must(tools.Path("etcd"))(t), "--data-dir=/run/etcd", "--listen-client-urls=https://127.0.0.1:2379,https://"+sandbox.NodeAddress+":2379",
		"--advertise-client-urls=https://"+sandbox.NodeAddress+":2379", "--cert-file=/etc/kubernetes/pki/etcd/server.crt", "--key-file=/etc/kubernetes/pki/etcd/server.key")
	n.start("containerd", "containerd", "--config", fileWith(t, "containerd.toml", "version = 2\n[plugins.'io.containerd.internal.v1.opt']\npath = '/run/opt'\n"+
		"[plugins.'io.containerd.grpc.v1.cri']\nsandbox_image = 'localhost/none:0'\n"))
	n.restartServer(release)
	n.restartKubelet(release)
	phases("upload-config all", "mark-control-plane", "bootstrap-token", "addon all")
	go n.sayPodsRun()
	return n
}

func (n *kubeadmNode) restartServer(release string) {
	stop(n.server)
	var pod corev1.Pod
	check(n.t, yaml.Unmarshal(must(os.ReadFile(manifestsFolder+"/kube-apiserver.yaml"))(n.t), &pod))
	n.server = n.start("kube-apiserver", must(tools.Kubernetes(release, "kube-apiserver"))(n.t), pod.Spec.Containers[0].Command[1:]...)
	n.await("the API server", func(ctx context.Context) bool {
		return n.client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() == nil
	})
}

func (n *kubeadmNode) restartKubelet(release string) {
	stop(n.kubelet)
	args := []string{"--kubeconfig=/etc/kubernetes/kubelet.conf", "--node-ip=" + sandbox.NodeAddress, "--container-runtime-endpoint=" + runtimeSocket, "--config=" + fileWith(n.t, "kubelet.yaml",
		"---\n{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, staticPodPath: "+manifestsFolder+", fileCheckFrequency: 1s, cgroupsPerQOS: false, "+
			"enforceNodeAllocatable: [], failSwapOn: false, makeIPTablesUtilChains: false, oomScoreAdj: 0, evictionHard: {memory.available: 1Mi}, imageGCHighThresholdPercent: 100}")}
	if version.MustParse(release).Minor() < 24 {
		args = append(args, "--container-runtime=remote")
	}
	n.kubelet = n.start("kubelet", must(tools.Kubernetes(release, "kubelet"))(n.t), args...)
	steady := 0 // A new kubelet may replace the mirror pods a moment after it starts.
	n.await("the kubelet and its mirror pods", func(ctx context.Context) bool {
		node, err1 := n.client.CoreV1().Nodes().Get(ctx, "cp-1", metav1.GetOptions{})
		pods, err2 := n.client.CoreV1().Pods(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{})
		if steady++; err1 != nil || err2 != nil || node.Status.NodeInfo.KubeletVersion != "v"+release || len(pods.Items) != 4 ||
			node.Status.Conditions[len(node.Status.Conditions)-1].Status != corev1.ConditionTrue {
			steady = 0
		}
		return steady > 20
	})
}

func (n *kubeadmNode) sayPodsRun() {
	ctx, pods := n.t.Context(), n.client.CoreV1().Pods(metav1.NamespaceSystem)
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		if waiting, err := pods.List(ctx, metav1.ListOptions{FieldSelector: "status.phase!=Running"}); err == nil {
			for _, pod := range waiting.Items { // A failure is mended by the next pass.
				_, _ = pods.Patch(ctx, pod.Name, types.MergePatchType, []byte(`{"status":{"phase":"Running"}}`), metav1.PatchOptions{}, "status")
			}
		}
	}
}
