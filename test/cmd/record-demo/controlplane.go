package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
)

const kubeadmConfig = `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controlPlaneEndpoint: api.example.com:6443
networking: {podSubnet: 10.244.0.0/16}
`

// addControlPlane registers what the real kubeadm writes, with single sign-on typed into each API server's manifest.
func addControlPlane(ctx context.Context, cluster *lab.Lab) error {
	for i := 1; i <= 3; i++ {
		node := fmt.Sprintf("cp-%d", i)
		manifests, err := sandbox.Render(ctx, sandbox.Rendering{Release: release, Config: kubeadmConfig, Node: node, Address: fmt.Sprintf("192.0.2.1%d", i), Port: 6443})
		if err != nil {
			return err
		}
		manifests["kube-apiserver"] = strings.Replace(manifests["kube-apiserver"], "    - --proxy-client-cert", "    - --oidc-issuer-url=https://login.example.com\n    - --proxy-client-cert", 1)
		if err := cluster.AddMirrorPods(ctx, node, manifests); err != nil {
			return err
		}
	}
	return cluster.StoreKubeadmConfig(ctx, kubeadmConfig+"kubernetesVersion: v"+release+"\n")
}
