package source

import (
	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	abstractDecorator = lazy.Compile(`^@[\w.]*(abstract\w+|overload|singledispatch\w*)\b`)
	abstractClass     = lazy.Compile(`^_?(Base|Abstract)|(Base|Mixin|Interface)\(|\b(ABC|ABCMeta|Protocol)\b`)
	broadExcept       = lazy.Compile(`^except\s*:|^except[^:]*\b(Base)?Exception\b`)
	broadSuppress     = lazy.Compile(`^(contextlib\.)?suppress\((.*, *)?(Base)?Exception[,)]`)
)

var python = adapter{
	"comment": comment,
	"string":  literal,
	"class_definition": func(o *outline, n *sitter.Node) {
		if abstractClass.MatchString(o.field(n, "name") + "(" + o.field(n, "superclasses")) {
			o.abstract.add(spanOf(n))
		}
	},
	"decorated_definition": func(o *outline, n *sitter.Node) {
		for _, part := range parts(n) {
			if abstractDecorator.MatchString(o.text(spanOf(&part))) {
				o.abstract.add(spanOf(n))
			}
		}
	},
	"try_statement": func(o *outline, n *sitter.Node) {
		o.handle(n, "except_clause", func(handler *sitter.Node) (*sitter.Node, bool) {
			all := parts(handler)
			if len(all) == 0 {
				return nil, false
			}
			return &all[len(all)-1], broadExcept.MatchString(o.text(spanOf(handler)))
		})
	},
	"with_item": func(o *outline, n *sitter.Node) {
		if at := spanOf(n); broadSuppress.MatchString(o.text(at)) {
			o.sites = append(o.sites, errorSite{at: at, guarded: at, fate: dropped})
		}
	},
}
