name: diffledger rerun

# Has diffledger judge a pull request again after an approval, a dismissal or an
# acceptance. It checks nothing out, and runs nothing from the pull request.
on:
  pull_request_review:
    types: [submitted, edited, dismissed]
  issue_comment:
    types: [created, edited, deleted]

permissions:
  actions: write # to re-run the jobs
  pull-requests: read

jobs:
  rerun:
    if: >-
      github.event.review || github.event.issue.pull_request &&
      (contains(github.event.comment.body, '/diffledger') || contains(github.event.changes.body.from, '/diffledger'))
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/diffledger@v1
        with:
          command: rerun
          workflow: diffledger.yml
