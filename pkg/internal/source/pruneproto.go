package source

import (
	"bytes"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// pruning says what to do with the fields of a protobuf message, by their numbers in k8s.io/api's generated.proto.
// It takes out the bulk of a large cluster, which the snapshot would drop anyway. A field without an entry is kept.
type pruning []pruner

// pruner appends what is kept of a field, given its tag and its value.
type pruner interface {
	prune(out, tag, value []byte) []byte
}

// keepIf keeps a field whole, or leaves it out.
type keepIf func(value []byte) bool

// tokenVolume starts the name of a volume that has another name in each pod.
const tokenVolume = "kube-api-access"

var (
	omit keepIf = func([]byte) bool { return false }
	// This is metadata.managedFields.fieldsV1.
	ownedFields = pruning{17: pruning{7: keepIf(func(fields []byte) bool { return bytes.Contains(fields, []byte(corev1.LastAppliedConfigAnnotation)) })}}
	// Pod Security looks at the host of a probe's httpGet or tcpSocket.
	probe keepIf = func(probe []byte) bool { return len(child(probe, 1, 2, 3))+len(child(probe, 1, 3, 2)) > 0 }
	mount keepIf = func(mount []byte) bool { return !bytes.HasPrefix(child(mount, 1), []byte(tokenVolume)) }
	// These sources are secret, downwardAPI, configMap and projected.
	volume keepIf = func(volume []byte) bool {
		source := child(volume, 2)
		return child(source, 6) == nil && child(source, 16) == nil && child(source, 19) == nil && child(source, 26) == nil
	}
	container        = pruning{3: omit, 4: omit, 7: omit, 19: omit, 9: mount, 10: probe, 11: probe, 22: probe} // Without command, args, env, envFrom.
	podSpec          = pruning{1: volume, 2: container, 20: container}
	readiness keepIf = func(condition []byte) bool { return string(child(condition, 1)) == string(corev1.PodReady) }
	// Without state, lastState, image, imageID, containerID, resources, volumeMounts.
	containerStatus = pruning{2: omit, 3: omit, 6: omit, 7: omit, 8: omit, 11: omit, 12: omit}
	podStatus       = pruning{2: readiness, 8: containerStatus, 10: omit, 12: omit, 16: omit} // Without initContainerStatuses, podIPs, hostIPs.
	// idleSet is for a ReplicaSet whose spec starts with noReplicas. It leaves out the selector and the template.
	idleSet    = pruning{1: ownedFields, 2: pruning{2: omit, 3: omit}}
	noReplicas = protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), 0)

	prunings = map[cluster.Kind]pruning{
		cluster.Pods:        {1: ownedFields, 2: podSpec, 3: podStatus},
		cluster.ReplicaSets: {1: ownedFields, 2: pruning{3: pruning{2: podSpec}}},
		cluster.Nodes:       {1: ownedFields, 3: pruning{8: omit}}, // status.images
	}
)

// pruned reuses the buffer. Mirror pods are kept whole.
func pruned(kind cluster.Kind, message, buffer []byte) []byte {
	if prunings[kind] == nil || kind == cluster.Pods && bytes.Contains(child(message, 1), []byte(corev1.MirrorPodAnnotationKey)) {
		return append(buffer[:0], message...)
	}
	if kind == cluster.ReplicaSets && bytes.HasPrefix(child(message, 2), noReplicas) {
		return idleSet.apply(buffer[:0], message)
	}
	return prunings[kind].apply(buffer[:0], message)
}

func (p pruning) apply(out, message []byte) []byte {
	for len(message) > 0 {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			return append(out, message...) // The decoder reports it.
		}
		if int(number) >= len(p) || p[number] == nil || wireType != protowire.BytesType {
			out = append(out, message[:length]...)
		} else {
			_, _, tagLength := protowire.ConsumeTag(message)
			value, _ := protowire.ConsumeBytes(message[tagLength:])
			out = p[number].prune(out, message[:tagLength], value)
		}
		message = message[length:]
	}
	return out
}

func (p pruning) prune(out, tag, value []byte) []byte {
	// The length is not known yet, so it gets four bytes, which a varint may be padded to.
	out = append(append(out, tag...), 0, 0, 0, 0)
	start := len(out)
	out = p.apply(out, value)
	size := len(out) - start
	copy(out[start-4:], []byte{byte(size) | 0x80, byte(size>>7) | 0x80, byte(size>>14) | 0x80, byte(size >> 21)}) //nolint:gosec // Each takes seven bits.
	return out
}

func (keep keepIf) prune(out, tag, value []byte) []byte {
	if !keep(value) {
		return out
	}
	return protowire.AppendBytes(append(out, tag...), value)
}

// child follows a path of fields. It returns nil if one is absent.
func child(message []byte, path ...protowire.Number) []byte {
	for len(path) > 0 {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil
		} else if number != path[0] || wireType != protowire.BytesType {
			message = message[length:]
			continue
		}
		_, _, tagLength := protowire.ConsumeTag(message)
		message, _ = protowire.ConsumeBytes(message[tagLength:])
		path = path[1:]
	}
	return message
}
