version: "2"

run:
  build-tags: [long]
  timeout: 30m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - gosec
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gosec:
      # Reading the files that the user names, and running the tools under test, is the job.
      excludes: [G204, G304, G702, G703, G704]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Test helpers return what they checked, for chaining.
      - {path: _test\.go, linters: [unparam]}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kubectlupgradecheck/kubectl-upgrade-check]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
