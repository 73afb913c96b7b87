package sandbox

import (
	"os"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

const (
	// minSecret is the length below which a value is no secret. Masking "UTC" or
	// "true" would hide nothing, and garble the assertions.
	minSecret = 6
	// fragment is the length from which a part of a value is masked too, since
	// runners shorten, wrap and escape the values that they print.
	fragment = 10
)

// credential matches the names under which a runner, an action's inputs and
// diffledger itself hold their tokens and keys.
var credential = lazy.Compile(`(?i)^(INPUT|ACTIONS|DIFFLEDGER|GITHUB|GH)_(.*[_-])?(TOKEN|KEY|SECRET|PASSWORD|PAT)($|[_-])`)

// reserved are the variables that the sandbox sets.
var reserved = []string{"HOME", "PATH", "REPORT"}

// Env is the part of this process's environment that enters a sandbox.
type Env struct {
	// Withheld says, in a sentence each, which variables do not enter and why.
	Withheld []string

	variables []string
	// secrets has the short values whole, and every fragment of the long ones.
	secrets map[string]bool
}

// Pass picks the named variables. It withholds credentials, under whatever name.
func Pass(names []string) Env {
	env := Env{secrets: map[string]bool{}}
	credentials := credentialValues()
	for _, value := range credentials {
		env.hide(value)
	}
	for _, name := range names {
		value, set := os.LookupEnv(name)
		switch {
		case slices.Contains(reserved, name):
			env.Withheld = append(env.Withheld, name+" is not passed to the tests: the sandbox sets it")
		case credential.MatchString(name),
			slices.ContainsFunc(credentials, func(c string) bool { return strings.Contains(value, c) }):
			env.Withheld = append(env.Withheld, name+" is not passed to the tests: it holds a token or key of this job")
		case set:
			env.variables = append(env.variables, name+"="+value)
			env.hide(value)
		}
	}
	return env
}

func credentialValues() []string {
	var values []string
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value = strings.TrimSpace(value); credential.MatchString(name) && len(value) >= minSecret {
			values = append(values, value)
		}
	}
	return values
}

func (e Env) hide(value string) {
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		size := min(len(line), fragment)
		for i := 0; size >= minSecret && i+size <= len(line); i++ {
			e.secrets[line[i:i+size]] = true
		}
	}
}

// Mask hides the values that were passed, and those of credentials.
func (e Env) Mask(text string) string {
	if len(e.secrets) == 0 {
		return text
	}
	var masked strings.Builder
	hiddenTo := 0
	for i := range len(text) {
		hiding := i < hiddenTo
		for end := i + minSecret; end <= min(i+fragment, len(text)); end++ {
			if e.secrets[text[i:end]] {
				hiddenTo = max(hiddenTo, end)
			}
		}
		if i >= hiddenTo {
			masked.WriteByte(text[i])
		} else if !hiding {
			masked.WriteString("***")
		}
	}
	return masked.String()
}
