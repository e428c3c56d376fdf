// Package randomcluster makes small, crowded clusters from a seed, and puts them on a real control plane.
package randomcluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

// Cluster is the nodes and manifests of one seed. Its names are its own, so that one lab can take many in turn.
type Cluster struct {
	Namespace string
	Nodes     []*corev1.Node

	random    *rand.Rand
	zones     int
	manifests []string
	// sickly is the share of pods that stop being ready once they run.
	sickly float64
}

func pick[T any](c *Cluster, choices ...T) T { return choices[c.random.IntN(len(choices))] }

func (c *Cluster) chance(share float64) bool { return c.random.Float64() < share }

func (c *Cluster) add(format string, args ...any) {
	c.manifests = append(c.manifests, fmt.Sprintf(format, args...))
}

func (c *Cluster) zone() string { return fmt.Sprint("zone-", c.random.IntN(c.zones)) }

// New draws a cluster.
func New(seed uint64, release string) *Cluster {
	c := &Cluster{Namespace: fmt.Sprint("seed-", seed), random: rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // It must repeat.
	c.zones, c.sickly = pick(c, 2, 3), pick(c, 0, 0, 0, 0.15)
	room := 0
	for i := range 3 + c.random.IntN(4) {
		node, cores := lab.Node(fmt.Sprintf("%s-node-%d", c.Namespace, i), release), pick(c, 2, 4, 4)
		node.Labels[corev1.LabelTopologyZone], node.Labels["disk"] = fmt.Sprint("zone-", i%c.zones), pick(c, "ssd", "ssd", "hdd")
		node.Status.Allocatable[corev1.ResourceCPU] = *resource.NewQuantity(int64(cores), resource.DecimalSI)
		if i > 1 && c.chance(0.2) {
			node.Spec.Taints = []corev1.Taint{{Key: "dedicated", Effect: corev1.TaintEffectNoSchedule}}
		}
		c.Nodes, room = append(c.Nodes, node), room+cores*1000
	}
	c.add("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", c.Namespace)
	c.add("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}")
	c.add("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: -10}")
	for i, left := 0, room*pick(c, 35, 50, 65, 75, 85)/100; left > 0 && i < 9; i++ {
		replicas, millicpu := pick(c, 1, 2, 2, 3, 3, 4), pick(c, 100, 250, 500, 500, 1000, 1500)
		c.workload(fmt.Sprint("app-", i), replicas, millicpu)
		left -= replicas * millicpu
	}
	return c
}

func (c *Cluster) workload(name string, replicas, millicpu int) {
	selector := "{matchLabels: {app: " + name + "}}"
	spec := append(c.constraints(name, selector), fmt.Sprintf("containers: [{name: app, image: app, resources: {requests: {cpu: %dm}}}]", millicpu))
	kind, more, annotations := "Deployment", "", "{}"
	if c.chance(0.04) {
		annotations = "{" + lab.UnreadyAnnotation + ": always}"
	}
	if c.chance(0.25) {
		kind, more = "StatefulSet", "serviceName: none, podManagementPolicy: "+pick(c, "OrderedReady", "Parallel")+", "
		if c.chance(0.7) {
			more += "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}], "
			c.volumes(name, replicas)
		}
	}
	c.add("{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: %s}, spec: {%sreplicas: %d, selector: %s, template: {metadata: {labels: {app: %[2]s}, annotations: %[7]s}, spec: {%s}}}}",
		kind, name, c.Namespace, more, replicas, selector, annotations, strings.Join(spec, ", "))
	if replicas > 1 && c.chance(0.5) || c.chance(0.05) {
		limit := pick(c, "maxUnavailable: 1", "maxUnavailable: 1", "maxUnavailable: 50%", "minAvailable: 1", "minAvailable: 50%", fmt.Sprint("minAvailable: ", replicas-1), "minAvailable: 2")
		c.add("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s, namespace: %s}, spec: {%s, selector: %s, unhealthyPodEvictionPolicy: %s}}",
			name, c.Namespace, limit, selector, pick(c, "IfHealthyBudget", "IfHealthyBudget", "AlwaysAllow"))
	}
}

func (c *Cluster) constraints(name, selector string) []string {
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	topology := pick(c, corev1.LabelHostname, corev1.LabelHostname, corev1.LabelTopologyZone)
	var spec []string
	switch roll := c.random.Float64(); {
	case roll < 0.2:
		spec = append(spec, fmt.Sprintf("affinity: {podAntiAffinity: {%s: [{topologyKey: %s, labelSelector: %s}]}}", required, topology, selector))
	case roll < 0.28 && name != "app-0":
		spec = append(spec, fmt.Sprintf("affinity: {podAffinity: {%s: [{topologyKey: %s, labelSelector: {matchLabels: {app: app-0}}}]}}", required, corev1.LabelTopologyZone))
	case roll < 0.38:
		spec = append(spec, fmt.Sprintf("affinity: {nodeAffinity: {%s: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: %s, values: [%s]}]}]}}}",
			required, corev1.LabelTopologyZone, pick(c, "In", "NotIn"), c.zone()))
	case roll < 0.58:
		spec = append(spec, fmt.Sprintf("topologySpreadConstraints: [{maxSkew: %d, topologyKey: %s, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: %s, labelSelector: %s}]",
			pick(c, 1, 1, 2), topology, pick(c, "Ignore", "Honor"), selector))
	}
	for _, optional := range []struct {
		share float64
		text  string
	}{{0.1, "nodeSelector: {disk: ssd}"}, {0.25, "tolerations: [{key: dedicated, operator: Exists}]"}, {0.25, "priorityClassName: " + pick(c, "high", "low")}} {
		if c.chance(optional.share) {
			spec = append(spec, optional.text)
		}
	}
	return spec
}

// volumes binds a claim for each member to a volume of one zone, or of one node.
func (c *Cluster) volumes(name string, replicas int) {
	local := c.chance(0.3)
	for i := range replicas {
		key, value, claim := corev1.LabelTopologyZone, c.zone(), fmt.Sprintf("data-%s-%d", name, i)
		if local {
			key, value = corev1.LabelHostname, pick(c, c.Nodes...).Name
		}
		c.add("{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s-%s}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example, volumeHandle: %[1]s-%[2]s}, "+
			"claimRef: {namespace: %[1]s, name: %[2]s}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}}}", c.Namespace, claim, key, value)
		c.add("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %[2]s, namespace: %[1]s}, spec: {volumeName: %[1]s-%[2]s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
			c.Namespace, claim)
	}
}

// Create puts the cluster on a lab, and waits until it is at rest.
func (c *Cluster) Create(ctx context.Context, on *lab.Lab) error {
	if err := on.AddNodes(ctx, c.Nodes...); err != nil {
		return err
	}
	if _, err := on.Kubectl("---\n"+strings.Join(c.manifests, "\n---\n"), "apply", "--server-side", "--validate=false", "--filename=-"); err != nil {
		return err
	}
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		claims, err := on.Client.CoreV1().PersistentVolumeClaims(c.Namespace).List(ctx, metav1.ListOptions{})
		return err == nil && !slices.ContainsFunc(claims.Items, func(claim corev1.PersistentVolumeClaim) bool { return claim.Status.Phase != corev1.ClaimBound }), err
	})
	// The scheduler waits a second or two before it tries a pod again.
	if err := errors.Join(err, on.Settle(ctx, 2500*time.Millisecond)); err != nil || c.sickly == 0 {
		return err
	}
	return errors.Join(c.sicken(ctx, on), on.Settle(ctx, time.Second))
}

