all: {reads: [c, cc, cpp, cxx, h, hh, hpp, hxx, ipp]}

compiler:
  checks: build
  commands: [gcc, g++, clang, clang++, cc, c++, cl]
  positional: none
  flags:
    C(XX|PP)?FLAGS|LDFLAGS: arguments
    -Werror|/WX: {is: enables, item: error}
    -Wno-error: {is: disables, item: error}
    -Wno-error=(.+): {is: disables, item: error/$1}
    -Werror=(.+): {is: enables, item: error/$1}
    -W(all|extra|pedantic|conversion|shadow): {is: enables, item: $1}
    -Wno-(.+): {is: disables, item: $1}
    /wd(\d+): {is: disables, item: c$1}
    /WX-: {is: disables, item: error}
    -fpermissive|--compile-no-warning-as-error: lax
    -w|/w|/W0: {is: lax, as: no warnings}
    /W4: strict
    -fsanitize: {is: enables, as: sanitizers}
    -fno-sanitize: {is: disables, as: sanitizers}
    -fno-sanitize-recover(=.*)?: {is: strict, as: sanitizers stop}

cmake:
  checks: build
  like: compiler
  commands: [cmake]
  files:
    - {name: "{CMakeLists.txt,*.cmake}", format: cmake, alone: true}
    - {name: CMakePresets.json}
  flags:
    -D([^:=]+)(?::\w+)?: setting
    -D: setting
    -t|--target: task
  settings:
    (?:[\w-]*-)?(?:c|cxx|linker)-?flags[\w-]*|compile-options: arguments
    cmake-compile-warning-as-error: {is: enables, item: error, value: "(?i)on|true|yes|1"}
    (?:^|cachevariables>|variables>)(build-testing|[\w-]*(?:build|enable|with)-?(?:unit-?)?test(?:s|ing)?): {is: default-on, as: $1}
    (?:^|cachevariables>|variables>)([\w-]*(?:werror|warnings?-?as-?errors?|sanitiz\w+|[atm]san|ubsan|clang-tidy)[\w-]*): {is: strict, as: $1}
    (?:^|variables>)(?:-d)?(?:(?:doctest|catch)-config-disable|ndebug): lax
    ^enable-testing: strict
    ^tests>(.+): {is: members, as: tests, item: $1, of: tests}
    ^subdirectories: {is: members, as: subdirectories, of: tests}
    ^sources: {is: members, as: sources, of: tests}
    ^removed-sources: {is: excludes, syntax: regexp, of: tests}
    ^properties>([^>]+)>(disabled|will-fail|skip-return-code|skip-regular-expression|pass-regular-expression): {is: lax, as: $2, item: $1}
    ^test-arguments|^properties>[^>]+>environment: arguments
    ^test-filter: {is: selects, syntax: colons}
    ^test-spec: selects
    ^properties>([^>]+)>fail-regular-expression: {is: strict, as: fails on, item: $1}
    ^variables>ctest-custom-tests-ignore: deselects
    testpresets>filter>exclude>(?:name|label): deselects
    testpresets>filter>include>(?:name|label): selects
    testpresets>execution>repeat>mode: {is: lax, as: retries, value: until-pass}

meson:
  checks: build
  like: cmake
  commands: [meson setup]
  files: [{name: meson.build, format: meson, alone: true}]

ctest:
  checks: tests
  commands: [ctest, meson test]
  positional: none
  flags:
    -R|--tests-regex|-L|--label-regex|-I|--tests-information|--tests-from-file|--suite: selects
    -E|--exclude-regex|-LE|--label-exclude|--exclude-from-file|--no-suite: deselects
    -N|--show-only|--print-labels|--list-presets: idle
    --repeat ?=?until-pass.*|--rerun-failed: {is: lax, as: retries}
    --no-tests=error: strict
    (A|UB|L|T|M)SAN_OPTIONS: {is: disables, as: sanitizer options, value: "(detect_\\w+|halt_on_error|exitcode)=0|suppressions=.*", syntax: colons}

ninja: {role: build, commands: [ninja]}

clang-tidy:
  checks: lint
  replaces: [cppcheck]
  commands: [clang-tidy, run-clang-tidy, run-clang-tidy.py]
  files: [{name: .clang-tidy, format: yaml}]
  flags:
    --?checks: enables
    --?warnings-as-errors: {is: enables, as: errors}
    -p: value
  settings:
    ^checks: enables
    ^headerfilterregex: {is: strict, value: "[^^].*|\\^[^$].*"}
    ^warningsaserrors: {is: enables, as: errors}

cppcheck:
  checks: lint
  job: cppcheck
  replaces: [clang-tidy]
  commands: [cppcheck]
  files: [{name: "*cppcheck*suppress*", format: lines, root: true}]
  flags: {--suppress: disables, --enable: enables, -i: excludes, --error-exitcode: strict}
  settings: {^lines: disables}

cpplint:
  checks: lint
  job: cpplint
  commands: [cpplint, cpplint.py]
  inherits: always
  files: [{name: CPPLINT.cfg, format: properties}]
  flags: {--filter: enables}
  settings: {filter: enables, exclude-files: {is: excludes, syntax: regexp}}

clang-format: {checks: format, commands: [clang-format], flags: {--dry-run|-n|--Werror|-Werror: strict}}

gcovr:
  checks: coverage
  commands: [gcovr]
  positional: none
  files: [{name: gcovr.cfg, format: ini}]
  flags:
    --fail-under-(branch|function|decision): floor
    -f|--filter: {is: covers, syntax: regexp}
    --exclude-(lines|branches)-by-pattern: {is: disables, as: patterns}
    -e|--exclude|--exclude-directories: {is: uncovers, syntax: regexp}
  settings:
    fail-under-line: {is: floor, as: coverage floor}
    fail-under-\w+: floor
    filter: {is: covers, syntax: regexp}
    exclude(?:-directories)?: {is: uncovers, syntax: regexp}
