package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/diffledger/diffledger/internal/text"
)

const maxSettings = 1 << 20

// Install merges diffledger into a host's settings, and returns the bytes to
// write to host.SettingsPath(). It reads and writes no file itself.
//
// settings is that file's present content, or empty if there is none. policy
// is the content of the policy file, or empty: only OpenCode uses it, for its
// `commands`.
//
// What is there keeps its order and, but for diffledger's own entries as an
// earlier release wrote them, its value. If nothing is missing, settings
// comes back byte for byte, so bytes.Equal tells whether to write. Settings
// that cannot be merged without loss, such as those with comments, are an error.
func Install(host Host, settings, policy []byte) ([]byte, error) {
	if host.SettingsPath() == "" {
		return nil, fmt.Errorf("%q is no known agent: choose claude, codex, copilot or opencode", host)
	}
	merged, err := install(host, settings, policy)
	if err != nil {
		return nil, fmt.Errorf("%s was left as it is: %w", host.SettingsPath(), err)
	}
	return merged, nil
}

func install(host Host, settings, policy []byte) ([]byte, error) {
	source, err := text.Read(bytes.NewReader(settings), maxSettings)
	if err != nil {
		return nil, err
	}
	var root object
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(source), "{}")), &root); err != nil {
		if syntax := new(*json.SyntaxError); errors.As(err, syntax) {
			line := 1 + strings.Count(strings.TrimSpace(source)[:(*syntax).Offset], "\n")
			err = fmt.Errorf("line %d is not plain JSON, which has no comments or trailing commas: %w", line, err)
		}
		return nil, err
	}
	before := encode(root)
	if host == OpenCode {
		err = addPermissions(&root, policy)
	} else {
		err = addHooks(&root, host)
	}
	if err != nil || bytes.Equal(before, encode(root)) {
		return settings, err
	}
	return layOutLike(source, encode(root))
}

// layOutLike indents and ends lines as the source does.
func layOutLike(source string, compact []byte) ([]byte, error) {
	indent := "  "
	if found := regexp.MustCompile(`\n([ \t]+)"`).FindStringSubmatch(source); found != nil {
		indent = found[1]
	}
	var out bytes.Buffer
	err := json.Indent(&out, append(compact, '\n'), "", indent)
	if strings.Contains(source, "\r\n") {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), err
	}
	return out.Bytes(), err
}
