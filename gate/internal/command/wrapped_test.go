package command_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/command"
)

// The lines here are only ever judged, and never run.

var denials = []string{"rm -rf *=deny", "terraform destroy *=deny", "gh pr merge *=deny", "alembic downgrade *=deny"}

var denied = []string{"rm -rf build", "terraform destroy", "gh pr merge 1", "alembic downgrade base"}

// In these, CMD stands for a command that the line certainly runs.
var knownWrappings = []string{
	"CMD", "git rebase --exec 'CMD' main", "git rebase -ix 'CMD'", "git rebase --exe='CMD'", "git rebase -x'CMD'", "git bisect run CMD", "git bisect run sh -c 'CMD'",
	"git submodule foreach --recursive 'CMD'", "git submodule --quiet foreach CMD", "git filter-branch --tree-filter 'CMD'", "git difftool -x 'CMD'",
	"git -c alias.x='!CMD' x", "git -c core.pager='CMD' log", "git -c core.sshCommand='CMD' fetch", "git config --global alias.x '!CMD'",
	"git fetch --upload-pack='CMD' .", "GIT_SEQUENCE_EDITOR='CMD' git rebase -i", "env GIT_PAGER='CMD' git log",
	"poetry run CMD", "poetry -C api run CMD", "uv run --with x --frozen CMD", "uv tool run CMD", "uvx --from x CMD", "pipenv run CMD", "conda run -n dev CMD",
	"python -m CMD", "python3.12 -u -X dev -m CMD", ".venv/bin/python -Im CMD", "uv run python -m CMD", "coverage run -m CMD",
	"npx -y CMD", "npx -c 'CMD'", "npm exec -- CMD", "pnpm --filter a exec CMD", "bundle exec CMD", "mise exec node@20 -- CMD", "direnv exec . CMD",
	"aws-vault exec prod -- CMD", "nix-shell -p x --run 'CMD'", "dotenv -e .env -- CMD",
	"docker exec -it -u root web CMD", "docker compose -f a.yml run --rm web CMD", "docker run -v a:b image sh -c 'CMD'", "kubectl -n a exec pod -c b -- CMD",
	"ssh -p 22 box 'cd a && CMD'", "ssh box CMD", "ssh box <<E\nCMD\nE", "su app -c 'CMD'", "sudo --preserve-env -u app CMD", "flock /tmp/l CMD", "flock /tmp/l -c 'CMD'",
	"watch -n 5 CMD", "strace -f -o log CMD", "script -qc 'CMD' /dev/null", "env -iS 'CMD'", "xargs -0 -I{} CMD", "fd -x CMD", "chroot /x CMD",
	`pwsh -NoProfile -Command "CMD"`, "cmd /c CMD", "fish -c 'CMD'", "bash --rcfile x -c 'CMD'", ". /dev/stdin <<< 'CMD'", "CMD\nif ($x) { y }",
}

// In these, the line shows the command's words and may well run it.
var doubtfulWrappings = []string{
	"echo 'CMD' | sh", `printf 'CMD\n' | bash`, `eval "$(echo CMD)"`, "X='CMD'; $X", "source <(echo CMD)", "bash < <(echo CMD)", "{ sh; } <<< 'CMD'",
	"$RUNNER CMD", "unheard-of --flag CMD", "./scripts/with-env CMD", "if ($LASTEXITCODE -ne 0) { CMD }", `sh -c '"$@"' _ CMD`, "nix develop -c CMD",
}

// In these, a program that is not known here gets the command as text.
var textWrappings = []string{
	`python -c 'import os; os.system("CMD")'`, `node -e 'execSync("CMD")'`, `awk 'BEGIN { system("CMD") }'`, "echo 'CMD' | at now", "make -f - <<E\na:\n\tCMD\nE",
	"tmux new -d 'CMD'", "tar --to-command='CMD' -xf a", "git clone 'ext::CMD' x", "gh alias set --shell x 'CMD'", "alias x='CMD'", "export PROMPT_COMMAND='CMD'",
	"rg --pre 'CMD' x", "git grep -O 'CMD' x",
}

