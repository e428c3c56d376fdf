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
	g.add("storage.k8s.io/v1", "StorageClass", meta{name: "zonal"}, `"provisioner":"disk.example"`)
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

func zoneOf(node int) string { return fmt.Sprint("zone-", node%3) }

func nodeName(i int) string { return fmt.Sprintf("node-%05d", i) }

func (g *generator) node(i int) {
	const room = `{"cpu":"16","memory":"64Gi","pods":"110"}`
	images := make([]string, 40)
	for j := range images {
		images[j] = fmt.Sprintf(`{"names":["registry.example/app-%d@sha256:%s"],"sizeBytes":%d}`, j, g.noise(64), 1e8+g.random.IntN(1e8))
	}
	g.add("v1", "Node", meta{name: nodeName(i), labels: fmt.Sprintf(`"kubernetes.io/hostname":%q,"topology.kubernetes.io/zone":%q`, nodeName(i), zoneOf(i))},
		fmt.Sprintf(`"status":{"capacity":%s,"allocatable":%[1]s,"conditions":[{"type":"Ready","status":"True"}],"nodeInfo":{"kubeletVersion":"v1.34.3","osImage":"Ubuntu"},"images":[%s]}`,
			room, strings.Join(images, ",")))
}
