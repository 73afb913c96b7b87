package settings

import (
	"cmp"
	"slices"
	"strings"
)

// commandKeys hold shell commands in the CI systems and task runners other than GitHub's.
var commandKeys = words("script scripts run command commands cmd cmds bash pwsh test_script")

// restraints are the ways in which those systems let a job fail, or keep it from running.
var restraints = map[string]string{
	"allow_failure: true": mayFailQuietly, "allow_failures: true": mayFailQuietly, "continueOnError: true": mayFailQuietly,
	"soft_fail: true": mayFailQuietly, "ignore_error: true": mayFailQuietly, "failure: ignore": mayFailQuietly,
	"when: manual": disabled, "when: never": disabled, "trigger: manual": disabled, "enabled: false": disabled,
	"condition: false": disabled, "skip: true": disabled, "if: false": disabled,
}

// readPipeline finds commands at any depth, each under the restraints of the blocks round it.
func (s *sheet) readPipeline(root *node) {
	for _, part := range root.all() {
		at := site{place: "job " + part.key}
		if strings.HasPrefix(part.key, ".") && !strings.Contains(s.version.Text, "extends") {
			at = at.with(disabled, at.place, part.key) // GitLab runs no hidden job
		}
		s.readStage(part, at, false)
	}
}

func (s *sheet) readStage(n *node, at site, isCommand bool) {
	if n.key != "" {
		isCommand = slices.Contains(commandKeys, n.key) || strings.HasSuffix(n.key, "_script")
	}
	if isCommand && n.value != "" {
		s.readCommands(n.value, at)
	}
	if n.key == "variables" || n.key == "env" || n.key == "environment" {
		s.readVariables(n.parts)
	}
	for _, p := range n.parts {
		if setting := p.key + ": " + p.value; restraints[setting] != "" {
			at = at.with(restraints[setting], cmp.Or(n.key, at.place), setting)
		}
	}
	for _, p := range n.parts {
		s.readStage(p, at, isCommand)
	}
}
