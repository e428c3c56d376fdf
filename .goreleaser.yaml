version: 2
project_name: kubectl-upgrade-check

builds:
  - main: ./cmd/kubectl-upgrade_check
    binary: kubectl-upgrade_check
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/cmd.stampedVersion=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_v{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - src: krew/kubectl_complete-upgrade_check
        strip_parent: true

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Version }}-dev"

# There is no krews section: the manifest comes from plugins.yaml alone. See docs/install.md.
