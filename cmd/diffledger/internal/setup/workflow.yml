name: diffledger

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  pull-requests: read # for maintainers' labels and comments
  issues: read # for a scope in the issue

# Replace OWNER with the account that holds your copy of diffledger.
# To let the checks block a merge, set report-only to false in both jobs.
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/diffledger@v1
        with:
          report-only: true

  evaluate:
    needs: gate
    if: always() # a skipped job would pass a required check
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/diffledger@v1
        with:
          command: evaluate
          report-only: true
