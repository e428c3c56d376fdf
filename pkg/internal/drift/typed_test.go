package drift

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"
)

func encoded(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// loseOne takes a member or a last item out of decoded JSON, at some depth.
func loseOne(random *rand.Rand, value any) any {
	deeper := random.IntN(8) > 0
	switch parts := value.(type) {
	case map[string]any:
		if names := slices.Sorted(maps.Keys(parts)); len(names) > 0 {
			name := names[random.IntN(len(names))]
			if parts[name] = loseOne(random, parts[name]); !deeper || parts[name] == nil {
				delete(parts, name)
			}
			return parts
		}
	case []any:
		if last := len(parts) - 1; last >= 0 && deeper {
			parts[last] = loseOne(random, parts[last])
			return parts
		} else if last >= 0 {
			return parts[:last]
		}
	}
	return nil
}

func TestAStructHoldsWhatItsJSONHolds(t *testing.T) {
	outcomes := map[bool]int{}
	for _, empty := range []runtime.Object{
		&appsv1.StatefulSet{}, &corev1.Service{}, &corev1.ConfigMap{}, &corev1.PersistentVolume{}, &policyv1.PodDisruptionBudget{}, &admissionv1.MutatingWebhookConfiguration{},
	} {
		for seed := range int64(60) {
			whole, lesser := empty.DeepCopyObject(), empty.DeepCopyObject()
			randfill.NewWithSeed(seed).NilChance(0.3).NumElements(1, 2).Funcs(func(fields *metav1.FieldsV1, _ randfill.Continue) { fields.SetRawBytes([]byte(`{"f:a":{}}`)) }).Fill(whole)
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(whole)
			if err != nil {
				t.Fatal(err)
			}
			less := encoded(t, loseOne(rand.New(rand.NewPCG(uint64(seed), 1)), content)) //nolint:gosec // It must repeat.
			if err := json.Unmarshal(less, lesser); err != nil {
				t.Fatal(err)
			}
			all := encoded(t, whole)
			if !typedHolds(whole, all) {
				t.Errorf("%s, seed %d, does not hold itself", reflect.TypeOf(empty), seed)
			}
			for _, pair := range []struct {
				live    runtime.Object
				applied []byte
			}{{whole, less}, {lesser, all}} {
				want := holdsVerbatim(encoded(t, pair.live), pair.applied)
				if outcomes[want]++; typedHolds(pair.live, pair.applied) != want {
					t.Errorf("%s, seed %d: want %t", reflect.TypeOf(empty), seed, want)
				}
			}
		}
	}
	if outcomes[true] < 100 || outcomes[false] < 100 {
		t.Errorf("the cases are one-sided: %v", outcomes)
	}
}

var sampleService = &corev1.Service{
	ObjectMeta: metav1.ObjectMeta{Name: "a<b", Labels: map[string]string{"empty": ""}},
	Spec:       corev1.ServiceSpec{AllocateLoadBalancerNodePorts: new(false), Ports: []corev1.ServicePort{{Port: 80}, {Port: 443}}},
}

func TestWhatAStructShowsToBeThere(t *testing.T) {
	for applied, want := range map[string]bool{
		`{"kind": "Service", "status": {"a": 1}, "metadata": {"name": "a\u003cb", "uid": null}}`: true,
		`{"spec": {"ports": [ ], "allocateLoadBalancerNodePorts": false}, "metadata": { }}`:      true,
		`{"spec": {"ports": [{"port": 80}]}, "metadata": {"labels": {"empty": ""}}}`:             true,

		`{"spec": {"ports": [], "allocateLoadBalancerNodePorts": true}}`: false,
		`{"spec": {"ports": [{"port": 80}, {"port": 444}]}}`:             false,
		`{"spec": {"ports": [{}, {}, {}]}}`:                              false,
		`{"spec": {"ports": {}}}`:                                        false,
		`{"spec": {"publishNotReadyAddresses": false}}`:                  false,
		`{"spec": {"fieldOfALaterRelease": 1}}`:                          false,
		`{"spec": {}, "metadata": {"labels": {"other": ""}}}`:            false,
	} {
		if typedHolds(sampleService, []byte(applied)) != want {
			t.Errorf("%s: want %t", applied, want)
		}
	}
}

func FuzzAStructHoldsNoMoreThanItsJSON(f *testing.F) {
	f.Add([]byte(`{"spec": {"ports": [{"port": 80, "targetPort": 0}], "selector": null}, "metadata": {"labels": {"empty": ""}}}`))
	live, _ := json.Marshal(sampleService) // It has nothing that could fail.
	f.Fuzz(func(t *testing.T, applied []byte) {
		var content map[string]any
		// Encoding it again undoes other spellings of a string.
		if typedHolds(sampleService, applied) && json.Unmarshal(applied, &content) == nil && content != nil && !holdsVerbatim(live, encoded(t, content)) {
			t.Errorf("it does not hold %s", applied)
		}
	})
}
