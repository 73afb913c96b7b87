package report

import "strings"

// code shows s as it is, in a span that nothing in it can close.
func code(s string) string {
	if s == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(inert(s), "`", `\x60`) + "`"
}

// cell is code for a table.
func cell(s string) string { return code(unbarred(s)) }

// unbarred spells out the bars, at which a table splits even inside a span.
func unbarred(s string) string { return strings.ReplaceAll(s, "|", `\x7c`) }

// fenced shows lines as they are, inside a list item.
func fenced(language, lines string) string {
	fence := "  " + strings.Repeat("`", 3)
	var b strings.Builder
	for line := range strings.SplitSeq(lines, "\n") {
		line = strings.ReplaceAll(inert(strings.ReplaceAll(line, "\t", "    ")), "```", `\x60\x60\x60`)
		b.WriteString("  " + line + "\n")
	}
	return fence + language + "\n" + b.String() + fence + "\n"
}

var markup = strings.NewReplacer(
	`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "`", "\\`",
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
)

// prose shows a sentence with its `commands` as code and nothing else as markup.
func prose(s string) string {
	var b strings.Builder
	parts := strings.Split(strings.ReplaceAll(s, "\n", " "), "`")
	for i, part := range parts {
		switch {
		case i%2 == 0:
			b.WriteString(words(part))
		case i == len(parts)-1:
			b.WriteString("\\`" + words(part))
		default:
			b.WriteString(code(part))
		}
	}
	// Two spans side by side would read as one longer delimiter.
	return strings.ReplaceAll(b.String(), "``", "` `")
}

// words puts in code whatever GitHub would turn into a link or a mention even when escaped.
func words(s string) string {
	fields := strings.Split(s, " ")
	for i, word := range fields {
		if strings.ContainsAny(word, "@#") || strings.Contains(word, "://") || strings.Contains(strings.ToLower(word), "www.") {
			fields[i] = code(word)
		} else {
			fields[i] = markup.Replace(inert(word))
		}
	}
	return strings.Join(fields, " ")
}