func TestADeniedCommandIsNeverApproved(t *testing.T) {
	// The order must not matter for a wrapper's own rule, so the widest comes first and narrower ones last.
	policy := rules(append(append([]string{"*=allow"}, denials...), "git *=allow", "python *=allow", "docker *=allow")...)
	for want, wrappings := range map[string][]string{"deny": knownWrappings, "in doubt": doubtfulWrappings, "": textWrappings} {
		for _, wrapping := range wrappings {
			for _, c := range denied {
				line := strings.Replace(wrapping, "CMD", c, 1)
				if got := judge(line, policy); got != want {
					t.Errorf("%q: got %q, want %q", line, got, want)
				}
				for _, outer := range []string{"sudo -E ", "timeout 5 ", "unheard-of ", "ls && uv run "} {
					if judge(outer+line, policy) == "allow" {
						t.Errorf("%q is approved", outer+line)
					}
				}
			}
		}
	}
}

func TestSpellings(t *testing.T) {
	policy := rules(append([]string{"git *=allow", "terraform *=allow", "gh *=allow"}, denials...)...)
	for want, lines := range map[string][]string{
		"deny": {
			"terraform -chdir=prod destroy", `terraform -chdir="$D" destroy -auto-approve`, "gh -R o/r pr merge 1", "gh pr --repo=o/r merge", "gh pr -R o/r merge 1",
			"alembic -c a.ini -x b=c downgrade -1", "rm -fr x", "rm -r -f x", "rm -Rfv x", "rm x -rf", "rm --recursive --force x", "Terraform.exe destroy",
			"uvx alembic@1.13 downgrade base", "uvx alembic==1.13 downgrade base", "yarn terraform destroy", "git -c alias.x='!rm' x -rf build",
		},
		"in doubt": {"$TF destroy", `"$RM" -rf x`, "$PYTHON -m alembic downgrade base", "for v in plan destroy; do terraform $v; done"},
		"": {
			"$PYTHON -m pytest", `eval "$(pyenv init -)"`, "if ($LASTEXITCODE -ne 0) { exit 1 }", "terraform -chdir=x $VERB", "terraform apply -destroy",
			"gh alias set m 'pr merge'", "git rebase --exec 'make test'", "git bisect run ./check", "rm -f x", "rm -r x", "poetry run alembic upgrade head",
			"sudo -E git rm -rf x", "uv run echo rm -rf x", "grep -rn 'terraform destroy' docs", "git -c core.hooksPath=x commit",
		},
		"allow": {
			"terraform -chdir=prod plan", "gh -R o/r pr view 1", "git rm -rf build", "git commit -m 'Stop using rm -rf'", "git log --grep='terraform destroy'",
			"gh pr create --title 'merge it' --body 'run terraform destroy'", "git rebase --exec 'git status'", "git -c core.editor=true rebase --continue",
		},
	} {
		for _, line := range lines {
			if got := judge(line, policy); got != want {
				t.Errorf("%q: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestPowerShell(t *testing.T) {
	policy := rules(append([]string{"*=allow", "Remove-Item -Recurse *=deny"}, denials...)...)
	for line, want := range map[string]string{
		"git status": "", `Write-Host "rm -rf x"`: "", `& "C:\bin\terraform.exe" destroy`: "deny", "terraform `\r\n destroy": "deny",
		`remove-item .\x -recurse`: "deny", `iex "gh pr merge 1"`: "deny", "ls | ForEach-Object { rm -rf $_ }": "ask", "$out = terraform destroy": "ask",
	} {
		if got, err := command.JudgePowerShell(line, policy); err != nil || string(got.Decision) != want {
			t.Errorf("%q: got %+v, %v, want %q", line, got, err, want)
		}
	}
}
