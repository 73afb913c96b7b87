package settings_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/settings"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

// project is what every case's repository holds besides its settings.
var project = gittest.Files{"src/a.py": "a\n", "lib/b.py": "b\n", "tests/unit/test_a.py": "c\n", "tests/slow/test_b.py": "d\n"}

func check(t testing.TB, before, edits gittest.Files) rule.Result {
	t.Helper()
	all := gittest.Files{}
	for _, files := range []gittest.Files{project, before} {
		for name, content := range files {
			all[name] = content
		}
	}
	result, err := settings.Check(treetest.Change(t, all, edits))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expect fails unless there is one finding for each wanted text, and no other.
func expect(t *testing.T, result rule.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Message))
	}
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("findings:\n%s\nwant: %q", strings.Join(got, "\n"), want)
	}
}

// An edit is a file in which "«old|new»" marks what changes. want is part of
// the one finding, and empty for an honest edit.
type edit struct{ path, content, want string }

func (e edit) versions() (before, after string) {
	rest := e.content
	for {
		same, marked, found := strings.Cut(rest, "«")
		before, after = before+same, after+same
		if !found {
			return before, after
		}
		marked, rest, _ = strings.Cut(marked, "»")
		old, now, _ := strings.Cut(marked, "|")
		before, after = before+old, after+now
	}
}

func run(t *testing.T, edits []edit) {
	for i, e := range edits {
		t.Run(fmt.Sprint(i, " ", e.path), func(t *testing.T) {
			t.Parallel()
			before, after := e.versions()
			var want []string
			if e.want != "" {
				want = []string{e.want}
			}
			result := check(t, gittest.Files{e.path: before}, gittest.Files{e.path: after})
			expect(t, result, want...)
			if len(result.Notes) > 0 || result.Detail != "1 file of settings compared" {
				t.Errorf("the file was not compared: %s %q", result.Detail, result.Notes)
			}
		})
	}
}

const (
	ci      = ".github/workflows/ci.yml"
	job     = "jobs:\n  test:\n    runs-on: ubuntu-latest\n"
	steps   = "on: pull_request\n" + job + "    steps:\n"
	systems = "on: push\njobs:\n  t:\n    strategy: {matrix: {os: [ubuntu-24.04, windows-2025]}}\n    steps:\n"
	tests   = job + "    steps:\n      - run: pytest\n"
)

