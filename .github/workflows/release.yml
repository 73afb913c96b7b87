name: release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to release, such as 1.2.3
        required: true

permissions:
  contents: read

concurrency: release

defaults:
  run:
    shell: bash

env:
  VERSION: ${{ inputs.version }}
  IMAGE: ghcr.io/${{ github.repository }}

# Each job that publishes does one thing, so that a failed run can go on from where it stopped.
jobs:
  plan:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: scripts/release plan "$VERSION"

  ci:
    needs: plan
    uses: ./.github/workflows/ci.yml

  # The grammars are C, so each system builds its own program, and runs it.
  binary:
    needs: plan
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: scripts/release binary "$VERSION"
        env:
          GOFLAGS: -trimpath
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.runner }}
          path: dist/bin
          if-no-files-found: error
          overwrite: true

  archives:
    needs: binary
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: actions/download-artifact@v8
        with:
          pattern: binary-*
          merge-multiple: true
          path: dist/bin
      - run: scripts/release archives "$VERSION"
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: dist/release
          if-no-files-found: error
          overwrite: true

  image:
    needs: [ci, archives]
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: docker login "${IMAGE%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      - run: scripts/release image "$VERSION" "$IMAGE"

  index:
    needs: image
    runs-on: ubuntu-24.04
    permissions:
      attestations: write
      contents: read
      id-token: write
      packages: write
    outputs:
      pinned: ${{ steps.index.outputs.name }}@${{ steps.index.outputs.digest }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: docker login "${IMAGE%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      - id: index
        run: |
          pinned=$(scripts/release index "$VERSION" "$IMAGE")
          printf '%s\n' "name=${pinned%@*}" "digest=${pinned#*@}" >>"$GITHUB_OUTPUT"
      - uses: actions/attest@v4
        with:
          subject-name: ${{ steps.index.outputs.name }}
          subject-digest: ${{ steps.index.outputs.digest }}
          push-to-registry: true
          create-storage-record: false

  # This job does not log in to the registry: it must get the image as a user's job will.
  tag:
    needs: index
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      PINNED: ${{ needs.index.outputs.pinned }}
    steps:
      - uses: actions/checkout@v6
      - run: scripts/release verify "$VERSION" "$PINNED"
      - run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          scripts/release tag "$VERSION" "$PINNED"

  publish:
    needs: [index, tag]
    runs-on: ubuntu-24.04
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archives
          path: archives
      - uses: actions/attest@v4
        with:
          subject-checksums: archives/checksums.txt
      - run: gh release create "v$VERSION" archives/* --verify-tag --generate-notes --notes "The action runs \`$PINNED\`."
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          PINNED: ${{ needs.index.outputs.pinned }}
