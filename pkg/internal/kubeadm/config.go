// Package kubeadm works out the static pods that a release's kubeadm writes, without running it: it adapts what
// that kubeadm was recorded to write for a reference node.
package kubeadm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// ConfigKey is where the kubeadm-config ConfigMap holds the configuration, and also its kind.
const ConfigKey = "ClusterConfiguration"

// Config is the part of a ClusterConfiguration, of any version, that shapes the manifests.
type Config struct {
	// Misread says what kubeadm does with the file as it is saved, if that is not to read it as we do.
	Misread string `json:"-"`
	// Version is such as v1beta4.
	Version           string          `json:"-"`
	KubernetesVersion string          `json:"kubernetesVersion"`
	ClusterName       string          `json:"clusterName"`
	CertificatesDir   string          `json:"certificatesDir"`
	ImageRepository   string          `json:"imageRepository"`
	FeatureGates      map[string]bool `json:"featureGates"`
	Networking        struct {
		DNSDomain     string `json:"dnsDomain"`
		PodSubnet     string `json:"podSubnet"`
		ServiceSubnet string `json:"serviceSubnet"`
	} `json:"networking"`
	APIServer struct {
		Extras
		TimeoutForControlPlane *metav1.Duration `json:"timeoutForControlPlane"`
	} `json:"apiServer"`
	ControllerManager Extras `json:"controllerManager"`
	Scheduler         Extras `json:"scheduler"`
	Etcd              struct {
		Local    LocalEtcd     `json:"local"`
		External *ExternalEtcd `json:"external"`
	} `json:"etcd"`
}

// Extras is what a configuration adds to one component.
type Extras struct {
	Args    Args            `json:"extraArgs"`
	Volumes []Mount         `json:"extraVolumes"`
	Envs    []corev1.EnvVar `json:"extraEnvs"`
}

// Mount is an entry of extraVolumes.
type Mount struct {
	Name      string              `json:"name"`
	HostPath  string              `json:"hostPath"`
	MountPath string              `json:"mountPath"`
	ReadOnly  bool                `json:"readOnly,omitempty"`
	PathType  corev1.HostPathType `json:"pathType,omitempty"`
}

// LocalEtcd is an etcd that kubeadm runs as a static pod.
type LocalEtcd struct {
	Extras
	DataDir         string `json:"dataDir"`
	ImageRepository string `json:"imageRepository"`
	ImageTag        string `json:"imageTag"`
}

// ExternalEtcd is an etcd that kubeadm leaves alone.
type ExternalEtcd struct {
	Endpoints []string `json:"endpoints"`
	CAFile    string   `json:"caFile"`
	CertFile  string   `json:"certFile"`
	KeyFile   string   `json:"keyFile"`
}

// Arg is one flag.
type Arg struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (a Arg) String() string { return "--" + a.Name + "=" + a.Value }

// Args is a map up to v1beta3, and from v1beta4 a list in which a name may repeat.
type Args struct {
	List  []Arg
	isMap bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (a *Args) UnmarshalJSON(data []byte) error {
	if a.isMap = bytes.HasPrefix(data, []byte("{")); !a.isMap {
		return json.Unmarshal(data, &a.List)
	}
	var values map[string]string
	err := json.Unmarshal(data, &values)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		a.List = append(a.List, Arg{name, values[name]})
	}
	return err
}

func (a Args) last(name string) (value string, found bool) {
	for _, arg := range a.List {
		if arg.Name == name {
			value, found = arg.Value, true
		}
	}
	return value, found
}

// Components lists the static pods in the order in which kubeadm upgrades them.
var Components = []string{cluster.Etcd, cluster.APIServer, cluster.ControllerManager, cluster.Scheduler}

// Components lists the static pods that this configuration has.
func (c *Config) Components() []string {
	if c.Etcd.External != nil {
		return Components[1:]
	}
	return Components
}

// Sections gives the place of each component's Extras in the file.
var Sections = map[string]string{
	cluster.Etcd: "etcd.local", cluster.APIServer: "apiServer", cluster.ControllerManager: "controllerManager", cluster.Scheduler: "scheduler",
}

// Extras returns what is added to one of Components.
func (c *Config) Extras(component string) *Extras {
	return map[string]*Extras{
		cluster.Etcd: &c.Etcd.Local.Extras, cluster.APIServer: &c.APIServer.Extras,
		cluster.ControllerManager: &c.ControllerManager, cluster.Scheduler: &c.Scheduler,
	}[component]
}

// ListsArgs reports whether the version is one with lists of extraArgs, and with extraEnvs.
func (c *Config) ListsArgs() bool {
	return !slices.Contains([]string{"v1beta1", "v1beta2", "v1beta3"}, c.Version)
}

// ParseConfig finds the ClusterConfiguration among a file's documents, or in a saved kubeadm-config ConfigMap.
func ParseConfig(text []byte, name string) (*Config, error) {
	var config *Config
	err := document.Walk(bytes.NewReader(text), name, document.Visitor{Object: func(object document.Object) (err error) {
		var saved corev1.ConfigMap
		switch {
		case object.Kind == ConfigKey:
			if config, err = decodeConfig(object); err == nil {
				clean, _ := document.ReadAll(bytes.NewReader(text)) // It is being read.
				config.Misread = misreading(text, clean, false)
			}
		case object.Kind == "ConfigMap" && document.Unmarshal(object.JSON, &saved) == nil && saved.Data[ConfigKey] != "":
			config, err = ParseConfig([]byte(saved.Data[ConfigKey]), ConfigKey)
		}
		return err
	}})
	if err == nil && config == nil {
		err = fmt.Errorf("%s: holds no %s", name, ConfigKey)
	}
	return config, err
}

func decodeConfig(object document.Object) (*Config, error) {
	c := &Config{Version: object.GroupVersionKind().Version}
	if !strings.HasPrefix(object.APIVersion, "kubeadm.k8s.io/") {
		return nil, fmt.Errorf("apiVersion %q is not kubeadm's", object.APIVersion)
	}
	if err := document.Unmarshal(object.JSON, c); err != nil {
		return nil, err
	}
	for _, component := range Components {
		extras := c.Extras(component)
		if len(extras.Args.List) > 0 && extras.Args.isMap == c.ListsArgs() {
			return nil, fmt.Errorf("%s.extraArgs has the wrong form for %s: it is a map up to v1beta3, and a list from v1beta4", Sections[component], c.Version)
		}
		if slices.ContainsFunc(extras.Args.List, func(arg Arg) bool { return arg.Name == "" }) {
			return nil, errors.New(Sections[component] + ".extraArgs has an entry without a name")
		}
		if !c.ListsArgs() {
			extras.Envs = nil // kubeadm passes over what that version lacks.
		}
	}
	c.Etcd.Local.Volumes = nil
	c.ClusterName = cmp.Or(c.ClusterName, "kubernetes")
	c.CertificatesDir = cmp.Or(c.CertificatesDir, "/etc/kubernetes/pki")
	c.Networking.DNSDomain = cmp.Or(c.Networking.DNSDomain, "cluster.local")
	c.Networking.ServiceSubnet = cmp.Or(c.Networking.ServiceSubnet, "10.96.0.0/12")
	c.Etcd.Local.DataDir = cmp.Or(c.Etcd.Local.DataDir, "/var/lib/etcd")
	return c, nil
}
