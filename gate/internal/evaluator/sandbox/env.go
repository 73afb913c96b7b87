package sandbox

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
)

// minSecret is the length below which a value is no secret. Masking "UTC" or
// "true" would hide nothing, and garble the assertions.
const minSecret = 6

// credential matches the names under which a runner, an action's inputs and
// diffledger itself hold their tokens and keys.
var credential = regexp.MustCompile(`(?i)^(INPUT|ACTIONS|DIFFLEDGER|GITHUB|GH)_(.*[_-])?(TOKEN|KEY|SECRET|PASSWORD|PAT)($|[_-])`)

// reserved are the variables that the sandbox sets.
var reserved = []string{"HOME", "PATH", "REPORT"}

// Env is the part of this process's environment that enters a sandbox.
type Env struct {
	// Withheld says, in a sentence each, which variables do not enter and why.
	Withheld []string

	variables []string
	masker    *strings.Replacer
}

// Pass picks the named variables. It withholds credentials, under whatever name.
func Pass(names []string) Env {
	var env Env
	credentials := credentialValues()
	secrets := slices.Clone(credentials)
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
			// A runner may indent the lines of a value, or print one alone.
			secrets = append(append(secrets, value), strings.Split(value, "\n")...)
		}
	}
	env.masker = masker(secrets)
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

func masker(secrets []string) *strings.Replacer {
	// The longest goes first, since one value can be the start of another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) >= minSecret {
			pairs = append(pairs, secret, "***")
		}
	}
	return strings.NewReplacer(pairs...)
}

// Mask hides the values that were passed, and those of credentials.
func (e Env) Mask(text string) string {
	if e.masker == nil {
		return text
	}
	return e.masker.Replace(text)
}
