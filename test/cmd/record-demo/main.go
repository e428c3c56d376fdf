// Command record-demo builds the demo's cluster on a real control plane and records it. Run it from the root of
// the repository, as make demo does.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"log"
	"os"
	"strings"
	"time"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

const (
	release = "1.31.4"
	target  = "pkg/internal/demo/"
	kinds   = "nodes,namespaces,pods,deployments,replicasets,statefulsets,daemonsets,poddisruptionbudgets,services,serviceaccounts," +
		"persistentvolumes,persistentvolumeclaims,priorityclasses,flowschemas"
)

//go:embed workloads.yaml
var workloads string

func main() {
	if err := record(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func record(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	cluster, err := lab.Start(folder, lab.Options{Release: release})
	if err != nil {
		return err
	}
	defer cluster.Stop()
	if err := addNodes(ctx, cluster); err != nil {
		return err
	}
	if err := addControlPlane(ctx, cluster); err != nil {
		return err
	}
	if _, err := cluster.Kubectl(workloads, "apply", "--filename=-"); err != nil {
		return err
	}
	if err := cluster.Settle(ctx, 3*time.Second); err != nil {
		return err
	}
	dump, err := cluster.Kubectl("", "get", kinds, "--all-namespaces", "--output=json", "--show-managed-fields")
	if err != nil {
		return err
	}
	config, err := cluster.Kubectl("", "get", "configmap/kubeadm-config", "--namespace=kube-system", "--output=json")
	if err != nil {
		return err
	}
	return save(dump, config)
}

func save(dumps ...string) error {
	var compact, packed bytes.Buffer
	for _, dump := range dumps {
		if err := json.Compact(&compact, []byte(strings.TrimSpace(dump))); err != nil {
			return err
		}
	}
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // The level is valid.
	_, err := compact.WriteTo(writer)
	return errors.Join(err, writer.Close(),
		os.WriteFile(target+"cluster.json.gz", packed.Bytes(), 0o600),
		os.WriteFile(target+"version.txt", []byte("v"+release+"\n"), 0o600))
}
