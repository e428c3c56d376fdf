// Package backup is the folder in which a cluster's state and manifests are kept.
package backup

import (
	"time"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// FormatVersion is what this build writes. Every later build must open every earlier version.
const FormatVersion = 1

// The files of a backup, beside manifests/NODE/ and config/.
const (
	indexFile   = "index.json"
	objectsFile = "state/objects.json.gz"
	serverFile  = "state/server.json"
)

// Index is the table of contents. It is written last.
type Index struct {
	FormatVersion int       `json:"formatVersion"`
	Created       time.Time `json:"created"`
	Tool          string    `json:"tool"`
	Cluster       Identity  `json:"cluster"`
	// Manifests says, for each node, where its manifests came from.
	Manifests map[string]Origin `json:"manifests"`
	// Unread says in words what could not be read.
	Unread []string `json:"unread"`
	// Checksums has the SHA-256 of every other file, by path.
	Checksums map[string]string `json:"checksums"`
}

// Identity tells one cluster from another.
type Identity struct {
	// UID is that of the namespace kube-system. It is empty if that could not be read.
	UID     string `json:"uid"`
	Host    string `json:"host"`
	Version string `json:"version"`
}

// Origin is where a node's manifests came from.
type Origin string

// The origins.
const (
	FromFiles      Origin = "files"
	FromMirrorPods Origin = "rebuilt-from-mirror-pods"
)

// serverState is what the checks know beside the objects.
type serverState struct {
	Version string         `json:"version"`
	Host    string         `json:"host"`
	Server  cluster.Server `json:"server"`
	// Gaps is by the name of the kind.
	Gaps map[string]cluster.Gap `json:"gaps"`
}
