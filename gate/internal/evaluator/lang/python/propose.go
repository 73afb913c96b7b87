package python

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
)

func proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"},
		Companions: []string{"**/test_*.py", "**/*_test.py", "tests/**"},
		LockFiles:  []string{"uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pixi.lock"},
		Recipe:     testRecipe,
	}
}

func testRecipe(p facts.Project) facts.Recipe {
	const pytest = `python -m pytest --maxfail=0 --continue-on-collection-errors --junitxml="$REPORT"`
	if p.Has("uv.lock") {
		return facts.Recipe{
			Image: "python:3.13", Format: "junit",
			Setup: []string{"pip install uv", "uv sync --frozen --all-packages", "uv pip install pytest"},
			Run:   []string{".venv/bin/" + pytest},
		}
	}
	setup := []string{"if [ -f requirements.txt ]; then pip install -r requirements.txt; fi", "pip install pytest"}
	if manifest := p.Text("pyproject.toml"); p.Has("setup.py") ||
		strings.Contains(manifest, "[project]") || strings.Contains(manifest, "[build-system]") {
		setup = append(setup, "pip install -e .")
	}
	return facts.Recipe{
		Image: "python:3.13", Format: "junit",
		Setup: setup,
		Run:   []string{pytest},
	}
}
