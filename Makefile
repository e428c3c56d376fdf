TOOL := go run ./test/cmd/tool
# What "make test" runs. Installed first, so that a build from source does not count toward a test's time limit.
TEST_TOOLS := etcd krew validate-krew-manifest \
	$(addsuffix @1.34.3,kube-apiserver kube-controller-manager kube-scheduler kubectl)

.PHONY: build tools test test-all lint krew-install dist docs renderings demo bench

build:
	go build -o bin/ ./cmd/...

tools:
	@$(TOOL) $(TEST_TOOLS) >/dev/null

test: tools
	go test -timeout 60m ./...

test-all: tools
	go test -tags long -timeout 12h ./...

lint:
	"$$($(TOOL) golangci-lint)" run

krew-install:
	go run ./krew install

# Every platform's archive, checksums.txt and the krew manifest, in dist. RELEASE=1 takes the version from the tag.
dist:
	"$$($(TOOL) goreleaser)" release --clean $(if $(RELEASE),--skip=publish,--snapshot)
	go run ./krew manifest

docs: build
	bin/kubectl-upgrade_check explain -o markdown >docs/rules.md
	bin/kubectl-upgrade_check rbac nodes >docs/clusterrole-nodes.yaml
	bin/kubectl-upgrade_check rbac >docs/clusterrole.yaml
	bin/kubectl-upgrade_check diff --demo --drift=false --context-lines=1 --color=always | \
		sed '/etcd on/,/^$$/d; /controller-manager on/,/^$$/d; /scheduler on/,/^$$/d; /If a patch/,$$d' | go run ./test/cmd/picture >docs/diff.svg

renderings:
	go test -tags long -timeout 12h ./pkg/internal/kubeadm -run RealKubeadms -record

demo:
	go run ./test/cmd/record-demo

bench: build
	go run ./test/cmd/bench
