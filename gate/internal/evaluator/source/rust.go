package source

import (
	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	testAttribute = lazy.Compile(`^#\[(cfg\((all\()?test\b|(\w+::)*test\b)`)
	anyError      = lazy.Compile(`^Err\((_\w*|\.\.)\)$`)
	anyErrorLet   = lazy.Compile(`^let Err\((\w*|\.\.)\) =`)
	returnsError  = lazy.Compile(`\breturn Err\(|\b(bail|panic)!`)
)

var rust = adapter{
	"line_comment":       comment,
	"block_comment":      comment,
	"string_literal":     literal,
	"raw_string_literal": literal,
	"mod_item":           rustItem,
	"function_item":      rustItem,
	"impl_item":          rustItem,
	"try_expression":     func(o *outline, n *sitter.Node) { o.rustResult(n, n.NamedChild(0), passedOn) },
	"let_declaration": func(o *outline, n *sitter.Node) {
		if o.field(n, "pattern") == "_" {
			o.rustResult(n, n.ChildByFieldName("value"), absorbed)
		}
	},
	"field_expression": func(o *outline, n *sitter.Node) {
		switch o.field(n, "field") {
		case "unwrap", "expect", "map_err", "context", "with_context":
			o.rustResult(n, n.ChildByFieldName("value"), passedOn)
		case "ok", "unwrap_or_default":
			o.rustResult(n, n.ChildByFieldName("value"), absorbed)
		}
	},
	"if_expression": rustIfError,
	"match_arm": func(o *outline, n *sitter.Node) {
		if anyError.MatchString(o.field(n, "pattern")) && emptyBlock.MatchString(o.field(n, "value")) {
			o.sites = append(o.sites, errorSite{at: spanOf(n), guarded: spanOf(n), fate: dropped})
		}
	},
}

// rustItem notes an item that is compiled for tests alone.
func rustItem(o *outline, item *sitter.Node) {
	for n := item.PrevNamedSibling(); n != nil && (n.Kind() == "attribute_item" || n.IsExtra()); n = n.PrevNamedSibling() {
		if testAttribute.MatchString(o.text(spanOf(n))) {
			o.tests.add(spanOf(item))
		}
	}
}

// rustIfError records `if let Err(e) = result {...}`.
func rustIfError(o *outline, n *sitter.Node) {
	if !anyErrorLet.MatchString(o.field(n, "condition")) || o.field(n, "alternative") != "" {
		return
	}
	f := o.fateIn(n.ChildByFieldName("consequence"))
	switch body := o.field(n, "consequence"); {
	case returnsError.MatchString(body[:min(len(body), maxGuarded)]):
		f = passedOn
	case f == dropped && !emptyBlock.MatchString(body):
		f = absorbed
	}
	o.rustResult(n, n.ChildByFieldName("condition").ChildByFieldName("value"), f)
}

func (o *outline) rustResult(use, result *sitter.Node, f fate) {
	if result != nil {
		o.sites = append(o.sites, errorSite{at: spanOf(use), guarded: spanOf(result), fate: f})
	}
}
