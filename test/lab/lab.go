// Package lab runs a real etcd, kube-apiserver, controller manager and scheduler on loopback, with a stand-in
// for the kubelets. It never reads the ambient kubeconfig.
package lab

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/keyutil"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

// DefaultRelease is what a test runs unless it needs another.
const DefaultRelease = "1.34.3"

// Options choose what to start.
type Options struct {
	Release string
	// Bare leaves out the controller manager, the scheduler and the kubelets.
	Bare bool
	// Etcd is the name of the tool to use as etcd.
	Etcd string
	// APIServerFlags are added to the lab's own.
	APIServerFlags []string
}

// Lab is a running control plane. Its embedded Server is the first API server.
type Lab struct {
	*Server
	// EtcdURL is where etcd serves clients, without TLS.
	EtcdURL string

	folder    string
	token     string
	processes []*process
	stop      context.CancelFunc
}

// Server is one API server, and an administrator's way to it.
type Server struct {
	Release    string
	Kubeconfig string
	Config     *rest.Config
	Client     kubernetes.Interface

	folder  string
	process *process
}

// New starts a lab that ends with the test.
func New(t testing.TB, options Options) *Lab {
	t.Helper()
	lab, err := Start(t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(lab.Stop)
	return lab
}

// Start starts a lab that keeps its files in a folder.
func Start(folder string, options Options) (*Lab, error) {
	lab := &Lab{folder: folder, token: rand.Text(), stop: func() {}}
	if err := lab.start(options); err != nil {
		lab.Stop()
		return nil, err
	}
	return lab, nil
}

func (l *Lab) start(options Options) error {
	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	if err := errors.Join(
		os.WriteFile(l.path("accounts.key"), key, 0o600),
		os.WriteFile(l.path("tokens.csv"), []byte(l.token+",admin,admin,system:masters\n"), 0o600),
		l.startEtcd(cmp.Or(options.Etcd, "etcd")),
	); err != nil {
		return err
	}
	if l.Server, err = l.AddServer(cmp.Or(options.Release, DefaultRelease), options.APIServerFlags...); err != nil || options.Bare {
		return err
	}
	return l.startControllers()
}

func (l *Lab) path(name string) string { return filepath.Join(l.folder, name) }

func (l *Lab) startEtcd(tool string) error {
	etcd, err := tools.Path(tool)
	if err != nil {
		return err
	}
	l.EtcdURL = fmt.Sprintf("http://127.0.0.1:%d", freePort())
	peer := fmt.Sprintf("http://127.0.0.1:%d", freePort())
	_, err = l.spawn("etcd", etcd, "--data-dir="+l.path("etcd"), "--unsafe-no-fsync", "--quota-backend-bytes=8000000000",
		"--listen-client-urls="+l.EtcdURL, "--advertise-client-urls="+l.EtcdURL,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	return err
}

func (l *Lab) startControllers() error {
	shared := []string{"--kubeconfig=" + l.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000"}
	if version.MustParse(l.Release).Minor() < 23 {
		shared = append(shared, "--port=0")
	}
	for component, flags := range map[string][]string{
		// These two would act on the silence of kubelets that do not exist.
		"kube-controller-manager": {"--controllers=*,-nodelifecycle,-attachdetach", "--flex-volume-plugin-dir=" + l.path("flex")},
		"kube-scheduler":          nil,
	} {
		program, err := tools.Kubernetes(l.Release, component)
		if err != nil {
			return err
		}
		if _, err := l.spawn(component, program, append(flags, shared...)...); err != nil {
			return err
		}
	}
	var ctx context.Context
	ctx, l.stop = context.WithCancel(context.Background())
	go playKubelets(ctx, l.Client)
	return nil
}

// Stop ends everything that the lab started.
func (l *Lab) Stop() {
	l.stop()
	for _, p := range l.processes {
		p.kill()
	}
}
