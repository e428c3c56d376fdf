// Package release knows what each Kubernetes release contains. Nearly all of it is data, which ./generate writes
// from the real binaries and their modules.
package release

import (
	"encoding/json"
	"slices"
	"strings"
)

// Facts is one file of data: what was seen of one patch release.
type Facts struct {
	Kubeadm Kubeadm `json:"kubeadm"`
	// Components lacks any whose binary could not be had.
	Components map[string]Component `json:"components"`
}

// Kubeadm is how that release's kubeadm turns a configuration into manifests.
type Kubeadm struct {
	// Manifests are what it wrote for the reference node.
	Manifests map[string]string `json:"manifests"`
	// OlderEtcd is the manifest with a 3.5 tag pinned, where that changes the flags.
	OlderEtcd string `json:"olderEtcd,omitempty"`
	// Reads lists the versions of ClusterConfiguration that it accepts, and Writes is the one that it stores.
	Reads  Words  `json:"reads"`
	Writes string `json:"writes"`
	// Gates are kubeadm's own feature gates. It hands IPv6DualStack on to the components in DualStack.
	Gates     Words `json:"gates"`
	DualStack Words `json:"dualStack,omitempty"`

	KeepsArgOrder bool `json:"keepsArgOrder,omitempty"`
	// FiltersModes is set if it drops the authorization modes that it does not know.
	FiltersModes bool `json:"filtersModes,omitempty"`
	// ConfigDropsModes is set if --authorization-config takes away the default --authorization-mode.
	ConfigDropsModes bool `json:"configDropsModes,omitempty"`
	// TimeoutSetsProbe is set if timeoutForControlPlane decides the startup probes' failureThreshold.
	TimeoutSetsProbe bool `json:"timeoutSetsProbe,omitempty"`
}

// Component is what one program accepts.
type Component struct {
	// Flags includes the deprecated ones that --help hides.
	Flags Words `json:"flags"`
	// Gates includes those in LockedOn and LockedOff, which take only that one value.
	Gates            Words `json:"gates,omitempty"`
	LockedOn         Words `json:"lockedOn,omitempty"`
	LockedOff        Words `json:"lockedOff,omitempty"`
	AdmissionPlugins Words `json:"admissionPlugins,omitempty"`
}

// The reference node. Each value is one that nothing else in a manifest contains, so that it can be replaced.
const (
	ReferenceNode          = "reference-node"
	ReferenceAddress       = "192.0.2.77"
	ReferencePort          = 16443
	ReferenceCertificates  = "/etc/reference-certificates"
	ReferenceEtcdData      = "/var/lib/reference-etcd"
	ReferenceDomain        = "reference.domain"
	ReferenceCluster       = "reference-cluster"
	ReferencePodSubnet     = "198.18.0.0/16"
	ReferenceServiceSubnet = "198.19.0.0/16"
)

// CAFolders are the folders that some kubeadm mounts if the host has them. The reference node has them all.
var CAFolders = []string{
	"/etc/ca-certificates", "/etc/pki", "/etc/pki/ca-trust", "/etc/pki/tls/certs", "/usr/local/share/ca-certificates", "/usr/share/ca-certificates",
}

// Words is a sorted set. In a file it is one string, which keeps the data short.
type Words []string

// NewWords sorts the words, and drops repeats.
func NewWords(words ...string) Words { return slices.Compact(slices.Sorted(slices.Values(words))) }

// Has reports whether the word is in the set.
func (w Words) Has(word string) bool {
	_, found := slices.BinarySearch(w, word)
	return found
}

// MarshalJSON implements json.Marshaler.
func (w Words) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Join(w, " ")) }

// UnmarshalJSON implements json.Unmarshaler.
func (w *Words) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	*w = NewWords(strings.Fields(text)...)
	return err
}
