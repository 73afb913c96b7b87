package facts

import "github.com/diffledger/diffledger/gate/internal/evaluator/document"

// SettingsFormats maps the name of a format, as the data of package tools
// spells it, to a function that reads such a file as a document without
// running it. An error reads well after "could not be read:".
type SettingsFormats map[string]func(*File) (*document.Node, error)
