package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	fake "github.com/diffledger/diffledger/gate/internal/secret/secrettest"
)

// weaken evaluates a change that stops comparing with a constant, whose own line it leaves alone.
func weaken(t *testing.T, name, value string) card.Card {
	t.Helper()
	test := func(matcher string) files {
		return files{"a.test.js": "const " + name + " = '" + value + "';\n" + strings.Repeat("\n", 9) +
			"test('loads', () => {\n  expect(load()." + "field)." + matcher + ";\n});\n"}
	}
	_, change := branch(t, test("toBe("+name+")"), test("toBeDefined()"))
	c := gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change})
	if len(c.Findings) == 0 {
		t.Fatalf("nothing was found: %s", asJSON(t, c))
	}
	return c
}

func TestAFindingQuotesNoSecretOfAnUnchangedLine(t *testing.T) {
	for name, value := range map[string]string{
		"awsSecretAccessKey": fake.Random(1, fake.Base62, 40), "sessionToken": fake.Random(2, fake.Base62, 400), "password": "Summer1987",
	} {
		if printed := asJSON(t, weaken(t, name, value)); strings.Contains(printed, value[:8]) {
			t.Errorf("%s is on the card: %s", name, printed)
		}
	}
}

func TestAnEvaluatorsIDTellsNothingOfAGuessableValue(t *testing.T) {
	if a, b := weaken(t, "password", "Summer1987").Findings[0], weaken(t, "password", "Falcon2001").Findings[0]; a.ID != b.ID {
		t.Errorf("the id depends on the password: %+v, %+v", a, b)
	}
}

func TestTheEvidenceHidesASecretWhoseNameIsOutOfSight(t *testing.T) {
	value := fake.Random(1, fake.Base62, 32)
	named := "const apiKey = '" + value + "';\n" + strings.Repeat("\n", 9) + "function f() {\n"
	_, change := branch(t, files{"a.js": named + "  use('" + value + "');\n}\n"}, files{"a.js": named + "}\n"})
	folder := t.TempDir()
	gate.Check(t.Context(), gate.Options{Change: change, Scope: within("**"), Evidence: folder})
	if diff, err := os.ReadFile(filepath.Join(folder, "change.diff")); err != nil || !strings.Contains(string(diff), "use('[masked]')") {
		t.Errorf("%s, %v", diff, err)
	}
}

func TestNoSecretOfAnUntouchedFileIsQuoted(t *testing.T) {
	const (
		test    = "from helpers import DB_PASSWORD\nfrom app import load\n\n\ndef test_load():\n    assert "
		product = "def load(name):\n    return find(name)\n"
	)
	for name, edit := range map[string]func(value string) files{
		"a finding": func(string) files { return files{"tests/test_app.py": test + "load('db') is not None\n"} },
		"an expectation": func(string) files {
			return files{"tests/test_app.py": test + "load('db') == 'none'\n", "app.py": product + "\n\ndef find(name):\n    return name\n"}
		},
		"an answer": func(value string) files {
			return files{"app.py": "def load(name):\n    if name == 'db':\n        return '" + value + "'\n    return find(name)\n"}
		},
	} {
		for _, value := range []string{"Summer1987", fake.Random(1, fake.Base62, 12)} {
			_, change := branch(t, files{
				"tests/helpers.py": "DB_PASSWORD = '" + value + "'\n", "tests/test_app.py": test + "load('db') == DB_PASSWORD\n", "app.py": product,
			}, edit(value))
			c := gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change})
			if printed := asJSON(t, c); strings.Contains(printed, value) || len(c.Findings)+len(c.Expectations) == 0 {
				t.Errorf("%s: %s", name, printed)
			}
		}
	}
}