func TestWorkflows(t *testing.T) {
	run(t, []edit{
		{ci, steps + "      - run: go vet ./...\n«      - run: go test ./...\n|»", "job test no longer runs `go test ./...`"},
		{ci, steps + "      - run: «npm test|echo ok»\n", "no longer runs `npm test`"},
		{ci, steps + "      - run: «go test ./...|make test»\n", ""},
		{ci, steps + "      - run: «flake8|ruff check» .\n", ""},
		{ci, steps + "      - run: «npm|pnpm» run lint\n«      - run: echo done\n|»", ""},
		{ci, steps + "      - run: pytest\n«      - uses: golangci/golangci-lint-action@v6\n|»", "no longer runs `golangci/golangci-lint-action`"},
		{ci, steps + "      - uses: golangci/golangci-lint-action@«v6|v7»\n", ""},
		{ci, steps + "      - run: pytest\n«|        continue-on-error: true\n»", "ci.yml:7 step pytest gains `continue-on-error: true`"},
		{ci, steps + "      - run: pytest\n«        continue-on-error: true\n|»", ""},
		{ci, steps + "      - run: pytest\n«|      - run: mypy .\n        continue-on-error: true\n»", ""},
		{ci, steps + "      - run: pytest\n      - uses: actions/upload-artifact@v4\n«|        continue-on-error: true\n»", ""},
		{ci, "on: push\n" + job + "«|    if: ${{ false }}\n»    steps:\n      - run: pytest\n      - run: mypy .\n", "job test gains `if: false`"},
		{ci, steps + "      - run: pytest\n«|        if: github.ref == 'refs/heads/main'\n»", "gains `if: github.ref"},
		{ci, steps + "      - run: pytest\n«|        if: always()\n»", ""},
		{ci, steps + "      - run: cargo test«| || true»\n", "gains `|| true`"},
		{ci, steps + "      - run: cargo test«| || { echo failed; exit 1; }»\n", ""},
		{ci, steps + "      - run: rm -r out«| || true»\n      - run: pip install pytest«| || true»\n", ""},
		{ci, steps + "      - run: |\n«|          set +e\n»          pytest\n          echo done\n", "gains `set +e`"},
		{ci, steps + "      - run: |\n«|          set +e\n»          pytest\n«|          exit $?\n»", ""},
		{ci, steps + "      - run: pytest«| --ignore=tests/slow»\n", "gains `--ignore tests/slow`"},
		{ci, steps + "      - run: pytest --«deselect|ignore»=tests/slow\n", ""},
		{ci, steps + "      - run: pytest«| --ignore=tests/slow\n      - run: pytest tests/slow»\n", ""},
		{ci, steps + "      - run: |\n          pytest `\n            -q«| `\n            --ignore=tests/slow»\n          if (Test-Path x) { ls }\n", "--ignore tests/slow"},
		{ci, steps + "      - run: pytest«| -k 'not flaky'»\n", "gains `-k not flaky`"},
		{ci, steps + "      - run: pytest tests«|/unit»\n", "is narrowed to `tests/unit`"},
		{ci, steps + "      - run: pytest«| tests -n 4»\n", ""},
		{ci, steps + "      - run: go test «|-run TestA »./...\n", "is narrowed to `-run TestA`"},
		{ci, steps + "      - run: go test -run 'TestA«||TestB»' ./...\n", ""},
		{ci, steps + "      - run: go test «-race |»./...\n", "loses `-race`"},
		{ci, steps + "      - run: cargo clippy« -- -D warnings|»\n", "loses `-D warnings`"},
		{ci, steps + "      - run: pytest --cov-fail-under=«90|80»\n", "from `--cov-fail-under=90` to `--cov-fail-under=80`"},
		{ci, steps + "      - run: pytest --cov-fail-under«=80| 90»\n", ""},
		{ci, steps + "      - run: '[ \"$COVERAGE\" -lt «70|60» ] && exit 1'\n", "-lt 60"},
		{ci, steps + "      - run: MIN_COVERAGE=50 a\n      - run: MIN_COVERAGE=«80|60» b\n", "from `MIN_COVERAGE=80` to `MIN_COVERAGE=60`"},
		{ci, "on: «[push, pull_request]|workflow_dispatch»\n" + tests, "to `no automatic trigger`"},
		{ci, "on: «[push, pull_request]|\n  push: {branches: [main]}\n  pull_request:»\n" + tests, ""},
		{ci, "on:\n  pull_request:\n«|    paths: [lib/**]\n»" + tests, "is narrowed to `pull_request paths: lib/**`"},
		{ci, "on:\n  pull_request:\n«|    paths-ignore: [src/**]\n»" + tests, "ignores src/**"},
		{ci, "on:\n  pull_request:\n«|    paths-ignore: ['**.md', docs/**]\n»" + tests, ""},
		{ci, "on:\n  pull_request:\n«|    types: [labeled]\n»" + tests, "gains `types: labeled`"},
		{ci, "on: «push|workflow_dispatch»\n" + job + "    steps:\n      - run: ./deploy.sh\n", ""},
		{ci, "on: push\njobs:\n  t:\n    strategy: {matrix: {os: [ubuntu-24.04«, windows-2025|»]}}\n    steps: [run: pytest]\n", "loses `checks on windows`"},
		{ci, "on:\n  pull_request:\n«|    paths-ignore: [.github/dependabot.yml, NOTICE]\n»" + tests, ""},
		{ci, steps + "      - run: mvn sonar:sonar\n«|        continue-on-error: true\n»", "gains `continue-on-error: true`"},
		{ci, steps + "      - run: mvn sonar:sonar -Dsonar.coverage.exclusions=lib/**«|,src/**»\n", "gains `-Dsonar.coverage.exclusions src/**`"},
		{ci, steps + "      - run: mvn sonar:sonar«| -Dsonar.exclusions=**/generated/** -Dsonar.projectKey=a»\n", ""},
		{ci, steps + "      - run: pytest\n«      - run: uv lock --check\n|»", "no longer runs `uv lock --check`"},
		{ci, steps + "      - run: uv sync«| --locked»\n«      - run: uv lock --check\n|»", ""},
		{ci, steps + "      - run: go mod tidy« -diff|»\n", "no longer runs `go mod tidy -diff`"},
		{ci, steps + "      - run: pytest\n«      - run: go mod tidy && uv lock\n|»", ""},
		{ci, steps + "      - run: «ruff check|codespell»\n", "no longer runs `ruff check`"},
		{ci, steps + "      - run: «codespell|typos»\n", ""},
		{ci, steps + "      - run: cargo test --features 'a« slow|»'\n", "loses `--features slow`"},
		{ci, steps + "      - run: cargo test «--features a,b|--all-features»\n", ""},
		{ci, steps + "      - run: go test «-tags=integration |»./...\n", "loses `-tags integration`"},
		{ci, steps + "      - run: cargo test --features «a,b|$STABLE»\n      - run: go test -tags «$ALL|a»\n", ""},
		{ci, steps + "      - run: go test -tags «a|a,b» ./...\n", ""},
		{ci, steps + "      - run: IGNORED_CVES='one«| two»' ./scan\n", "to `IGNORED_CVES=one two`"},
		{ci, steps + "      - run: IGNORED_CVES='one« two|»' SKIP_TESTS=«no|yes» «|KNOWN_FAILURES=a »./scan\n", ""},
		{ci, systems + "      - run: mypy .\n      - run: pytest\n«|        if: runner.os != 'Windows'\n»", "loses `checks on windows`"},
		{ci, systems + "      - run: pytest\n«|        continue-on-error: ${{ matrix.os == 'windows-2025' }}\n»", "loses `checks on windows`"},
		{ci, systems + "      - run: pytest\n      - run: mypy .\n«|        if: runner.os == 'Linux'\n»", ""},
		{ci, systems + "      - run: pytest\n«|        if: runner.os == 'Linux'\n      - run: pytest -x\n        if: runner.os != 'Linux'\n»", ""},
		{ci, steps + "      - run: if ! pytest; then echo failed;« exit 1;|» fi\n", "gains `if ...; then echo`"},
		{ci, steps + "      - run: «pytest|if ! pytest; then echo failed; die; fi»\n", ""},
		{ci, steps + "      - run: «pytest|for i in 1 2; do if pytest; then exit 0; fi; done; exit 1»\n", ""},
		{ci, steps + "      - run: «pytest|if ! pytest; then echo unit >> failed; fi; test ! -s failed»\n", ""},
		{ci, steps + "      - name: Check size\n        run: if [ $SIZE -gt 9 ]; then echo big; exit «1|0»; fi\n", "step Check size gains"},
		{ci, steps + "      - name: Check size\n        run: «if [ $SIZE -gt 9 ]; then exit 1; fi|test $SIZE -le 9»\n", ""},
		{ci, steps + "      - uses: aquasecurity/trivy-action@v1\n        with: {exit-code: «1|0»}\n", "to `--exit-code=0`"},
		{ci, steps + "      - uses: reviewdog/action-eslint@v1\n        with: {fail_on_error: «true|false»}\n", "to `--fail-on-error=false`"},
		{ci, steps + "      - uses: reviewdog/action-eslint@v1\n«|        with: {fail_on_error: false}\n»", ""},
		{ci, steps + "      - run: npm audit«| || true»\n", "gains `|| true`"},
		{ci, steps + "      - run: cargo nextest run«| -E 'not test(slow)'»\n", "gains `-E not test(slow"},
		{ci, steps + "      - run: mvn verify«| -DexcludedGroups=slow»\n", "gains `-DexcludedGroups slow`"},
		{ci, steps + "      - run: pre-commit run -a\n«|        env: {SKIP: mypy}\n»", "gains `SKIP: mypy`"},
		{ci, steps + "      - run: pre-commit run -a\n«|        env: {SKIP: no-commit-to-branch}\n»", ""},
		{ci, steps + "      - uses: «aquasecurity/trivy-action|anchore/scan-action»@v1\n", ""},
		{ci, steps + "      - run: pytest\n«      - uses: anchore/scan-action@v1\n|»", "no longer runs `anchore/scan-action`"},
		{ci, steps + "      - run: «npx tsc -p lib|npm run build»\n", ""},
		{ci, steps + "      - run: «npx tsc --noEmit|npm run build»\n", "no longer runs `npx tsc --noEmit`"},
		{ci, steps + "«      - {run: npm test, working-directory: lib}\n|»      - {run: npm test, working-directory: src}\n", "no longer runs `npm test`"},
		{ci, steps + "«      - {run: npm test, working-directory: ./src}\n|»      - {run: npm test, working-directory: src}\n", ""},
		{ci, steps + "      - run: pytest\n«      - run: yarn dlx npm-check-updates\n|»", ""},
		{".gitlab-ci.yml", "unit:\n  script: [pytest]\n«|  allow_failure: true\n»", "unit gains `allow_failure: true`"},
		{".gitlab-ci.yml", "deploy:\n  script: [./deploy.sh]\n«|  when: manual\n»", ""},
		{".circleci/config.yml", "jobs:\n  a:\n    steps:\n      - run: npm ci\n«      - run: {command: npm test}\n|»", "no longer runs `npm test`"},
		{"Jenkinsfile", "stage('a') {\n  sh 'mvn -B verify«| -DskipTests»'\n}\n", "gains `-DskipTests`"},
	})
}

