package php

import (
	"errors"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/internal/lazy"
)

// settingsFormats returns the readers of the files in which the language's tools are set up.
func settingsFormats() facts.SettingsFormats { return facts.SettingsFormats{"neon": readNEON} }

var (
	neonText    = lazy.Compile(`'''(?s:.*?)'''|"""(?s:.*?)"""|'(?:[^'\n]|'')*'|"(?:[^"\\\n]|\\.)*"|(?:^|\s)#.*`)
	neonKey     = lazy.Compile(`^([\w.\\-]+)!?\s*[:=](?:\s+|$)`)
	neonInline  = lazy.Compile(`'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"|[^,\[\]{}\s][^,\[\]{}]*`)
	neonSpacing = lazy.Compile(`\s*\n\s*`)
)

// readNEON reads PHPStan's format. It is like YAML, but indents with tabs and quotes in its own way.
func readNEON(f *facts.File) (*document.Node, error) {
	// Comments go, and each string comes to stand on its first line.
	source := neonText.ReplaceAllStringFunc(f.Text, func(m string) string {
		if m[0] != '\'' && m[0] != '"' {
			return m[:strings.IndexByte(m, '#')]
		}
		return neonSpacing.ReplaceAllString(m, " ") + strings.Repeat("\n", strings.Count(m, "\n"))
	})
	type level struct {
		node   *document.Node
		indent int
	}
	root := &document.Node{Kind: document.Table, Line: 1}
	open := []level{{root, -1}}
	for i, line := range strings.Split(source, "\n") {
		rest := strings.TrimSpace(line)
		if rest == "" {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		isItem := rest == "-" || strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "-\t")
		// A list may stand as deep as its key.
		for top := open[len(open)-1]; top.indent > indent || top.indent == indent && (!isItem || top.node.Key == ""); top = open[len(open)-1] {
			open = open[:len(open)-1]
		}
		enter := func(key string) {
			parent, n := open[len(open)-1].node, &document.Node{Kind: document.Table, Key: key, Line: i + 1}
			if parent.Children = append(parent.Children, n); key == "" {
				parent.Kind = document.List
			}
			open = append(open, level{n, indent})
		}
		if isItem {
			enter("")
			rest = strings.TrimSpace(rest[1:])
			indent += 2
		}
		if m := neonKey.FindStringSubmatch(rest); m != nil {
			enter(m[1])
			rest = rest[len(m[0]):]
		}
		if len(open) > document.MaxDepth {
			return nil, errors.New("it is nested too deeply")
		}
		setNEONValue(open[len(open)-1].node, rest, i+1)
	}
	return root, nil
}

func setNEONValue(n *document.Node, text string, line int) {
	if text == "" {
		return
	}
	if n.Value == "" && n.Children == nil && n.Kind != document.List && !strings.ContainsAny(text[:1], "[{") {
		n.Kind, n.Value = document.Scalar, strings.Trim(text, `'" `)
		return
	}
	if n.Kind = document.List; text[0] == '{' {
		n.Kind = document.Table
	}
	for _, entry := range neonInline.FindAllString(text, -1) {
		child := &document.Node{Kind: document.Scalar, Line: line}
		if m := neonKey.FindStringSubmatch(entry); m != nil {
			child.Key, entry = m[1], entry[len(m[0]):]
		}
		child.Value = strings.Trim(entry, `'" `)
		n.Children = append(n.Children, child)
	}
}
