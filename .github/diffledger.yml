# yaml-language-server: $schema=../docs/policy.schema.json
version: 1

scope:
  - "{cmd,gate,internal,fixtures,docs,scripts}/**"
  - "{.ci,.github}/**"
  - "{README.md,LICENSE,action.yml,Dockerfile,go.mod,go.sum}"
  - "{.dockerignore,.gitattributes,.gitignore,.golangci.yml,.pre-commit-hooks.yaml}"

# What a release is built from, and what judges it.
protect: [action.yml, Dockerfile, ".ci/**"]

companions: ["**/*_test.go", "**/testdata/**", "docs/**"]

budget:
  files: 20
  lines: 1500
  exclude: ["**/go.sum", "**/testdata/**"]

# Each may import those above it. The evaluator and the gate's checks import
# nothing of each other, so that no one bug can blind both.
layers:
  - name: tests
    paths: ["**/*_test.go"]
    also: [shared, evaluator, gate-checks, evaluator-entrance, engine, command]
  - name: shared
    paths: ["internal/**", "gate/card/**", "gate/internal/{git,glob,origin,policy,rule}/**"]
  - name: evaluator
    paths: ["gate/internal/evaluator/**"]
  - name: gate-checks
    paths: ["gate/internal/{scope,budget,secret,hidden,change}/**"]
  # A bare folder is an entrance: only the layers below this line may import from it.
  - name: evaluator-entrance
    paths: [gate/internal/evaluator]
  - name: engine
    paths: ["gate/**"]
  - name: command
    paths: ["**"]
