package source

import (
	"bytes"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// mentions errs on the side of keeping: an escape could spell anything.
func mentions(text string) document.KeepIf {
	wanted := []byte(text)
	return func(value []byte) bool { return bytes.Contains(value, wanted) || bytes.Contains(value, []byte(`\u`)) }
}

// These leave out of JSON what a pruning leaves out of protobuf.
var (
	jsonMetadata = document.Pruning{"managedFields": document.Pruning{"fieldsV1": mentions(corev1.LastAppliedConfigAnnotation)}}
	// jsonOutline is for an object of which only the metadata is decoded.
	jsonOutline = document.Pruning{"metadata": jsonMetadata, "spec": nil, "status": nil, "data": nil}
	jsonProbe   = mentions(`"host"`)
	jsonMount   = document.KeepIf(func(mount []byte) bool {
		return !bytes.HasPrefix(document.Member(mount, "name"), []byte(`"`+tokenVolume))
	})
	jsonVolume = document.KeepIf(func(volume []byte) bool {
		keep := true
		_ = document.Members(volume, func(name string, value []byte) bool { // Anything but an object is for the decoder to refuse.
			keep = value[0] != '{' || !slices.Contains([]string{"secret", "downwardAPI", "configMap", "projected"}, name)
			return keep
		})
		return keep
	})
	jsonContainer = document.Pruning{
		"command": nil, "args": nil, "env": nil, "envFrom": nil, "volumeMounts": jsonMount,
		"livenessProbe": jsonProbe, "readinessProbe": jsonProbe, "startupProbe": jsonProbe,
	}
	jsonPodSpec  = document.Pruning{"volumes": jsonVolume, "containers": jsonContainer, "initContainers": jsonContainer}
	jsonWorkload = document.Pruning{"metadata": jsonMetadata, "spec": document.Pruning{"template": document.Pruning{"spec": jsonPodSpec}}}
	jsonIdleSet  = document.Pruning{"metadata": jsonMetadata, "spec": document.Pruning{"template": nil, "selector": nil}}

	jsonPrunings = map[cluster.Kind]document.Pruning{
		cluster.Pods: {"metadata": jsonMetadata, "spec": jsonPodSpec, "status": document.Pruning{
			"conditions": mentions(`"Ready"`), "podIPs": nil, "hostIPs": nil, "initContainerStatuses": nil,
			"containerStatuses": document.Pruning{"state": nil, "lastState": nil, "image": nil, "imageID": nil, "containerID": nil, "resources": nil, "volumeMounts": nil},
		}},
		cluster.ReplicaSets: jsonWorkload, cluster.Deployments: jsonWorkload, cluster.StatefulSets: jsonWorkload, cluster.Jobs: jsonWorkload,
		cluster.Nodes: {"metadata": jsonMetadata, "status": document.Pruning{"images": nil}},
	}
)

// prunedJSON reuses the buffer. Mirror pods are kept whole.
func prunedJSON(kind cluster.Kind, data, buffer []byte) []byte {
	if jsonPrunings[kind] == nil {
		return append(buffer[:0], data...)
	}
	if kind == cluster.ReplicaSets && string(document.Member(data, "spec", "replicas")) == "0" {
		return jsonIdleSet.Apply(buffer[:0], data)
	}
	buffer = jsonPrunings[kind].Apply(buffer[:0], data)
	if kind == cluster.Pods && bytes.Contains(buffer, []byte("config.mirror")) { // The slash before it may be escaped.
		return append(buffer[:0], data...)
	}
	return buffer
}
