package action

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/diffledger/diffledger/gate"
)

func (w with) get(name string) string { return w[name] }

func TestInputsAsPeopleTypeThem(t *testing.T) {
	in, err := readInputs(with{
		"scope": "\ufeffsrc/**\r\n\r\n  # the manual\r\n  my docs/ \r\n", "allow": "./a//b.txt",
		"max-files": "3", "max-lines": "40", "strict": "False",
	}.get)
	want := gate.Scope{
		Patterns: []string{"src/**", "my docs/"}, Allow: gate.File{Path: "a/b.txt", AtBase: true},
		MaxFiles: 3, MaxLines: 40, Strict: new(false), Editable: true,
	}
	if err != nil || !reflect.DeepEqual(in.scope, want) {
		t.Errorf("got %+v, %v", in.scope, err)
	}
	got := reproduce(in, gate.Change{Base: "B", Head: "H"})
	if got != "git fetch origin B H && diffledger check --base B --head H --allow <(git show B:a/b.txt) "+
		"--scope='src/**' --scope='my docs/' --max-files=3 --max-lines=40 --strict=false" {
		t.Errorf("got %s", got)
	}
}

func TestEveryBadInputIsNamed(t *testing.T) {
	bad := with{
		"command": "apply", "scope": "- src/", "allow": "/etc/allow", "policy": "../p.yml", "max-files": "0", "max-lines": "1e3",
		"strict": "yes", "report-only": "1", "upload": "no", "artifact-name": "a/b", "retention-days": "-1",
	}
	in, err := readInputs(bad.get)
	for name := range bad {
		if err == nil || !strings.Contains(err.Error(), "`"+name+"`") {
			t.Errorf("%s is not named in: %v", name, err)
		}
	}
	if !in.upload || in.reportOnly || in.artifactName != "diffledger-gate" {
		t.Errorf("the error could not be stored: %+v", in)
	}
}

func TestActionFileDeclaresWhatIsRead(t *testing.T) {
	var action struct {
		Inputs map[string]struct{ Default string }
	}
	if err := yaml.Unmarshal([]byte(readFile(t, "../../../../action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	read := map[string]bool{}
	declared, err := readInputs(func(name string) string {
		read[name] = true
		return action.Inputs[name].Default
	})
	if got, want := slices.Sorted(maps.Keys(read)), slices.Sorted(maps.Keys(action.Inputs)); err != nil || !slices.Equal(got, want) {
		t.Errorf("read %v, declared %v: %v", got, want, err)
	}
	if unset, _ := readInputs(with{"token": declared.token}.get); !reflect.DeepEqual(unset, declared) {
		t.Errorf("the defaults differ: %+v and %+v", unset, declared)
	}
}
