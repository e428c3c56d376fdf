package bigcluster

import (
	"fmt"
	"strings"
)

const when = `"2026-01-01T00:00:00Z"`

// template is a pod's spec, in parts, since admission adds to its lists.
type template struct {
	// containers lack the ends of their volumeMounts.
	containers []string
	volumes    string
	// more holds any other members, each after a comma.
	more string
}

// members returns those of the spec, without braces.
func (t template) members(moreMounts, moreVolumes string) string {
	end := moreMounts + "]}"
	return `"volumes":[` + t.volumes + moreVolumes + `],"containers":[` + strings.Join(t.containers, end+",") + end + "]" + t.more
}

func (t template) String() string { return t.members("", "") }

func (g *generator) container(app, name string, millicpu, variables int) string {
	const probe = `{"httpGet":{"path":"/healthz","port":8080,"scheme":"HTTP"},"periodSeconds":10,"timeoutSeconds":1,"successThreshold":1,"failureThreshold":3}`
	env := make([]string, variables)
	for i := range env {
		env[i] = fmt.Sprintf(`{"name":"SETTING_%d","value":%q}`, i, g.noise(24))
	}
	return fmt.Sprintf(`{"name":%q,"image":"registry.example/%s/%[1]s:1","env":[%[3]s],"ports":[{"name":%[1]q,"containerPort":8080,"protocol":"TCP"}],`+
		`"resources":{"requests":{"cpu":"%[4]dm","memory":"%[5]dMi"},"limits":{"memory":"%[6]dMi"}},"livenessProbe":%[7]s,"readinessProbe":%[7]s,`+
		`"imagePullPolicy":"IfNotPresent","terminationMessagePath":"/dev/termination-log","terminationMessagePolicy":"File","volumeMounts":[{"name":"data","mountPath":"/data"}`,
		name, app, strings.Join(env, ","), millicpu, 3*millicpu, 4*millicpu, probe)
}

func (g *generator) template(app string, millicpu int) template {
	t := template{containers: []string{g.container(app, "app", millicpu, 5+g.random.IntN(16))}, volumes: `{"name":"data","configMap":{"name":"` + app + `"}}`}
	if g.random.IntN(3) == 0 {
		t.containers = append(t.containers, g.container(app, "proxy", 20, 6))
	}
	if g.random.IntN(6) == 0 {
		t.volumes = `{"name":"data","emptyDir":{}}`
	}
	return t
}

// placed gives two templates in five a constraint on where their pods go.
func (g *generator) placed(t template, app string) template {
	switch selector := `"labelSelector":{"matchLabels":{"app":"` + app + `"}}`; g.random.IntN(5) {
	case 0:
		t.more += `,"affinity":{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"topologyKey":"kubernetes.io/hostname",` + selector + `}]}}`
	case 1:
		t.more += `,"topologySpreadConstraints":[{"maxSkew":2,"topologyKey":"topology.kubernetes.io/zone","whenUnsatisfiable":"DoNotSchedule",` + selector + `}]`
	}
	return t
}

func labelsOf(app string) string {
	return fmt.Sprintf(`"app":%q,"app.kubernetes.io/instance":%[1]q,"app.kubernetes.io/version":"1.0.0","tier":"backend"`, app)
}

// pod adds one as admission and the kubelet leave it.
func (g *generator) pod(m meta, t template, node int) {
	const tolerations = `"tolerations":[{"key":"node.kubernetes.io/not-ready","operator":"Exists","effect":"NoExecute","tolerationSeconds":300},` +
		`{"key":"node.kubernetes.io/unreachable","operator":"Exists","effect":"NoExecute","tolerationSeconds":300}]`
	token := `,{"name":"kube-api-access-` + g.noise(5) + `",`
	mount := token + `"readOnly":true,"mountPath":"/var/run/secrets/kubernetes.io/serviceaccount"}`
	volume := token + `"projected":{"sources":[{"serviceAccountToken":{"expirationSeconds":3607,"path":"token"}},{"configMap":{"name":"kube-root-ca.crt","items":[{"key":"ca.crt","path":"ca.crt"}]}}]}}`
	var conditions, statuses []string
	for _, condition := range []string{"PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"} {
		conditions = append(conditions, fmt.Sprintf(`{"type":%q,"status":"True","lastTransitionTime":%s}`, condition, when))
	}
	for _, name := range []string{"app", "proxy"}[:len(t.containers)] {
		statuses = append(statuses, fmt.Sprintf(`{"name":%q,"ready":true,"started":true,"restartCount":0,"state":{"running":{"startedAt":%s}},"image":"registry.example/app:1",`+
			`"imageID":"registry.example/app@sha256:%s","containerID":"containerd://%s","volumeMounts":[{"name":"data","mountPath":"/data"}%s]}`, name, when, g.noise(64), g.noise(64), mount))
	}
	g.add("v1", "Pod", m, fmt.Sprintf(`"spec":{"nodeName":%q,"serviceAccountName":"default","priority":0,%s,%s},`+
		`"status":{"phase":"Running","qosClass":"Burstable","startTime":%s,"hostIP":"192.0.2.1","podIP":"198.51.100.1","conditions":[%s],"containerStatuses":[%s]}`,
		nodeName(node), tolerations, t.members(mount, volume), when, strings.Join(conditions, ","), strings.Join(statuses, ",")))
}

func (g *generator) pods(owner Object, app string, t template, nodes []int) {
	for i, node := range nodes {
		g.pod(meta{namespace: owner.Namespace, name: fmt.Sprintf("%s-%d", owner.Name, i), labels: labelsOf(app), owner: &owner}, t, node)
	}
}
