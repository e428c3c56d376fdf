# The krew manifest, as a template. "go run ./krew manifest" fills it in for the archives of a release.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: upgrade-check
spec:
  version: "{{ .Version }}"
  homepage: https://github.com/kubectlupgradecheck/kubectl-upgrade-check
  shortDescription: Predict what a cluster upgrade will do
  description: |
    Shows what an upgrade will do before you run it, such as which drains will
    hang or cause an outage. It only reads the cluster.
  caveats: |
    For shell completion, put the kubectl_complete-upgrade_check script from the
    plugin's folder on your PATH.
  platforms:
    - selector:
        matchLabels: {os: linux, arch: amd64}
      uri: "{{ .BaseURL }}/kubectl-upgrade-check_{{ .Version }}_linux_amd64.tar.gz"
      sha256: "{{ sha256 `linux_amd64.tar.gz` }}"
      bin: kubectl-upgrade_check
    - selector:
        matchLabels: {os: linux, arch: arm64}
      uri: "{{ .BaseURL }}/kubectl-upgrade-check_{{ .Version }}_linux_arm64.tar.gz"
      sha256: "{{ sha256 `linux_arm64.tar.gz` }}"
      bin: kubectl-upgrade_check
    - selector:
        matchLabels: {os: darwin, arch: amd64}
      uri: "{{ .BaseURL }}/kubectl-upgrade-check_{{ .Version }}_darwin_amd64.tar.gz"
      sha256: "{{ sha256 `darwin_amd64.tar.gz` }}"
      bin: kubectl-upgrade_check
    - selector:
        matchLabels: {os: darwin, arch: arm64}
      uri: "{{ .BaseURL }}/kubectl-upgrade-check_{{ .Version }}_darwin_arm64.tar.gz"
      sha256: "{{ sha256 `darwin_arm64.tar.gz` }}"
      bin: kubectl-upgrade_check
    - selector:
        matchLabels: {os: windows, arch: amd64}
      uri: "{{ .BaseURL }}/kubectl-upgrade-check_{{ .Version }}_windows_amd64.zip"
      sha256: "{{ sha256 `windows_amd64.zip` }}"
      bin: kubectl-upgrade_check.exe
    - selector:
        matchLabels: {os: windows, arch: arm64}
      uri: "{{ .BaseURL }}/kubectl-upgrade-check_{{ .Version }}_windows_arm64.zip"
      sha256: "{{ sha256 `windows_arm64.zip` }}"
      bin: kubectl-upgrade_check.exe
