package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
)

// Cordon cordons or uncordons a node, with the taint that the node controller would add or remove.
func (l *Lab) Cordon(ctx context.Context, name string, cordoned bool) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := l.Client.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeUnschedulable })
		if node.Spec.Unschedulable = cordoned; cordoned {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
		}
		_, err = l.Client.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{})
		return err
	})
}

// Outcome is what a real drain did.
type Outcome struct {
	Completed bool
	// Stranded lists, as "Kind namespace/name", the workloads with fewer running pods after a completed drain.
	Stranded []string
	Log      string
}

// stallAfter is longer than kubectl's pause of five seconds plus the ten that the server can ask for.
const stallAfter = 17 * time.Second

// Drain runs the real kubectl drain on the nodes, all at once. A drain during which nothing has changed for a
// few of its retries is stopped, and has not completed.
func (l *Lab) Drain(ctx context.Context, nodes ...string) (Outcome, error) {
	before, err := l.runningPods(ctx)
	if err != nil {
		return Outcome{}, err
	}
	for _, node := range nodes {
		if err := l.Cordon(ctx, node, true); err != nil {
			return Outcome{}, err
		}
	}
	draining, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_ = l.Settle(draining, stallAfter) // It also ends when the drains do.
		stop()
	}()
	outcome := l.runDrains(draining, nodes)
	if stop(); !outcome.Completed {
		return outcome, ctx.Err()
	}
	// The second look gives the scheduler and the controllers time to retry.
	for _, quiet := range []time.Duration{500 * time.Millisecond, 4 * time.Second} {
		if err := l.Settle(ctx, quiet); err != nil {
			return outcome, err
		}
		if outcome.Stranded, err = l.shortOf(ctx, before); err != nil || len(outcome.Stranded) == 0 {
			break
		}
	}
	return outcome, err
}

func (l *Lab) runDrains(ctx context.Context, nodes []string) Outcome {
	outcome := Outcome{Completed: true}
	var mutex sync.Mutex
	var drains sync.WaitGroup
	for _, node := range nodes {
		drains.Go(func() {
			command, err := l.KubectlCommand(ctx, "drain", node, "--ignore-daemonsets", "--delete-emptydir-data", "--force")
			var printed []byte
			if err == nil {
				printed, err = command.CombinedOutput()
			}
			mutex.Lock()
			defer mutex.Unlock()
			outcome.Completed = outcome.Completed && err == nil
			outcome.Log += fmt.Sprintf("%s%s: %v\n", printed, node, err)
		})
	}
	drains.Wait()
	return outcome
}

func (l *Lab) shortOf(ctx context.Context, before map[string]int) ([]string, error) {
	after, err := l.runningPods(ctx)
	var short []string
	for workload, count := range before {
		if after[workload] < count {
			short = append(short, workload)
		}
	}
	slices.Sort(short)
	return short, err
}

func (l *Lab) runningPods(ctx context.Context) (map[string]int, error) {
	pods, err := l.Client.CoreV1().Pods("").List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Running"})
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for i := range pods.Items {
		pod := &pods.Items[i]
		kind, name := "Pod", pod.Name
		if owner := metav1.GetControllerOf(pod); owner != nil {
			kind, name = owner.Kind, owner.Name
		}
		if deployment, managed := strings.CutSuffix(name, "-"+pod.Labels["pod-template-hash"]); managed && kind == "ReplicaSet" {
			kind, name = "Deployment", deployment
		}
		if pod.DeletionTimestamp == nil {
			counts[kind+" "+pod.Namespace+"/"+name]++
		}
	}
	return counts, nil
}
