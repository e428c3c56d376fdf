// Package bigcluster makes a large, consistent cluster from a seed: 30 pods on each node, about two thirds of the
// CPU requested, and a few planted problems.
package bigcluster

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

const podsPerNode = 30

// Planted is what a check must find, and all that it may.
type Planted struct {
	// Blocked holds the nodes that a budget pins, and Dropped the Deployments that have lost a field.
	Blocked, Dropped map[string]bool
}

// Matches reports whether a report has exactly the planted problems.
func (p Planted) Matches(result report.Report) bool {
	blocked, dropped := map[string]bool{}, map[string]bool{}
	for _, node := range result.Nodes {
		if node.Verdict == report.VerdictBlocked {
			blocked[node.Name] = true
		}
	}
	for _, finding := range result.Findings {
		if finding.Rule == "field-dropped" {
			dropped[finding.Object.Name] = true
		}
	}
	return maps.Equal(blocked, p.Blocked) && maps.Equal(dropped, p.Dropped)
}

type generator struct {
	random  *rand.Rand
	nodes   int
	emit    func(Object)
	planted Planted
	// slots lists a node for each pod to come. Neighbours are different nodes.
	slots []int
}

// Generate hands over every object.
func Generate(nodes int, emit func(Object)) Planted {
	g := &generator{random: rand.New(rand.NewPCG(1, 1)), nodes: nodes, emit: emit, planted: Planted{map[string]bool{}, map[string]bool{}}} //nolint:gosec // It must repeat.
	for range podsPerNode - 1 {
		g.slots = append(g.slots, g.random.Perm(nodes)...)
	}
	for i := range nodes {
		g.node(i)
	}
	for i := range nodes/5 + 1 {
		g.add("v1", "Namespace", meta{name: fmt.Sprint("team-", i)}, `"status":{"phase":"Active"}`)
		g.add("v1", "ServiceAccount", meta{namespace: fmt.Sprint("team-", i), name: "default"}, `"secrets":[]`)
	}
	g.daemonSet()
	for i := 0; len(g.slots) > 0; i++ {
		g.workload(i)
	}
	return g.planted
}

func (g *generator) noise(length int) string {
	var text strings.Builder
	for text.Len() < length {
		fmt.Fprintf(&text, "%016x", g.random.Uint64())
	}
	return text.String()[:length]
}

func nodeName(i int) string { return fmt.Sprintf("node-%05d", i) }

func (g *generator) node(i int) {
	const room = `{"cpu":"16","memory":"64Gi","pods":"110"}`
	images := make([]string, 40)
	for j := range images {
		images[j] = fmt.Sprintf(`{"names":["registry.example/app-%d@sha256:%s"],"sizeBytes":%d}`, j, g.noise(64), 1e8+g.random.IntN(1e8))
	}
	g.add("v1", "Node", meta{name: nodeName(i), labels: fmt.Sprintf(`"kubernetes.io/hostname":%q,"topology.kubernetes.io/zone":"zone-%d"`, nodeName(i), i%3)},
		fmt.Sprintf(`"status":{"capacity":%s,"allocatable":%[1]s,"conditions":[{"type":"Ready","status":"True"}],"nodeInfo":{"kubeletVersion":"v1.34.3","osImage":"Ubuntu"},"images":[%s]}`,
			room, strings.Join(images, ",")))
}

// podSpec returns the members of one, without braces.
func (g *generator) podSpec(name string, millicpu int) string {
	const probe = `{"httpGet":{"path":"/healthz","port":8080,"scheme":"HTTP"},"periodSeconds":10,"timeoutSeconds":1,"successThreshold":1,"failureThreshold":3}`
	env := make([]string, 5+g.random.IntN(20))
	for i := range env {
		env[i] = fmt.Sprintf(`{"name":"SETTING_%d","value":%q}`, i, g.noise(24))
	}
	volume := `"configMap":{"name":"` + name + `"}`
	if g.random.IntN(6) == 0 {
		volume = `"emptyDir":{}`
	}
	spec := fmt.Sprintf(`"volumes":[{"name":"data",%s}],"containers":[{"name":"app","image":"registry.example/%s:1","env":[%s],"volumeMounts":[{"name":"data","mountPath":"/data"}],`+
		`"resources":{"requests":{"cpu":"%dm","memory":"%dMi"}},"livenessProbe":%s,"readinessProbe":%[6]s}]`, volume, name, strings.Join(env, ","), millicpu, 3*millicpu, probe)
	switch selector := `"labelSelector":{"matchLabels":{"app":"` + name + `"}}`; g.random.IntN(5) {
	case 0:
		spec += `,"affinity":{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"topologyKey":"kubernetes.io/hostname",` + selector + `}]}}`
	case 1:
		spec += `,"topologySpreadConstraints":[{"maxSkew":2,"topologyKey":"topology.kubernetes.io/zone","whenUnsatisfiable":"DoNotSchedule",` + selector + `}]`
	}
	return spec
}

