package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

var watched = []schema.GroupVersionResource{
	{Group: "apps", Version: "v1", Resource: "deployments"},
	{Group: "apps", Version: "v1", Resource: "replicasets"},
	{Group: "apps", Version: "v1", Resource: "statefulsets"},
	{Group: "apps", Version: "v1", Resource: "daemonsets"},
	{Group: "policy", Version: "v1", Resource: "poddisruptionbudgets"},
}

// Settle waits until every controller has seen its objects, every pod has started or been found unschedulable,
// and nothing has changed for the given time.
func (l *Lab) Settle(ctx context.Context, quiet time.Duration) error {
	const patience = 3 * time.Minute
	previous, since, deadline := "", time.Now(), time.Now().Add(patience)
	for {
		state, busy, err := l.observe(ctx)
		switch {
		case err != nil:
			return err
		case time.Now().After(deadline):
			return fmt.Errorf("the cluster did not settle in %s: waiting for %q", patience, busy)
		case busy != "" || state != previous:
			previous, since = state, time.Now()
		case time.Since(since) >= quiet:
			return nil
		}
		time.Sleep(min(quiet/3, 200*time.Millisecond))
	}
}

// observe returns a fingerprint of the workloads, and the name of one that is still on its way.
func (l *Lab) observe(ctx context.Context) (state, busy string, err error) {
	client, err := dynamic.NewForConfig(l.Config)
	if err != nil {
		return "", "", err
	}
	var versions strings.Builder
	for _, resource := range watched {
		if resource.Group == "policy" && strings.HasPrefix(l.Release, "1.20.") {
			resource.Version = "v1beta1"
		}
		list, err := client.Resource(resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			return "", "", err
		}
		for _, object := range list.Items {
			versions.WriteString(object.GetResourceVersion() + " ")
			observed, _, _ := unstructured.NestedInt64(object.Object, "status", "observedGeneration")
			conditions, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
			// A budget that cannot be worked out gets a condition, and never an observed generation.
			if observed < object.GetGeneration() && (resource.Group != "policy" || len(conditions) == 0) {
				busy = object.GetKind() + " " + object.GetName()
			}
		}
	}
	pods, err := l.Client.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", "", err
	}
	for i := range pods.Items {
		if versions.WriteString(pods.Items[i].ResourceVersion + " "); onItsWay(&pods.Items[i]) {
			busy = "Pod " + pods.Items[i].Name
		}
	}
	return versions.String(), busy, nil
}

func onItsWay(pod *corev1.Pod) bool {
	if pod.DeletionTimestamp != nil {
		return len(pod.Finalizers) == 0
	}
	refused := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse
	})
	return pod.Status.StartTime == nil && (pod.Spec.NodeName != "" || pod.Status.NominatedNodeName != "" || !refused)
}
