package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

func addNodes(ctx context.Context, cluster *lab.Lab) error {
	var nodes []*corev1.Node
	for i := 1; i <= 3; i++ {
		nodes = append(nodes, lab.ControlPlaneNode(fmt.Sprintf("cp-%d", i), release))
	}
	for i := 1; i <= 5; i++ {
		nodes = append(nodes, lab.Node(fmt.Sprintf("worker-%d", i), release))
	}
	nodes[len(nodes)-1].Status.Allocatable[corev1.ResourceMemory] = resource.MustParse("64Gi")
	return cluster.AddNodes(ctx, nodes...)
}
