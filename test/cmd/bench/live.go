package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/bigcluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

func benchLive(ctx context.Context, folder string) error {
	fmt.Println("| Live | Download | All checks | Ratio | Requests |\n| --- | --- | --- | --- | --- |")
	for _, nodes := range []int{100, 1000} {
		own := filepath.Join(folder, fmt.Sprint(nodes))
		if err := os.Mkdir(own, 0o700); err != nil {
			return err
		}
		if err := benchCluster(ctx, own, nodes); err != nil {
			return err
		}
	}
	return nil
}

func benchCluster(ctx context.Context, folder string, nodes int) error {
	const rounds = 5
	cluster, err := lab.Start(folder, lab.Options{Bare: true, Etcd: "etcd-3.6"})
	if err != nil {
		return err
	}
	defer cluster.Stop()
	cluster.Shutdown() // One that starts on a full etcd is ready only once its caches are.
	planted, err := bigcluster.Load(cluster.EtcdURL, nodes)
	if err != nil {
		return err
	}
	server, err := cluster.AddServer(cluster.Release)
	if err != nil {
		return err
	}
	requests, err := countRequests(server, planted, folder) // It also warms the server up.
	if err != nil {
		return err
	}
	var downloads, checks []time.Duration
	var ratios []float64
	var peak int64
	for range rounds {
		floor, err := download(ctx, server)
		if err != nil {
			return err
		}
		all, err := measureAll(planted, server.Kubeconfig)
		if err != nil {
			return err
		}
		downloads, checks, ratios, peak = append(downloads, floor), append(checks, all.time), append(ratios, all.time.Seconds()/floor.Seconds()), max(peak, all.peak)
	}
	fmt.Printf("| %d nodes | %.1f s | %s | %.1f | %d |\n", nodes, median(downloads).Seconds(), sample{time: median(checks), peak: peak}, median(ratios), requests)
	return nil
}

func countRequests(server *lab.Server, planted bigcluster.Planted, folder string) (int64, error) {
	target, err := url.Parse(server.Config.Host)
	if err != nil {
		return 0, err
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	if forward.Transport, err = rest.TransportFor(server.Config); err != nil {
		return 0, err
	}
	var requests atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		forward.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	kubeconfig := filepath.Join(folder, "counted")
	if err := lab.WriteKubeconfig(kubeconfig, proxy.URL, ""); err != nil {
		return 0, err
	}
	_, err = measureAll(planted, kubeconfig)
	return requests.Load(), err
}

var neededWhole = strings.Fields("pods nodes replicasets deployments statefulsets daemonsets jobs poddisruptionbudgets persistentvolumes persistentvolumeclaims services")

// download is the least that any check of a whole cluster must do: fetch it once and throw it away. What a drain
// needs comes whole and the rest as metadata, in protobuf, unpaged, uncompressed, four lists at a time.
func download(ctx context.Context, server *lab.Server) (time.Duration, error) {
	lists, err := server.Client.Discovery().ServerPreferredResources()
	if err != nil {
		return 0, err
	}
	config := rest.CopyConfig(server.Config)
	config.DisableCompression, config.NextProtos = true, []string{"http/1.1"}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	var group errgroup.Group
	group.SetLimit(4)
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if slices.Contains(resource.Verbs, "watch") && resource.Name != "events" {
				address := strings.Replace(config.Host+"/apis/"+list.GroupVersion+"/"+resource.Name, "/apis/v1/", "/api/v1/", 1)
				group.Go(func() error { return discard(ctx, client, address, slices.Contains(neededWhole, resource.Name)) })
			}
		}
	}
	err = group.Wait()
	return time.Since(start), err
}

func discard(ctx context.Context, client *http.Client, address string, whole bool) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	accept := "application/vnd.kubernetes.protobuf"
	if !whole {
		accept += ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	}
	request.Header.Set("Accept", accept)
	reply, err := client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if _, err = io.Copy(io.Discard, reply.Body); reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", address, reply.Status)
	}
	return err
}
