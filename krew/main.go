// Command krew packages the plugin for krew. Run it from the root of the repository.
//
//	go run ./krew archive     build this platform's archive in the dist folder
//	go run ./krew manifest    fill in plugins.yaml for the archives there, as krew/upgrade-check.yaml below it
//	go run ./krew install     do both in a scratch folder, and install the result with the real krew
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

const pluginName = "upgrade-check"

func main() {
	log.SetFlags(0)
	dist := flag.String("dist", "dist", "the folder of the archives")
	version := flag.String("version", "v0.0.0-dev", "the version of an archive that is built here")
	baseURL := flag.String("base-url", "", "where the archives will be served, if not from the GitHub release")
	flag.Parse()

	var written string
	var err error
	switch flag.Arg(0) {
	case "archive":
		written, err = buildArchive(*dist, *version)
	case "manifest":
		written, err = writeManifest(*dist, *baseURL)
	case "install":
		written, err = install(*version)
	default:
		err = errors.New("usage: go run ./krew [flags] archive|manifest|install")
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(written)
}

// install returns a sentence on where the plugin now is.
func install(version string) (string, error) {
	dist, err := os.MkdirTemp("", "upgrade-check-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dist)
	archive, err := buildArchive(dist, version)
	if err != nil {
		return "", err
	}
	manifest, err := writeManifest(dist, "")
	if err != nil {
		return "", err
	}
	krew, err := tools.Path("krew")
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	root := cmp.Or(os.Getenv("KREW_ROOT"), filepath.Join(home, ".krew"))
	// Krew passes over a plugin that is installed already, and its uninstall needs an index from the network.
	for _, earlier := range []string{"bin/kubectl-upgrade_check", "bin/kubectl-upgrade_check.exe", "receipts/" + pluginName + ".yaml", "store/" + pluginName} {
		if err := os.RemoveAll(filepath.Join(root, earlier)); err != nil {
			return "", err
		}
	}
	command := exec.Command(krew, "install", "--manifest", manifest, "--archive", archive)
	command.Env = append(os.Environ(), "KREW_NO_UPGRADE_CHECK=1")
	if printed, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("krew install: %w\n%s", err, printed)
	}
	return fmt.Sprintf("Installed. With %s on your PATH, run: kubectl upgrade-check --demo", filepath.Join(root, "bin")), nil
}