func (g *generator) pods(owner Object, app, spec string, nodes []int) {
	for i, node := range nodes {
		g.add("v1", "Pod", meta{namespace: owner.Namespace, name: fmt.Sprintf("%s-%d", owner.Name, i), labels: `"app":"` + app + `"`, owner: &owner},
			fmt.Sprintf(`"spec":{"nodeName":%q,%s},"status":{"phase":"Running","conditions":[{"type":"PodScheduled","status":"True"},{"type":"Ready","status":"True"}],`+
				`"containerStatuses":[{"name":"app","ready":true,"image":"app","imageID":"sha256:%s","containerID":"containerd://%s"}]}`, nodeName(node), spec, g.noise(64), g.noise(64)))
	}
}

func workloadSpec(app, more, podSpec string) string {
	return fmt.Sprintf(`"spec":{%s"selector":{"matchLabels":{"app":%q}},"template":{"metadata":{"labels":{"app":%[2]q}},"spec":{%s}}}`, more, app, podSpec)
}

func (g *generator) daemonSet() {
	spec := `"containers":[{"name":"app","image":"registry.example/agent:1"}]`
	g.pods(g.add("apps/v1", "DaemonSet", meta{namespace: "team-0", name: "agent"}, workloadSpec("agent", "", spec)), "agent", spec, g.random.Perm(g.nodes))
}

func (g *generator) workload(index int) {
	const plantEvery = 400
	m := meta{namespace: fmt.Sprint("team-", g.random.IntN(g.nodes/5+1)), name: fmt.Sprint("app-", index), labels: fmt.Sprintf(`"app":"app-%d"`, index)}
	replicas := []int{1, 1, 2, 2, 3, 3, 3, 5, 10, 40}[g.random.IntN(10)]
	if index%plantEvery == 0 {
		replicas = 2
	}
	replicas = min(replicas, len(g.slots))
	nodes, spec := g.slots[:replicas], g.podSpec(m.name, 100+100*g.random.IntN(6))
	g.slots = g.slots[replicas:]
	g.add("v1", "Secret", m, fmt.Sprintf(`"data":{"token":%q}`, g.noise(1200)))
	settings := fmt.Sprintf(`"data":{"settings":%q}`, g.noise(200<<g.random.IntN(5)))
	g.add("v1", "ConfigMap", m.applying(settings), settings)
	if replicas == 1 && index%3 == 0 {
		spec += `,"restartPolicy":"Never"`
		g.pods(g.add("batch/v1", "Job", m, workloadSpec(m.name, `"manualSelector":true,`, spec)), m.name, spec, nodes)
		return
	}
	count, status := fmt.Sprintf(`"replicas":%d,`, replicas), fmt.Sprintf(`,"status":{"observedGeneration":1,"replicas":%d,"readyReplicas":%[1]d}`, replicas)
	applied := spec
	if index%plantEvery == 1 {
		applied, g.planted.Dropped[m.name] = spec+`,"tolerations":[{"key":"dedicated"}]`, true
	}
	deployment := g.add("apps/v1", "Deployment", m.applying(workloadSpec(m.name, count, applied)), workloadSpec(m.name, count, spec)+status)
	for revision := range g.random.IntN(4) {
		g.add("apps/v1", "ReplicaSet", meta{namespace: m.namespace, name: fmt.Sprint(m.name, "-old", revision), owner: &deployment}, workloadSpec(m.name, `"replicas":0,`, spec))
	}
	g.pods(g.add("apps/v1", "ReplicaSet", meta{namespace: m.namespace, name: m.name + "-now", owner: &deployment}, workloadSpec(m.name, count, spec)+status), m.name, spec, nodes)
	service := `"spec":{"clusterIP":"None","selector":{"app":"` + m.name + `"},"ports":[{"port":80}]}`
	g.add("v1", "Service", m.applying(service), service)
	if index%2 == 0 && replicas > 1 {
		g.budget(m, nodes, index%plantEvery == 0)
	}
}

func (g *generator) budget(m meta, nodes []int, pins bool) {
	allowed := 1
	for _, node := range nodes {
		if pins {
			allowed, g.planted.Blocked[nodeName(node)] = 0, true
		}
	}
	spec := fmt.Sprintf(`"spec":{"maxUnavailable":%d,"selector":{"matchLabels":{"app":%q}}}`, allowed, m.name)
	g.add("policy/v1", "PodDisruptionBudget", m.applying(spec), spec+
		fmt.Sprintf(`,"status":{"observedGeneration":1,"expectedPods":%d,"currentHealthy":%[1]d,"desiredHealthy":%d,"disruptionsAllowed":%d}`, len(nodes), len(nodes)-allowed, allowed))
}
