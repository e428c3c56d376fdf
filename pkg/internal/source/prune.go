package source

import (
	"bytes"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// pruning names the fields of a protobuf message to leave out (nil) or to prune in turn, by their numbers in
// k8s.io/api's generated.proto. They are the bulk of a large cluster, and the snapshot would drop them anyway.
type pruning map[protowire.Number]pruning

var (
	ownedFields = pruning{17: {7: nil}}                                                     // metadata.managedFields.fieldsV1
	container   = pruning{3: nil, 4: nil, 7: nil, 19: nil, 10: probe, 11: probe, 22: probe} // command, args, env, envFrom
	// A probe is kept whole if it names a host, which Pod Security looks at, and is otherwise left out.
	probe = pruning{}
	// Of a secret, downwardAPI, configMap or projected volume, only its type is needed, to drop it.
	volume   = pruning{2: {6: contents, 16: contents, 19: contents, 26: contents}}
	contents = pruning{1: nil, 2: nil, 3: nil, 4: nil}
	podSpec  = pruning{1: volume, 2: container, 20: container}
	template = pruning{2: podSpec}

	prunings = map[cluster.Kind]pruning{
		// Of a container's status: state, lastState, image, imageID, containerID, resources, volumeMounts.
		cluster.Pods:        {1: ownedFields, 2: podSpec, 3: {8: {2: nil, 3: nil, 6: nil, 7: nil, 8: nil, 11: nil, 12: nil}}},
		cluster.ReplicaSets: {1: ownedFields, 2: {3: template}},
		cluster.Nodes:       {3: {8: nil}}, // status.images
	}
)

// pruned reuses the buffer. Mirror pods are kept whole.
func pruned(kind cluster.Kind, message, buffer []byte) []byte {
	if prunings[kind] == nil || kind == cluster.Pods && bytes.Contains(message, []byte(corev1.MirrorPodAnnotationKey)) {
		return append(buffer[:0], message...)
	}
	return prunings[kind].apply(buffer[:0], message)
}

func (p pruning) apply(out, message []byte) []byte {
	for len(message) > 0 {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			return append(out, message...) // The decoder reports it.
		}
		switch inner, listed := p[number]; {
		case !listed || wireType != protowire.BytesType:
			out = append(out, message[:length]...)
		case len(inner) == 0 && inner != nil:
			if probeNamesHost(message[:length]) {
				out = append(out, message[:length]...)
			}
		case inner != nil:
			_, _, tagLength := protowire.ConsumeTag(message)
			value, _ := protowire.ConsumeBytes(message[tagLength:])
			// The length is not known yet, so it gets four bytes, which a varint may be padded to.
			out = append(append(out, message[:tagLength]...), 0, 0, 0, 0)
			start := len(out)
			out = inner.apply(out, value)
			size := len(out) - start
			copy(out[start-4:], []byte{byte(size) | 0x80, byte(size>>7) | 0x80, byte(size>>14) | 0x80, byte(size >> 21)}) //nolint:gosec // Each takes seven bits.
		}
		message = message[length:]
	}
	return out
}

// probeNamesHost takes the field with its tag. The host is that of handler.httpGet or of handler.tcpSocket.
func probeNamesHost(field []byte) bool {
	number, _, _ := protowire.ConsumeTag(field)
	handler := child(child(field, number), 1)
	return len(child(child(handler, 2), 3))+len(child(child(handler, 3), 2)) > 0
}

func child(message []byte, wanted protowire.Number) []byte {
	for len(message) > 0 {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			break
		} else if _, _, tagLength := protowire.ConsumeTag(message); number == wanted && wireType == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[tagLength:])
			return value
		}
		message = message[length:]
	}
	return nil
}
