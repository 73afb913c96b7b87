- id: diffledger
  name: diffledger
  description: Hold the staged change to its scope, its budget and a secret scan.
  entry: diffledger check --staged --allow-empty
  language: golang
  # pre-commit's list of files leaves out deletions, so diffledger reads the index itself.
  pass_filenames: false
  always_run: true
  # A passing run has things to say too: its warnings, or that nothing was staged.
  verbose: true