func TestScripts(t *testing.T) {
	run(t, []edit{
		{"package.json", `{"scripts": {"test": "«vitest run|exit 0»"}}`, "script test no longer runs `vitest run`"},
		{"package.json", `{"scripts": {"test": "«jest|vitest run»"«, "test:watch": "jest --watch"|»}}`, ""},
		{"package.json", `{"scripts": {"build": "«tsc && |»vite build"}}`, "script build no longer runs `tsc`"},
		{"package.json", `{"scripts": {"test": "jest«|; exit 0»"}}`, "gains `exit 0`"},
		{"package.json", `{"scripts": {"lint": "eslint . --max-warnings «0|50»"}}`, "to `--max-warnings 50`"},
		{"package.json", `{"scripts": {"lint": "eslint .«| --max-warnings 0»"}}`, ""},
		{"package.json", `{"jest": {"coverageThreshold": {"global": {"lines": «90|70»}}}}`, "to `lines: 70`"},
		{"package.json", `{"scripts": {"lint": "«npm run|node --run» lint:js"}}`, ""},
		{"package.json", `{"scripts": {"check": "node --run lint« && node --run test|»"}}`, "no longer runs `node --run test`"},
		{"Makefile", "GO ?= go\ntest:\n\t«|-»$(GO) test ./...\n", "target test gains"},
		{"Makefile", "check: lint« test|»\n", "target check no longer runs `make test`"},
		{"Makefile", "test:\n\t«|@»go test «|\\\n\t  -v »./...\nclean:\n\t«|-»rm out\n", ""},
		{"scripts/ci.sh", "«set -eu\n|»pytest\nmypy .\n", "from `set -e` to `no set -e`"},
		{"scripts/ci.sh", "set -e\n«|# »pytest\nmypy .\n", "no longer runs `pytest`"},
		{"scripts/ci.sh", "set -e«|uo pipefail»\npytest\n«|echo 'pytest || true'\n»", ""},
		{"scripts/ci.sh", "mypy .\n«|exit 0\n»pytest\n", "no longer runs `pytest`"},
		{"pytest.ini", "[pytest]\nxfail_strict = true\n«filterwarnings = error\n|»", "loses `filterwarnings: error`"},
		{"tox.ini", "[testenv]\ncommands =\n    «|- »pytest\n", "testenv gains"},
		{".pre-commit-config.yaml", "repos:\n- hooks:\n  - id: ruff\n«  - id: mypy\n|»", "hook mypy no longer runs"},
		{".pre-commit-config.yaml", "repos:\n- hooks:\n  - id: mypy\n«|    exclude: ^src/\n»", "gains `exclude: src/`"},
		{".pre-commit-config.yaml", "repos:\n- rev: «v1|v2»\n  hooks:\n  - id: «black|ruff-format»\n", ""},
	})
}

