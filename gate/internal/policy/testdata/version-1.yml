# Every key of format 1. It stands for policies that users have stored, and is never edited.
version: 1
scope: ["lib/**", manual/]
protect: ["schema/**"]
companions: ["**/*_test.go", NEWS.md]
budget: {files: 12, lines: 400, exclude: [go.sum]}
rules: {stub-added: fail, error-swallowed: off, test-deleted: warn, secret-suspected: needs-human}
secrets: {ignore: ["samples/**", 01234567890123456789]}
scopes:
  search: {paths: ["lib/search/**"], budget: {files: 3}}
  modules: {paths: [go.mod], authors: ["renovate[bot]"]}
require-task-scope: {authors: [Copilot], branches: ["agent/**"]}
layers:
  - {name: model, paths: ["lib/model/**"], also: [store]}
  - {name: store, paths: ["lib/store/**"]}
tests:
  image: golang:1.26
  setup: go mod download # a comment
  run: |
    go vet ./...
    go test -json ./... > "$REPORT"
  format: go-test-json
  files: ["**/*_test.go"]
  timeout: 90s
  env: [LANG]
  unavailable: needs-human
review: {endpoint: "https://models.example/v1", model: 1.10, attempts: 3, unavailable: error}
commands: {"git *": allow, "git push *": ask, "curl *": deny}
max-rounds: 4
self-accept: true
