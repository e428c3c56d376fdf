//go:build long

package removal

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

// holds reports whether a release's source has a file that matches the pattern and holds the text.
func holds(t *testing.T, minor uint, pattern, text string) bool {
	for _, recorded := range release.Recorded() {
		if recorded.Minor() != minor {
			continue
		}
		module, err := tools.Download("k8s.io/kubernetes", release.Name(recorded))
		if err != nil {
			t.Fatal(err)
		}
		files, _ := fs.Glob(os.DirFS(module.Dir), pattern)
		for _, file := range files {
			if data, _ := fs.ReadFile(os.DirFS(module.Dir), file); strings.Contains(string(data), text) {
				return true
			}
		}
	}
	return false
}

func TestTypedReleasesAreThoseOfTheSource(t *testing.T) {
	type ending struct {
		minor         uint
		pattern, text string
	}
	endings := []ending{
		{21, "cmd/kubeadm/app/phases/addons/dns/manifests.go", "KubeDNSDeployment"},
		{24, "pkg/kubelet/dockershim/*.go", ""},
		{25, "plugin/pkg/admission/security/podsecuritypolicy/*.go", ""},
		{26, "pkg/proxy/userspace/*.go", ""},
		{26, "pkg/kubelet/cri/remote/remote_runtime.go", "v1alpha2"},
		{36, "cmd/kubeadm/app/phases/controlplane/volumes.go", "flexvolume-dir"},
	}
	for provider, minor := range providerEnds {
		endings = append(endings, ending{minor, "pkg/cloudprovider/providers/providers.go", "legacy-cloud-providers/" + provider})
	}
	for name, folder := range map[string]string{
		"scaleIO": "scaleio", "flocker": "flocker", "quobyte": "quobyte", "storageos": "storageos", "glusterfs": "glusterfs", "cephfs": "cephfs", "rbd": "rbd", "cinder": "cinder",
		"awsElasticBlockStore": "awsebs", "azureDisk": "azuredd", "gcePersistentDisk": "gcepd", "azureFile": "azure_file", "vsphereVolume": "vsphere_volume", "portworxVolume": "portworx",
	} {
		endings = append(endings, ending{volumePlugins[name].removed, "pkg/volume/" + folder + "/*.go", ""})
	}
	// --help leaves deprecated gates out.
	if minor := volumePlugins["gitRepo"].removed; !holds(t, minor, "pkg/features/kube_features.go", fmt.Sprintf(
		"GitRepoVolumeDriver: {\n\t\t{Version: version.MustParse(\"1.0\"), Default: true, PreRelease: featuregate.GA},\n\t\t{Version: version.MustParse(\"1.%d\"), Default: false", minor)) {
		t.Errorf("1.%d does not switch gitRepo off", minor)
	}
	for _, e := range endings {
		if !holds(t, e.minor-1, e.pattern, e.text) || holds(t, e.minor, e.pattern, e.text) {
			t.Errorf("%s %s does not end in 1.%d", e.pattern, e.text, e.minor)
		}
	}
}

func TestTypedReleasesAreThoseOfTheGates(t *testing.T) {
	for gate, minor := range map[string]uint{
		"CSIMigrationOpenStack": volumePlugins["cinder"].migrated, "CSIMigrationAWS": volumePlugins["awsElasticBlockStore"].migrated,
		"CSIMigrationAzureDisk": volumePlugins["azureDisk"].migrated, "CSIMigrationGCE": volumePlugins["gcePersistentDisk"].migrated,
		"CSIMigrationAzureFile": volumePlugins["azureFile"].migrated, "CSIMigrationvSphere": volumePlugins["vsphereVolume"].migrated,
		"CSIMigrationPortworx": volumePlugins["portworxVolume"].migrated, "DisableCloudProviders": providersOff,
	} {
		if !offByDefault(t, minor-1, gate) || offByDefault(t, minor, gate) {
			t.Errorf("1.%d does not turn on %s", minor, gate)
		}
	}
}

func offByDefault(t *testing.T, minor uint, gate string) bool {
	recorded := release.Recorded()
	program, err := tools.Kubernetes(recorded[minor-recorded[0].Minor()].String(), "kube-apiserver")
	if err != nil {
		t.Fatal(err)
	}
	help, _ := exec.CommandContext(t.Context(), program, "--help").Output()
	return regexp.MustCompile(`\b` + gate + `=true\|false \(\w+ - default=false`).Match(help)
}
