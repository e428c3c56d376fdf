package source

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// randomObject fills every field, and often with the values that decide what is pruned.
func randomObject(kind cluster.Kind, seed int64) runtime.Object {
	object := newObject(kind)
	randfill.NewWithSeed(seed).NilChance(0.2).NumElements(1, 2).Funcs(
		func(fields *metav1.FieldsV1, _ randfill.Continue) { fields.SetRawBytes([]byte(`{"f:spec":{}}`)) },
		func(condition *corev1.PodCondition, c randfill.Continue) {
			condition.Type, condition.Status = []corev1.PodConditionType{corev1.PodReady, corev1.ContainersReady}[c.Intn(2)], corev1.ConditionTrue
		},
		func(volume *corev1.Volume, c randfill.Continue) {
			volume.VolumeSource = []corev1.VolumeSource{{EmptyDir: &corev1.EmptyDirVolumeSource{}}, {Secret: &corev1.SecretVolumeSource{}}}[c.Intn(2)]
			volume.Name = "data"
		},
		func(mount *corev1.VolumeMount, _ randfill.Continue) { mount.Name = "data" },
	).Fill(object)
	if set, is := object.(*appsv1.ReplicaSet); is {
		set.Spec.Replicas = new(int32(seed % 2))
	}
	if pod, is := object.(*corev1.Pod); is && seed%5 == 0 {
		pod.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "1"}
	}
	return object
}

func snapshotOf(t *testing.T, kind cluster.Kind, items ...item) *cluster.Snapshot {
	builder := cluster.NewBuilder()
	for _, encoded := range items {
		decoded := newObject(kind)
		if err := encoded.decode(decoded); err != nil {
			t.Fatal(err)
		}
		builder.Add(decoded)
	}
	return builder.Finish()
}

func encode(t *testing.T, object runtime.Object, protobuf bool) item {
	data, err := json.MarshalIndent(object, "", " ")
	if protobuf {
		data, err = object.(interface{ Marshal() ([]byte, error) }).Marshal()
	}
	if err != nil {
		t.Fatal(err)
	}
	return item{data, protobuf}
}

func prune(kind cluster.Kind, whole item) item {
	if whole.protobuf {
		return item{pruned(kind, whole.data, nil), true}
	}
	return item{prunedJSON(kind, whole.data, nil), false}
}

func TestPruningChangesNoSnapshot(t *testing.T) {
	for kind := range jsonPrunings {
		for seed := range int64(20) {
			for _, protobuf := range []bool{true, false} {
				whole := encode(t, randomObject(kind, seed), protobuf)
				if !reflect.DeepEqual(snapshotOf(t, kind, whole), snapshotOf(t, kind, prune(kind, whole))) {
					t.Errorf("%s, seed %d, protobuf %t", kind, seed, protobuf)
				}
			}
		}
	}
}

func TestPodsThatShareASpecAreReadAsIfAlone(t *testing.T) {
	for seed := range int64(20) {
		for _, protobuf := range []bool{true, false} {
			first := randomObject(cluster.Pods, seed).(*corev1.Pod)
			second := randomObject(cluster.Pods, seed+101).(*corev1.Pod)
			second.Spec, second.Spec.NodeName = *first.Spec.DeepCopy(), "another"
			pods, builder := []item{encode(t, first, protobuf), encode(t, second, protobuf)}, cluster.NewBuilder()
			reader := newPodReader(builder)
			for _, pod := range pods {
				if err := reader.add(prune(cluster.Pods, pod), func(*corev1.Pod) error { return nil }); err != nil {
					t.Fatal(err)
				}
			}
			if !reflect.DeepEqual(builder.Finish(), snapshotOf(t, cluster.Pods, pods...)) {
				t.Errorf("seed %d, protobuf %t", seed, protobuf)
			}
		}
	}
}

func TestPruningKeepsWhoOwnsTheLastApply(t *testing.T) {
	for owned, kept := range map[string]bool{corev1.LastAppliedConfigAnnotation: true, "example.com/other": false} {
		set, fields := &appsv1.ReplicaSet{}, &metav1.FieldsV1{}
		fields.SetRawBytes([]byte(`{"f:metadata":{"f:annotations":{"f:` + owned + `":{}}}}`))
		set.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "deployer", FieldsV1: fields}}
		for _, protobuf := range []bool{true, false} {
			if left := prune(cluster.ReplicaSets, encode(t, set, protobuf)).data; bytes.Contains(left, []byte(owned)) != kept || !bytes.Contains(left, []byte("deployer")) {
				t.Errorf("%s, protobuf %t: left %q", owned, protobuf, left)
			}
		}
	}
}

func TestAPodWithAKnownSpecStillNeedsANodeNameThatIsText(t *testing.T) {
	reader := newPodReader(cluster.NewBuilder())
	for _, node := range []string{`"a"`, `7`} {
		err := reader.add(item{data: []byte(`{"metadata": {"name": "a"}, "spec": {"nodeName": ` + node + `}}`)}, func(*corev1.Pod) error { return nil })
		if (err != nil) != (node == `7`) {
			t.Errorf("%s: %v", node, err)
		}
	}
}