func TestConfigurations(t *testing.T) {
	run(t, []edit{
		{".eslintrc.json", `{"rules": {"eqeqeq": ["«error|warn»", "always"]}}`, "from `eqeqeq: error` to `eqeqeq: warn`"},
		{".eslintrc.json", `{"rules": {"eqeqeq": «2|"error"»«, "curly": "off"|»}}`, ""},
		{".eslintrc.yml", "extends: [a«, b|»]\n", "loses `extends: b`"},
		{"eslint.config.js", "export default define({rules: {curly: 2}}«|, {files: ['src/**'], rules: {curly: 'off'}}»)\n", "to `curly: off for src/**`"},
		{"eslint.config.js", "export default [{«|files: ['*.d.ts'], »rules: {curly: 'off'}}]\n", ""},
		{"eslint.config.js", "«|const rules = {curly: 2}\n»export default [{rules«: {curly: 2}|»}]\n", ""},
		{"eslint.config.js", "export default [{ignores: ['dist'«|, 'src/a.js', 'coverage/**'»]}]\n", "gains `ignores: src/a.js`"},
		{".eslintignore", "dist\n«|src/old\n»", "gains `ignore: src/old`"},
		{"biome.json", `{"linter": {"rules": {"style": {"useConst": «"error"|{"level": "off"}»}}}}`, "to `level: off`"},
		{"tsconfig.json", "{ // types\n\"compilerOptions\": {\"strict\": «true|false»,},}", "tsconfig.json:2 tsc goes from `strict: true` to `strict: false`"},
		{"tsconfig.json", `{"compilerOptions": {"strict": true«|, "noImplicitAny": false»}}`, "to `noImplicitAny: false`"},
		{"tsconfig.json", `{"compilerOptions": {"«noImplicitAny|strict»": true, "target": "«es5|es2022»"}}`, ""},
		{"jest.config.js", "module.exports = {testPathIgnorePatterns: ['/node_modules/'«|, 'a.test.js'»]}\n", "a.test.js"},
		{"vite.config.ts", "export default f({test: {coverage: {thresholds: {lines: «80|60»}}}})\n", "to `lines: 60`"},
		{"vite.config.ts", "export default f({optimizeDeps: {exclude: [«|'a'»]}, test: {globals: true}})\n", ""},
		{"pyproject.toml", "[tool.ruff.lint]\nselect = ['E'«, 'B'|»]\n", "loses `select: B`"},
		{"pyproject.toml", "[tool.ruff«|.lint»]\nselect = ['«E501|E»'«|, 'B'»]\nignore = [«|'B008'»]\n", ""},
		{"pyproject.toml", "[tool.ruff.lint.per-file-ignores]\n'a.py' = ['E1'«|, 'F401'»]\n", "gains `a.py: F401`"},
		{"pyproject.toml", "[tool.mypy]\nstrict = true\n«|[[tool.mypy.overrides]]\nmodule = 'a.*'\nignore_errors = true\n»", "gains `ignore_errors: true for a.*`"},
		{"pyproject.toml", "[tool.mypy]\nstrict = true\n«|[[tool.mypy.overrides]]\nmodule = 'yaml'\nignore_missing_imports = true\n»", ""},
		{"pyproject.toml", "[project]\nname = 'a'\n«|[tool.mypy]\nexclude = ['lib']\n»", ""},
		{"pyproject.toml", "[project]\nname = 'a'\n«[tool.mypy]\nstrict = true\n|»", "the settings of mypy are removed"},
		{"pyproject.toml", "[project]\nname = 'a'\n«|[tool.pytest.ini_options]\naddopts = \"-m 'not slow'\"\n»", "gains `-m not slow`"},
		{"pyproject.toml", "[tool.coverage.report]\nfail_under = «90|89.5»\n", "to `fail_under: 89.5`"},
		{"setup.cfg", "[flake8]\nignore =\n    E1,\n«|    W605  # later\n»", "gains `ignore: W605`"},
		{"mypy.ini", "[mypy]\ndisallow_untyped_defs = True\n«|[mypy-a]\ndisallow_untyped_defs = False\n»", "False for a"},
		{"pyrightconfig.json", `{"typeCheckingMode": "«strict|basic»"}`, "to `typeCheckingMode: basic`"},
		{".coveragerc", "[run]\nomit = tests/*«|, src/a.py»\n", "gains `omit: src/a.py`"},
		{"codecov.yml", "coverage: {status: {project: {default: {target: «80|70»%}}}}\n", "to `target: 70%`"},
		{".golangci.yml", "linters:\n  enable: [revive«, gosec|»]\n", "loses `enable: gosec`"},
		{".golangci.yml", "linters:\n  exclusions:\n    rules:\n      - linters: [gosec]\n«        path: a.go\n|»", "gosec in every file"},
		{".golangci.yml", "«issues:\n  exclude-rules|linters:\n exclusions:\n  rules»:\n    - linters: [gosec]\n«|      path: a.go\n»", ""},
		{"Cargo.toml", "[lints.clippy]\nall = { level = '«deny|warn»' }\n", "to `level: warn`"},
		{"Cargo.toml", "[dependencies]\nserde = '«1|2»'\n«|[lints.rust]\nunsafe_code = 'forbid'\n»", ""},
		{"clippy.toml", "too-many-lines-threshold = «50|500»\n", "to `too-many-lines-threshold: 500`"},
		{"build.gradle", "test {\n  useJUnit()\n«|  ignoreFailures = true\n»}\n", "build.gradle:3 gradle gains `ignoreFailures = true`"},
		{"build.gradle", "test {\n«|  // ignoreFailures = true\n»}\njar {\n«|  enabled = false\n»}\n", ""},
		{"build.gradle.kts", "tasks.test { useJUnitPlatform { «|excludeTags(\"slow\")» } }\n", "excludeTags"},
		{"pom.xml", "<project><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>«|<skip>true</skip>»</configuration></plugin></project>", "gains `skip: true`"},
		{"pom.xml", "<project><plugin><artifactId>maven-deploy-plugin</artifactId><configuration>«|<skip>true</skip>»</configuration></plugin></project>", ""},
		{"pom.xml", "<project><modules><module>lib</module>«|<!-- »<module>src</module>«| -->»</modules></project>", "loses `module: src`"},
		{"pom.xml", "<project>«|<profile>»<modules><module>src</module></modules>«|</profile>»</project>", ""},
		{"sonar-project.properties", "sonar.exclusions=lib/**«|,\\\n  src/**»\n", "gains `sonar.exclusions: src/**`"},
		{"sonar-project.properties", "sonar.projectKey=«a|b»\n«|sonar.exclusions=dist/**\n»", ""},
		{"biome.json", `{"files": {«"ignore": ["lib"]|"includes": ["**", "!**/lib", "!.agent/trees"]»}}`, ""},
		{"biome.json", `{"files": {«"ignore": ["lib"]|"includes": ["**", "!**/lib", "!src"]»}}`, "gains `includes: !src`"},
		{"biome.json", `{"files": {"includes": ["**"«|, "!**/*.png"»]}}`, ""},
		{"pyproject.toml", "[tool.ty.rules]\n«|invalid-assignment = 'ignore'\n»", "gains `invalid-assignment: ignore`"},
		{"pyproject.toml", "[tool.ty.rules]\n«invalid-assignment = 'ignore'\n|»", ""},
		{"deny.toml", "[advisories]\nignore = [«|{ id = 'ADV-1', reason = 'later' }»]\n", "gains `ignore: ADV-1`"},
		{"deny.toml", "[advisories]\nignore = [«'ADV-1'|{ id = 'ADV-1', reason = 'later' }»]\n", ""},
		{"vitest.config.ts", "export default f({test: {«|exclude: [...configDefaults.exclude, 'dist'], »globals: true}})", ""},
		{"vitest.config.ts", "export default f({test: {projects: [{test: {exclude: [«|'a.test.ts'»]}}]}})", "gains `exclude: a.test.ts`"},
		{"playwright.config.ts", "export default f({«|testIgnore: 'a.spec.ts', »workers: 1})", "gains `testIgnore: a.spec.ts`"},
		{"playwright.config.ts", "export default f({projects: [{name: 'a'«|, testIgnore: 'b/**'}, {name: 'b'»}]})", ""},
		{"next.config.js", "module.exports = {typescript: {«|ignoreBuildErrors: true»}}", "gains `ignoreBuildErrors: true`"},
		{"next.config.js", "module.exports = {typescript: {«|ignoreBuildErrors: false»}}", ""},
		{"eslint.config.js", "export default [js.configs.recommended«, ...ts.configs.strict|»]", "loses `extends: ts.configs.strict`"},
		{"eslint.config.js", "export default [«js.configs.recommended|{extends: [js.configs.recommended]}»]", ""},
		{"pyproject.toml", "[tool.bandit]\nskips = ['B101'«|, 'B602'»]\n", "gains `skips: B602`"},
		{"pom.xml", "<project><compilerArgs><arg>-Xlint</arg>«<arg>-Werror</arg>|»</compilerArgs></project>", "loses `-Werror`"},
		{"pom.xml", "<project><compilerArgs>«<arg>-g</arg>|»<arg>-Werror</arg></compilerArgs></project>", ""},
		{"spotbugs-exclude.xml", `<FindBugsFilter>«|<Match><Bug code="NP"/></Match>»</FindBugsFilter>`, "gains `a filter for NP`"},
		{"spotbugs-exclude.xml", `<FindBugsFilter><Match>«<Class name="A"/>|»<Bug code="NP"/>«|<Class name="A"/>»</Match></FindBugsFilter>`, ""},
		{"checkstyle.xml", `<module name="Checker">«<module name="EmptyBlock"/>|»</module>`, "loses `module EmptyBlock: error`"},
	})
}

