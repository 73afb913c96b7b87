name: ci

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      # With the real images present, .ci/run makes no stand-ins.
      - name: Pull the images that the tests use
        run: xargs -n1 docker pull -q <<< 'debian:bookworm-slim golang:1.26-bookworm golang:1.26 node:24 python:3.13'
      - run: .ci/run
