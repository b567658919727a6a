version: "2"
run:
  build-tags: [slow]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    lll:
      line-length: 120
      tab-width: 1
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A struct tag cannot be wrapped.
      - linters: [lll]
        source: '`\w+:".*"`$'
      # A test's input or expected text reads best in one piece.
      - linters: [lll]
        path: _test\.go$
        source: '"[^"]{60,}"|`[^`]{60,}'
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [baleen]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
