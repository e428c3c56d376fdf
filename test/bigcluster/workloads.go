package bigcluster

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
)

func workloadSpec(app, more string, t template) string {
	return fmt.Sprintf(`"spec":{%s"selector":{"matchLabels":{"app":%q}},"template":{"metadata":{"labels":{%s}},"spec":{%s}}}`, more, app, labelsOf(app), t)
}

func scaled(replicas int) (count, status string) {
	return fmt.Sprintf(`"replicas":%d,`, replicas), fmt.Sprintf(`,"status":{"observedGeneration":1,"replicas":%d,"readyReplicas":%[1]d}`, replicas)
}

func (g *generator) daemonSet() {
	t := g.template("agent", 50)
	g.pods(g.add("apps/v1", "DaemonSet", meta{namespace: "team-0", name: "agent"}, workloadSpec("agent", "", t)), "agent", t, g.random.Perm(g.nodes))
}

func (g *generator) workload(index int) {
	const plantEvery = 400
	pinned, dropped := index%plantEvery == 0, index%plantEvery == 1
	name := fmt.Sprint("app-", index)
	m := meta{namespace: fmt.Sprint("team-", g.random.IntN(g.nodes/5+1)), name: name, labels: labelsOf(name)}
	replicas := []int{1, 1, 2, 2, 3, 3, 3, 5, 10, 20}[g.random.IntN(10)]
	if pinned {
		replicas = 2
	}
	replicas = min(replicas, len(g.slots))
	nodes, t := g.slots[:replicas], g.template(name, 100+100*g.random.IntN(6))
	g.slots = g.slots[replicas:]
	g.add("v1", "Secret", m, fmt.Sprintf(`"data":{"token":%q}`, g.noise(1200)))
	settings := fmt.Sprintf(`"data":{"settings":%q}`, g.noise(200<<g.random.IntN(6)))
	g.add("v1", "ConfigMap", m.applying(settings), settings)
	switch {
	case replicas == 1 && index%3 == 0 && !dropped:
		t.more = `,"restartPolicy":"Never"`
		g.pods(g.add("batch/v1", "Job", m, workloadSpec(name, `"manualSelector":true,`, t)), name, t, nodes)
		return
	case replicas == 3 && index%3 == 0 && !dropped:
		g.statefulSet(m, t, nodes)
	default:
		g.deployment(m, g.placed(t, name), nodes, dropped)
	}
	service := `"spec":{"clusterIP":"None","selector":{"app":"` + name + `"},"ports":[{"port":80}]}`
	g.add("v1", "Service", m.applying(service), service)
	if index%2 == 0 && replicas > 1 {
		g.budget(m, nodes, pinned)
	}
}

func (g *generator) deployment(m meta, t template, nodes []int, dropped bool) {
	count, status := scaled(len(nodes))
	applied, spec := t, workloadSpec(m.name, count, t)
	if dropped {
		applied.more += `,"tolerations":[{"key":"dedicated"}]`
		g.planted.Dropped[m.name] = true
	}
	deployment := g.add("apps/v1", "Deployment", m.applying(workloadSpec(m.name, count, applied)), spec+status)
	set := func(suffix string) meta {
		return meta{namespace: m.namespace, name: m.name + suffix, labels: m.labels, owner: &deployment}
	}
	for revision := range g.random.IntN(4) {
		g.add("apps/v1", "ReplicaSet", set(fmt.Sprint("-old", revision)), workloadSpec(m.name, `"replicas":0,`, t))
	}
	g.pods(g.add("apps/v1", "ReplicaSet", set("-now"), spec+status), m.name, t, nodes)
	if g.random.IntN(10) == 0 {
		g.helmRecord(m, fmt.Sprintf(`{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":%q},%s}`, m.name, spec))
	}
}

func (g *generator) helmRecord(m meta, manifest string) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprintf(packer, `{"name":%q,"namespace":%q,"version":1,"manifest":%q,"chart":{"templates":[{"data":%q}]}}`, m.name, m.namespace, manifest, g.noise(25000))
	_ = packer.Close() // It writes to memory.
	m.name, m.labels = "sh.helm.release.v1."+m.name+".v1", fmt.Sprintf(`"owner":"helm","status":"deployed","name":%q,"version":"1"`, m.name)
	g.add("v1", "Secret", m, fmt.Sprintf(`"type":"helm.sh/release.v1","data":{"release":%q}`, base64.StdEncoding.AppendEncode(nil, base64.StdEncoding.AppendEncode(nil, packed.Bytes()))))
}

func (g *generator) statefulSet(m meta, t template, nodes []int) {
	const disk, size = `"accessModes":["ReadWriteOnce"],"storageClassName":"zonal"`, `{"storage":"10Gi"}`
	const claimed = disk + `,"resources":{"requests":` + size + `}`
	count, status := scaled(len(nodes))
	spec := workloadSpec(m.name, count+`"volumeClaimTemplates":[{"metadata":{"name":"disk"},"spec":{`+claimed+`}}],`, t)
	set := g.add("apps/v1", "StatefulSet", m.applying(spec), spec+status)
	for i, node := range nodes {
		member, volume, own := fmt.Sprintf("%s-%d", m.name, i), "pvc-"+g.noise(32), t
		g.add("v1", "PersistentVolumeClaim", meta{namespace: m.namespace, name: "disk-" + member, labels: m.labels}, fmt.Sprintf(`"spec":{%s,"volumeName":%q},"status":{"phase":"Bound"}`, claimed, volume))
		g.add("v1", "PersistentVolume", meta{name: volume}, fmt.Sprintf(`"spec":{%s,"capacity":%s,"csi":{"driver":"disk.example","volumeHandle":%q},"claimRef":{"namespace":%q,"name":"disk-%s"},`+
			`"nodeAffinity":{"required":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"In","values":[%q]}]}]}}},"status":{"phase":"Bound"}`,
			disk, size, volume, m.namespace, member, zoneOf(node)))
		own.volumes += `,{"name":"disk","persistentVolumeClaim":{"claimName":"disk-` + member + `"}}`
		g.pod(meta{namespace: m.namespace, name: member, labels: m.labels + `,"statefulset.kubernetes.io/pod-name":"` + member + `"`, owner: &set}, own, node)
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