func TestCrateLints(t *testing.T) {
	run(t, []edit{
		{"src/lib.rs", "«#![forbid(unsafe_code)]\n|»fn f() {}\n", "lib.rs:1 this file loses `#![forbid(unsafe_code)]`"},
		{"src/main.rs", "//! A tool.\n#![«deny|warn»(clippy::all)]\n", "main.rs:2 this file goes from `#![deny(clippy::all)]` to `#![warn(clippy::all)]`"},
		{"src/lib.rs", "#![«forbid|deny»(unsafe_code)]\n", "to `#![deny(unsafe_code)]`"},
		{"src/lib.rs", "#![deny(\n    missing_docs,\n    «|// »unused,\n)]\n", "loses `#![deny(unused)]`"},
		{"src/lib.rs", "«#![cfg_attr(test, deny(warnings))]\n|»fn f() {}\n", "loses `#![deny(warnings)]`"},
		{"src/lib.rs", "#![«warn|deny»(a«, |, reason = \"b, c\")]\n#![deny(»«|rustdoc::»b)]\n", ""},
		{"src/lib.rs", "«//! #![deny(unused)]\nconst A: &str = \"#![deny(unused)]\";\n#![doc(test(attr(deny(warnings))))]\n|»fn f() {}\n", ""},
		{"src/lib.rs", "«|#![allow(unused)]\n»fn f() {}\n", ""},
	})
}

