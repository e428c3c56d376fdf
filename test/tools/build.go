package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// goBuild builds a program as a dependency of a scratch module, which keeps it out of the project's go.mod.
type goBuild struct {
	module, version string
	// command is the main package within the module.
	command   string
	linkFlags string
}

const kubernetesModule = "k8s.io/kubernetes"

func kubernetesBuild(release, component string) goBuild {
	const stamp = " -X k8s.io/component-base/version."
	_, rest, _ := strings.Cut(release, ".")
	minor, _, _ := strings.Cut(rest, ".")
	return goBuild{
		module: kubernetesModule, version: "v" + release, command: "cmd/" + component,
		linkFlags: stamp + "gitVersion=v" + release + stamp + "gitMajor=1" + stamp + "gitMinor=" + minor,
	}
}

// Module is a downloaded Go module.
type Module struct{ Dir, GoMod string }

// Download fetches a module's source.
func Download(module, version string) (Module, error) {
	var downloaded Module
	command := exec.Command("go", "mod", "download", "-json", module+"@"+version)
	command.Dir, command.Env = os.TempDir(), append(os.Environ(), toolchainFor(version)...)
	printed, err := output(command)
	if err != nil {
		return downloaded, fmt.Errorf("downloading %s@%s: %w", module, version, err)
	}
	return downloaded, json.Unmarshal(printed, &downloaded)
}

// toolchainFor names a newer Go for the releases that need one. The product itself does not.
func toolchainFor(version string) []string {
	if strings.HasPrefix(version, "v1.38.") || strings.HasPrefix(version, "v0.38.") {
		return []string{"GOTOOLCHAIN=go1.27.3"}
	}
	return nil
}

func (b goBuild) run(folder, target string) error {
	definition, err := b.goMod()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, "go.mod"), []byte(definition), 0o600); err != nil {
		return err
	}
	command := exec.Command("go", "build", "-mod=mod", "-ldflags=-s -w"+b.linkFlags, "-o", target+".partial", path.Join(b.module, b.command))
	command.Dir, command.Env = folder, append(append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off"), toolchainFor(b.version)...)
	if _, err := output(command); err != nil {
		return err
	}
	return os.Rename(target+".partial", target)
}

var stagingModule = regexp.MustCompile(`(?m)^\s*(k8s\.io/\S+) => \./staging`)

// standIns replace staging modules that not every module proxy serves. This one holds only the types of
// kube-proxy's configuration file, which have no part in any manifest or flag.
var standIns = map[string]string{"k8s.io/kube-proxy@v0.26.15": "v0.27.16"}

func (b goBuild) goMod() (string, error) {
	definition := fmt.Sprintf("module tools\n\ngo 1.26.0\n\nrequire %s %s\n", b.module, b.version)
	if b.module != kubernetesModule {
		return definition, nil
	}
	// Kubernetes requires its staging modules at v0.0.0, so each must be pointed at its published release.
	source, err := Download(b.module, b.version)
	if err != nil {
		return "", err
	}
	own, err := os.ReadFile(source.GoMod)
	if err != nil {
		return "", err
	}
	published := "v0" + strings.TrimPrefix(b.version, "v1")
	var replacements strings.Builder
	for _, match := range stagingModule.FindAllStringSubmatch(string(own), -1) {
		fmt.Fprintf(&replacements, "replace %s => %[1]s %s\n", match[1], cmp.Or(standIns[match[1]+"@"+published], published))
	}
	return definition + replacements.String(), nil
}
