//go:build long

package kubeadm

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
)

var (
	record = flag.Bool("record", false, "keep some of each release's renderings for the quick test")
	seed   = flag.Uint64("seed", 1, "the seed of the random configurations")
)

func TestRenderingsAreTheRealKubeadms(t *testing.T) {
	const perRelease, kept = 24, 6
	var recordings []recording
	for _, known := range release.Recorded() {
		t.Run(known.String(), func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(*seed, uint64(known.Minor())))} //nolint:gosec // It must repeat.
			for i := range perRelease {
				trial := recording{Rendering: d.rendering(must(release.For(known)))}
				var err error
				if trial.Manifests, err = sandbox.Render(t.Context(), trial.Rendering); err != nil {
					t.Fatalf("%v\n%s", err, trial.Config)
				}
				if trial.compare(t); i < kept {
					recordings = append(recordings, trial)
				}
			}
		})
	}
	if *record && !t.Failed() {
		var packed bytes.Buffer
		writer := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
		if err := errors.Join(json.NewEncoder(writer).Encode(recordings), writer.Close(), os.WriteFile(recordingsFile, packed.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// some returns about a third of the choices, shuffled.
func some[T any](d dice, choices ...T) []T {
	chosen := slices.DeleteFunc(slices.Clone(choices), func(T) bool { return d.IntN(3) > 0 })
	d.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	return chosen
}

var argChoices = map[string][]Arg{
	"apiServer": {
		{"audit-log-path", "/var/log/audit.log"}, {"audit-log", "prefix of another"}, {"oidc-groups-prefix", "oidc:"}, {"profiling", "false"},
		{"enable-admission-plugins", "AlwaysPullImages"}, {"authorization-mode", "RBAC,Unheard,Webhook"}, {"authorization-config", "/etc/authz.yaml"},
		{"service-account-issuer", "https://z.example"}, {"service-account-issuer", "https://a.example"}, {"secure-port", "7443"},
		{"bind-address", "0.0.0.0"}, {"advertise-address", "192.0.2.200"}, {"feature-gates", "A=true"}, {"etcd-servers", "https://etcd.example:2379"}, {"v", ""},
	},
	"controllerManager": {
		{"bind-address", "0.0.0.0"}, {"bind-address", "192.0.2.9"}, {"secure-port", "11257"}, {"flex-volume-plugin-dir", "/opt/flex"},
		{"cluster-name", "other"}, {"node-cidr-mask-size", "25"}, {"allocate-node-cidrs", "false"}, {"cluster-signing-duration", "1h"},
	},
	"scheduler": {{"bind-address", "::"}, {"secure-port", "11259"}, {"config", "/etc/scheduler.yaml"}, {"leader-elect", "false"}},
	"etcd": {
		{"listen-metrics-urls", "http://0.0.0.0:2381"}, {"listen-metrics-urls", "https://192.0.2.9:9379,http://127.0.0.1:2381"}, {"listen-metrics-urls", "http://[::]"},
		{"advertise-client-urls", "https://etcd.example:2379"}, {"quota-backend-bytes", "8589934592"}, {"name", "member"}, {"data-dir", "/mnt/etcd"},
	},
}

func (d dice) extras(section string, listed bool) field.Object {
	extras, args := field.Object{}, some(d, argChoices[section]...)
	if extras["extraArgs"] = args; !listed {
		byName := map[string]string{}
		for _, arg := range args {
			byName[arg.Name] = arg.Value
		}
		extras["extraArgs"] = byName
	} else {
		extras["extraEnvs"] = some(d, Arg{"GOGC", "80"}, Arg{"A_FIRST", "1"}, Arg{"HTTPS_PROXY", "http://own.example"})
	}
	if section != "etcd" {
		extras["extraVolumes"] = some(d, Mount{"audit", "/var/log/audit", "/audit", false, "DirectoryOrCreate"},
			Mount{"ca-certs", "/opt/certs", "/etc/ssl/certs", true, ""}, Mount{"z-file", "/etc/file", "/etc/file", true, "File"})
	}
	return extras
}

func (d dice) rendering(by *release.Release) sandbox.Rendering {
	apiVersion := pick(d, by.Kubeadm.Reads...)
	listed, ipv6 := apiVersion >= "v1beta4", d.IntN(4) == 0
	r := sandbox.Rendering{
		Release: by.Version.String(), Node: pick(d, "cp-1", "node.example.com"), Address: "192.0.2.11", Port: pick(d, 6443, 443, 8443),
		CAFolders: some(d, release.CAFolders...), Env: some(d, "HTTPS_PROXY=http://u:p@proxy.example:3128", "no_proxy=.svc,10.0.0.0/8", "Ftp_Proxy=ftp.example"),
		Patches: map[string]string{},
	}
	if slices.ContainsFunc(r.CAFolders, func(folder string) bool { return len(folder) > 8 && folder[:9] == "/etc/pki/" }) {
		r.CAFolders = append(r.CAFolders, "/etc/pki")
	}
	subnets := []string{"10.244.0.0/16", "10.100.0.0/16"}
	if ipv6 {
		r.Address, subnets = "2001:db8::11", []string{"fd00:244::/56", "fd00:96::/112"}
	}
	var config field.Value = field.Object{
		"apiVersion": "kubeadm.k8s.io/" + apiVersion, "kind": ConfigKey, "apiServer": d.extras("apiServer", listed),
		"controllerManager": d.extras("controllerManager", listed), "scheduler": d.extras("scheduler", listed), "etcd": field.Object{"local": d.extras("etcd", listed)},
	}
	maybe := func(value field.Value, names ...string) {
		if d.IntN(3) == 0 {
			config = field.Of(names...).Set(config, value)
		}
	}
	maybe("shop", "clusterName")
	maybe(pick(d, "/etc/kubernetes/ssl", "/opt/pki/"), "certificatesDir")
	maybe("mirror.example:5000/k8s", "imageRepository")
	maybe("api.example:6443", "controlPlaneEndpoint")
	maybe("shop.internal", "networking", "dnsDomain")
	maybe(subnets[0], "networking", "podSubnet")
	maybe(subnets[1], "networking", "serviceSubnet")
	maybe("/var/lib/etcd-main", "etcd", "local", "dataDir")
	maybe("etcd.example/images", "etcd", "local", "imageRepository")
	maybe(pick(d, "3.4.13-0", "3.5.21-0", "v3.6.5", "custom"), "etcd", "local", "imageTag")
	if !listed {
		maybe(pick(d, "95s", "10m"), "apiServer", "timeoutForControlPlane")
	}
	if by.Kubeadm.Gates.Has(DualStackGate) {
		maybe(true, "featureGates", DualStackGate)
	}
	if d.IntN(5) == 0 {
		folders := []string{"/etc/etcd", "/etc/etcd/client", "/etc/kubernetes/pki/etcd", "/etc/pki/etcd", "/etc/ssl/certs/etcd", "/srv/tls"}
		config = field.Of("etcd").Set(config, field.Object{"external": ExternalEtcd{
			[]string{"https://192.0.2.21:2379", "https://192.0.2.22:2379"}, pick(d, folders...) + "/ca.crt", pick(d, folders...) + "/client.crt", pick(d, folders...) + "/client.key",
		}})
	}
	if r.Config = field.YAML(config); apiVersion == "v1beta2" && by.Version.Minor() > 22 {
		return r // Those releases take patches only from a newer configuration file.
	}
	for _, patch := range some(d,
		[2]string{".yaml", "spec: {containers: [{name: %s, resources: {limits: {memory: 1Gi}}}]}\n---\nmetadata: {labels: {team: platform}}"},
		[2]string{"10+json.json", `[{"op": "add", "path": "/spec/containers/0/command/-", "value": "--from=%s"}]`},
		[2]string{"2+json.yaml", "- {op: replace, path: /spec/containers/0/command/1, value: --first=%s}"},
		[2]string{"+merge.yaml", "{metadata: {annotations: {of: %s}}, spec: {securityContext: null}}"},
		[2]string{"0+strategic.yaml", "spec: {volumes: [{name: backup, hostPath: {path: /srv/%s}}], unheard: 1}"},
		[2]string{".yml", "metadata: {labels: {never: %s}}"},
	) {
		component := pick(d, Components...)
		r.Patches[component+patch[0]] = fmt.Sprintf(patch[1], component)
	}
	return r
}
