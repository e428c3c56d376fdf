// Command tool installs programs that the tests use, and prints their paths.
//
//	go run ./test/cmd/tool golangci-lint kube-apiserver@1.34.3
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		path, err := tools.Path(name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}