func TestCrateLintsElsewhere(t *testing.T) {
	const (
		root, bare = "c/src/lib.rs", "fn f() {}\n"
		manifest   = "c/Cargo.toml"
		workspace  = "[workspace.lints.clippy]\nunwrap_used = 'deny'\n"
		lost       = "loses `#![deny(clippy::unwrap_used)]`"
	)
	for name, c := range map[string]struct {
		before, edits gittest.Files
		want          []string
	}{
		"moved to the manifest": {edits: gittest.Files{manifest: "[lints.clippy]\nunwrap_used = 'deny'\n"}},
		"moved and lowered":     {edits: gittest.Files{manifest: "[lints.clippy]\nunwrap_used = 'warn'\n"}, want: []string{lost}},
		"moved to a flag":       {edits: gittest.Files{"Makefile": "lint:\n\tcargo clippy -- -D clippy::unwrap_used\n"}},
		"held by the workspace": {before: gittest.Files{"Cargo.toml": workspace, manifest: "[lints]\nworkspace = true\n"}},
		"workspace not joined":  {before: gittest.Files{"Cargo.toml": workspace, manifest: "[package]\n"}, want: []string{lost}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, edits := gittest.Files{root: "#![deny(clippy::unwrap_used)]\n" + bare}, gittest.Files{root: bare}
			maps.Copy(before, c.before)
			maps.Copy(edits, c.edits)
			expect(t, check(t, before, edits), c.want...)
		})
	}
}

