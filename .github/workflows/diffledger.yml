name: diffledger

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]

permissions:
  contents: read

# Each job builds the action from the base branch, so that a change to
# diffledger is not its own judge. The scope is in .github/diffledger.yml.
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.base_ref }}
          persist-credentials: false
      - uses: ./

  evaluate:
    needs: gate
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.base_ref }}
          persist-credentials: false
      - uses: ./
        with:
          command: evaluate
