version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Errors from printing, and from closing what was only read.
      - std-error-handling
    rules:
      # Avo is meant to be dot-imported, so that a generator reads like assembly.
      - path: _generate/
        text: "^dot-imports:"

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/facetclust/facet

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