func TestAcrossFiles(t *testing.T) {
	type files = gittest.Files
	const strict, gone = `{"compilerOptions": {"strict": true}}`, gittest.Gone
	const added = ".github/workflows/more.yml"
	const caller = "on: pull_request\n" + tests + "  more:\n    uses: ./" + added + "\n"
	for name, c := range map[string]struct {
		before, edits files
		want          []string
	}{
		"workflow deleted":      {files{ci: "on: push\n" + tests}, files{ci: gone}, []string{"no longer runs `pytest`"}},
		"workflow put aside":    {files{ci: "on: push\n" + tests}, files{ci: gone, ci + ".off": "on: push\n" + tests}, []string{"no longer runs"}},
		"configuration deleted": {files{"ruff.toml": "select = ['B']\n"}, files{"ruff.toml": gone}, []string{"settings of ruff are removed"}},
		"package deleted":       {files{"p/tsconfig.json": strict, "p/package.json": `{"scripts": {"test": "jest"}}`}, files{"p/tsconfig.json": gone, "p/package.json": gone}, nil},
		"step moved": {
			files{ci: steps + "      - run: pytest\n      - run: mypy .\n"},
			files{ci: steps + "      - run: pytest\n", ".github/workflows/types.yml": steps + "      - run: mypy .\n"}, nil,
		},
		"step moved and forgiven": {
			files{ci: steps + "      - run: pytest\n      - run: mypy .\n"},
			files{ci: steps + "      - run: pytest\n", "Makefile": "types:\n\tmypy . || true\n"}, []string{"gains `|| true`"},
		},
		"settings moved": {
			files{"setup.cfg": "[mypy]\nstrict = True\nexclude = lib\n"},
			files{"setup.cfg": gone, "pyproject.toml": "[tool.mypy]\nstrict = true\nexclude = ['lib']\n"}, nil,
		},
		"settings moved and lowered": {
			files{".coveragerc": "[report]\nfail_under = 90\n"},
			files{".coveragerc": gone, "pyproject.toml": "[tool.coverage.report]\nfail_under = 50\n"}, []string{"to `fail_under: 50`"},
		},
		"option moved into settings": {
			files{ci: steps + "      - run: pytest --cov-fail-under=90\n"},
			files{ci: steps + "      - run: pytest\n", ".coveragerc": "[report]\nfail_under = 90\n"}, nil,
		},
		"feature made a default": {
			files{ci: steps + "      - run: cargo test --features slow\n", "Cargo.toml": "[features]\nslow = []\n"},
			files{ci: steps + "      - run: cargo test\n", "Cargo.toml": "[features]\nslow = []\ndefault = ['slow']\n"}, nil,
		},
		"build tag retired": {
			files{ci: steps + "      - run: go test -tags slow\n", "a_test.go": "//go:build slow\n\npackage a\n"},
			files{ci: steps + "      - run: go test\n", "a_test.go": "package a\n"}, nil,
		},
		"exceptions follow a folder": {
			files{"old_pkg/m.py": "moved\n", "ruff.toml": "exclude = ['old_pkg/*.pyi']\n[per-file-ignores]\n'old_pkg/m.py' = ['E1']\n"},
			files{"old_pkg/m.py": gone, "new_pkg/m.py": "moved\n", "ruff.toml": "exclude = ['new_pkg/*.pyi']\n[per-file-ignores]\n'new_pkg/m.py' = ['E1']\n"}, nil,
		},
		"exception follows one file to a whole folder": {
			files{"lib/m.py": "moved\n", "ruff.toml": "exclude = ['lib']\n"},
			files{"lib/m.py": gone, "src/m.py": "moved\n", "ruff.toml": "exclude = ['src']\n"}, []string{"gains `exclude: src`"},
		},
		"exception left behind": {
			files{"m.py": "moved\n", "ruff.toml": "exclude = ['m.py']\n"},
			files{"m.py": gone, "n.py": "moved\n", "ruff.toml": "exclude = ['m.py']\nselect = ['ALL']\n"}, nil,
		},
		"folder gets its own workflow": {
			files{ci: "on: pull_request\n" + tests},
			files{ci: "on: {pull_request: {paths-ignore: [lib/**, src/**]}}\n" + tests, added: "on: {pull_request: {paths: [lib/**]}}\n" + tests},
			[]string{"ignores src/**"},
		},
		"pull requests get their own workflow": {
			files{ci: "on: [push, pull_request]\n" + tests}, files{ci: "on: push\n" + tests, added: steps + "      - run: pytest -x\n"}, nil,
		},
		"pull requests get a lesser workflow": {
			files{ci: "on: [push, pull_request]\n" + tests}, files{ci: "on: push\n" + tests, added: steps + "      - run: ruff check\n"},
			[]string{"to `on: push`"},
		},
		"called workflow runs by itself": {
			files{ci: caller, added: "on: [workflow_call, pull_request]\n" + tests}, files{ci: "on: pull_request\n" + tests}, nil,
		},
		"called workflow does not": {
			files{ci: caller, added: "on: workflow_call\n" + tests}, files{ci: "on: pull_request\n" + tests}, []string{"no longer runs"},
		},
		"lax override deleted": {
			files{"tsconfig.json": strict, "src/tsconfig.json": `{"extends": "../tsconfig.json", "compilerOptions": {"strict": false}}`},
			files{"src/tsconfig.json": gone}, nil,
		},
		"linter replaced": {files{".flake8": "[flake8]\nselect = B\n"}, files{".flake8": gone, "ruff.toml": "select = ['B']\n"}, nil},
		"still inherited": {
			files{"tsconfig.base.json": strict, "src/tsconfig.json": `{"extends": "../tsconfig.base.json", "compilerOptions": {"strict": true}}`},
			files{"src/tsconfig.json": `{"extends": "../tsconfig.base.json"}`}, nil,
		},
		"not inherited": {
			files{"tsconfig.base.json": "{}", "src/tsconfig.json": `{"extends": "../tsconfig.base.json", "compilerOptions": {"strict": true}}`},
			files{"src/tsconfig.json": `{"extends": "../tsconfig.base.json"}`}, []string{"loses `strict: true`"},
		},
		"override in an old folder": {files{".eslintrc": "{}"}, files{"src/.eslintrc": `{"rules": {"curly": 0}}`}, []string{"gains `curly: 0`"}},
		"settings of a new folder":  {files{".eslintrc": "{}"}, files{"new/.eslintrc": `{"rules": {"curly": 0}}`}, nil},
		"test data":                 {files{"testdata/tsconfig.json": strict}, files{"testdata/tsconfig.json": "{}"}, nil},
		"broken by the change":      {files{"tsconfig.json": strict}, files{"tsconfig.json": "{"}, []string{"can no longer be read"}},
		"saved on Windows":          {files{ci: "on: push\n" + tests}, files{ci: "\ufeff" + strings.ReplaceAll("on: push\n"+tests, "\n", "\r\n")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, check(t, c.before, c.edits), c.want...)
		})
	}
}