func (c *Cluster) sicken(ctx context.Context, on *lab.Lab) error {
	client := on.Client.CoreV1().Pods(c.Namespace)
	pods, err := client.List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Running"})
	if err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if c.chance(c.sickly) {
			_, failure := client.Patch(ctx, pod.Name, types.StrategicMergePatchType, []byte(`{"status":{"conditions":[{"type":"Ready","status":"False"}]}}`), metav1.PatchOptions{}, "status")
			err = errors.Join(err, failure)
		}
	}
	return err
}

// AnyNode draws one of the nodes.
func (c *Cluster) AnyNode() string { return pick(c, c.Nodes...).Name }

// Delete leaves the lab without nodes or pods.
func (c *Cluster) Delete(ctx context.Context, on *lab.Lab) error {
	now, all, apps := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}, metav1.ListOptions{}, on.Client.AppsV1()
	return errors.Join(
		on.Client.PolicyV1().PodDisruptionBudgets(c.Namespace).DeleteCollection(ctx, now, all),
		apps.Deployments(c.Namespace).DeleteCollection(ctx, now, all), apps.StatefulSets(c.Namespace).DeleteCollection(ctx, now, all),
		apps.ReplicaSets(c.Namespace).DeleteCollection(ctx, now, all), on.Client.CoreV1().Pods(c.Namespace).DeleteCollection(ctx, now, all),
		on.Client.CoreV1().Nodes().DeleteCollection(ctx, now, all), on.Client.CoreV1().PersistentVolumeClaims(c.Namespace).DeleteCollection(ctx, now, all),
		on.Client.CoreV1().PersistentVolumes().DeleteCollection(ctx, now, all), on.Settle(ctx, 300*time.Millisecond),
	)
}
