package lab

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// UnreadyAnnotation on a pod makes the stand-in kubelet run it without it ever becoming ready.
const UnreadyAnnotation = "lab/unready"

// playKubelets starts every bound pod and confirms every deletion. A write that fails has lost a race with
// another, whose event brings the pod here again.
func playKubelets(ctx context.Context, client kubernetes.Interface) {
	for ctx.Err() == nil {
		events, err := client.CoreV1().Pods("").Watch(ctx, metav1.ListOptions{})
		if err != nil {
			time.Sleep(100 * time.Millisecond)
			continue
		}
		for event := range events.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok && pod.Spec.NodeName != "" {
				playKubelet(ctx, client, pod)
			}
		}
	}
}

func playKubelet(ctx context.Context, client kubernetes.Interface, pod *corev1.Pod) {
	pods := client.CoreV1().Pods(pod.Namespace)
	if pod.DeletionTimestamp != nil {
		if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace > 0 {
			_ = pods.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: &metav1.Preconditions{UID: &pod.UID}})
		}
		return
	}
	if pod.Status.StartTime != nil {
		return
	}
	now, ready := metav1.Now(), corev1.ConditionTrue
	if _, unready := pod.Annotations[UnreadyAnnotation]; unready {
		ready = corev1.ConditionFalse
	}
	pod.Status.Phase, pod.Status.StartTime = corev1.PodRunning, &now
	pod.Status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: now},
		{Type: corev1.PodReady, Status: ready, LastTransitionTime: now},
	}
	_, _ = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
}
