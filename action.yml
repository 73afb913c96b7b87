name: diffledger
description: Holds a pull request to a frozen scope, a file budget and a secret scan, and keeps the evidence.
branding:
  icon: check-square
  color: gray-dark

inputs:
  command:
    description: "`check` runs the gate; `evaluate` runs the evaluator, in a job that follows the gate's; `rerun` starts both again after a review or a comment."
    default: check
  scope:
    description: The paths that the change may touch, one pattern a line.
  allow:
    description: A file of allowed paths, one a line, read from the base branch. Turns strict mode on.
  max-files:
    description: The most files that the change may touch. It cannot raise the policy's budget.
  max-lines:
    description: The most lines that the change may add and remove. It cannot raise the policy's budget.
  strict:
    description: "`true` or `false`. By default, strict mode is on when `allow` is given."
  policy:
    description: The policy file, read from the base branch. By default .github/diffledger.yml, if it exists.
  report-only:
    description: Keep the step green on `fail` and `needs-human`. An `error` still fails it.
    default: "false"
  token:
    description: A token that can read the repository's contents.
    default: ${{ github.token }}
  upload:
    description: Store the evidence as an artifact. Set it to `false` on GitHub Enterprise Server.
    default: "true"
  artifact-name:
    description: The artifact's name, by default diffledger-gate or diffledger-evaluation. It gets a suffix on a re-run, or if it is taken.
  retention-days:
    description: How long to keep the artifact. By default, and at most, as long as the repository's setting.
  comment:
    description: "Keep one comment with the result on a pull request that does not pass. Needs `pull-requests: write`."
    default: "false"
  review-api-key:
    description: The key for the policy's review endpoint. Only `evaluate` uses it.
  workflow:
    description: The file of the workflow that `rerun` starts again. By default, any with diffledger in its name or its file's name.

outputs:
  verdict:
    description: "`pass`, `needs-human`, `fail` or `error`."
  card:
    description: The path of the card, relative to the workspace.
  artifact-id:
    description: The id of the artifact that holds the evidence.
  artifact-url:
    description: Where to download that artifact.

runs:
  using: docker
  image: Dockerfile
  args: [action]
