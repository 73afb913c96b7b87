# CI systems, hook managers, and the task runners that serve any language.

github actions:
  role: workflows
  files: [{name: ".{github,gitea,forgejo}/workflows/*.{yml,yaml}", root: true}]

gitlab:
  role: ci
  shell: -eo pipefail
  files: [{name: ".gitlab-ci.{yml,yaml}", at: "(.+)"}, {name: ".gitlab/ci/**/*.{yml,yaml}", at: "(.+)"}]
  settings:
    (before-)?script: commands
    ^extends: includes-task
    ^allow-failure: forgives
    ^when: {is: stops, value: manual|never}
    ^rules: {is: stops, value: manual|never}
    ^retry: retries
    variables: variables

circleci:
  role: ci
  shell: -eo pipefail
  files: [{name: ".circleci/config.{yml,yaml}", at: "(?:jobs|commands)>(.+)", root: true}]
  settings:
    run|command: commands
    max-auto-reruns: retries
    environment: variables

other pipelines:
  role: ci
  shell: -e
  files:
    - {name: "{.travis,.drone,.cirrus,.appveyor,appveyor,bitbucket-pipelines}.yml", at: "(.+)"}
    - {name: "{,.}azure-pipelines*.{yml,yaml}", at: "(.+)"}
    - {name: ".woodpecker*.{yml,yaml}", at: "(.+)"}
    - {name: ".{buildkite,woodpecker}/*.{yml,yaml}", at: "(.+)", root: true}
  settings:
    '[\w-]*scripts?|run|commands?|bash|pwsh': commands
    allow-failures?|continueonerror|soft-fail: forgives
    failure: {is: forgives, value: ignore}
    when|trigger: {is: stops, value: manual|never}
    enabled|condition|if: {is: stops, value: "false"}
    skip: stops
    retrycountontaskfailure: retries
    variables|env|environment: variables

jenkins:
  role: ci
  shell: -e
  files: [{name: Jenkinsfile, format: groovy, at: "(pipeline|node|stage).*"}]
  settings:
    (sh|bat)(>script)?: commands
    returnstatus: forgives
    catcherror|warnerror: {is: forgives, value: .*}

make:
  role: tasks
  commands: [make, gmake]
  files: [{name: "{GNUmakefile,Makefile,makefile}", format: make}, {name: "*.mk", format: make}]
  flags:
    -C|--directory: folder
    -f|--file|--makefile: file
    -i|--ignore-errors: forgives
    -n|--just-print|-t|--touch: idle

just:
  role: tasks
  commands: [just]
  files: [{name: "{justfile,Justfile,.justfile}", format: just}]
  flags:
    -d|--working-directory: folder
    -f|--justfile: file

task:
  role: tasks
  shell: -e
  commands: [task, go-task]
  files: [{name: "{T,t}askfile.{yml,yaml}", at: "tasks>(.+)"}]
  flags:
    -d|--dir: folder
    -t|--taskfile: file
  settings:
    cmds?: commands
    deps|task: needs
    ignore-error: forgives
    ^dir: folder
    env|vars: variables

mise:
  role: tasks
  shell: -e
  commands: [mise run, mise r, mise]
  builtin: [install, i, use, exec, x, trust, settings, ls, doctor, activate, env]
  files: [{name: "{,.}mise.toml", at: "tasks>(.+)"}, {name: tasks.toml, at: "(.+)"}]
  settings:
    ^run|run>run: commands
    depends|task|tasks: needs
    ^dir: folder
    env: variables

bazel:
  role: build
  commands: [bazel, bazelisk]
  flags:
    --test_(tag_filters|filter): selects
    --flaky_test_attempts: {is: allowance, as: retries}

other task runners:
  role: build
  commands: [moon, earthly, sbt, mix, lein]

pre-commit:
  role: hooks
  checks: lint
  job: hooks
  commands: [pre-commit run, prek run, prek]
  builtin: [install, uninstall, autoupdate, auto-update, cache, clean]
  actions: [pre-commit-action, prek-action, pre-commit-uv]
  files: [".pre-commit-config.{yml,yaml}"]
  flags:
    SKIP|PREK_SKIP|--skip: skips-tasks
    -a|--all-files: {is: strict, as: all files}
    -c: file
    --hook-stage|--from-ref|--to-ref|--color: value

lefthook:
  role: local
  files: [{name: "{,.}lefthook.{yml,yaml}", at: "(pre-.+)"}]
  settings:
    run: commands
    skip: stops

git hooks:
  role: local
  shell: -e
  files: [{name: ".{husky,githooks}/{pre-commit,pre-push,commit-msg}", format: shell, root: true}]

scripts:
  role: tasks
  files:
    - {name: "*.{sh,bash}", format: shell}
    - {name: "{.ci,ci,script,scripts,bin,hack,tools}/{run,ci,test,lint,check,verify}{,s,-*,_*,build}", format: shell}