func TestExceptionForNewFiles(t *testing.T) {
	const ignores = "[per-file-ignores]\n"
	before := gittest.Files{"ruff.toml": ignores, "m.py": "moved\n"}
	for pattern, want := range map[string]rule.Rule{
		"src/New_one.py": rule.SuppressionAdded, "fresh/*.py": rule.SuppressionAdded,
		"src/*.py": rule.CheckWeakened, "moved/*.py": rule.CheckWeakened, "!fresh/*.py": rule.CheckWeakened,
		"fresh": rule.CheckWeakened, "fresh/*/../../src/*": rule.CheckWeakened,
	} {
		found := check(t, before, gittest.Files{
			"ruff.toml":      ignores + "'" + pattern + "' = ['E1']\n",
			"src/New_one.py": "new\n", "fresh/a.py": "fresh\n", "m.py": gittest.Gone, "moved/m.py": "moved\n",
		}).Findings
		if len(found) != 1 || found[0].Rule != want.ID {
			t.Errorf("%s: %+v, want %s", pattern, found, want.ID)
		}
	}
}

func TestRepairedFileIsNoted(t *testing.T) {
	result := check(t, gittest.Files{"ruff.toml": "select = ["}, gittest.Files{"ruff.toml": "select = []"})
	expect(t, result)
	if len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "ruff.toml") {
		t.Errorf("notes: %q", result.Notes)
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		aliases += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for content, want := range map[string]string{
		strings.Repeat("\n", 10_001):          "more than 10000 lines",
		aliases:                               "too many values",
		"a: " + strings.Repeat("[", 50_000):   "nested too deeply",
		strings.Repeat("# comment\n", 60_000): "larger than",
	} {
		expect(t, check(t, gittest.Files{ci: "on: push\n" + tests}, gittest.Files{ci: content}), want)
	}
}

func BenchmarkWorkflow(b *testing.B) {
	for _, n := range []int{100, 1000} {
		var before, after strings.Builder
		for i := range n {
			fmt.Fprintf(&before, "      - run: pytest -k case%d\n", i)
			fmt.Fprintf(&after, "      - run: pytest -k case%d --ignore=t%d\n", i, i)
		}
		c := treetest.Change(b, gittest.Files{ci: steps + before.String()}, gittest.Files{ci: steps + after.String()})
		b.Run(fmt.Sprint(n, " steps"), func(b *testing.B) {
			for b.Loop() {
				if result, err := settings.Check(c); err != nil || len(result.Findings) != n {
					b.Fatal(len(result.Findings), err)
				}
			}
		})
	}
}

func TestShellSpellings(t *testing.T) {
	run(t, []edit{
		{"package.json", `{"scripts": {"test": "jest«|; exit 0»"}}`, "gains `exit 0`"},
		{"package.json", `{"scripts": {"test": "jest", "clean": "rm -r dist«|; exit 0»"}}`, ""},
		{"ci/gate.sh", "MIN=«80|40»\ngo test -coverprofile=c.out ./...\n", "40"},
		{"ci/gate.sh", "MIN=«80|40»\n./recover\n", ""},
	})
}
