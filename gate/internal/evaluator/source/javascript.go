package source

import sitter "github.com/tree-sitter/go-tree-sitter"

var javaScript = adapter{
	"comment":                    comment,
	"string":                     literal,
	"template_string":            literal,
	"regex":                      literal,
	"jsx_text":                   literal,
	"abstract_class_declaration": func(o *outline, n *sitter.Node) { o.abstract.add(spanOf(n)) },
	"try_statement": func(o *outline, n *sitter.Node) {
		o.handle(n, "catch_clause", func(handler *sitter.Node) (*sitter.Node, bool) {
			return handler.ChildByFieldName("body"), true
		})
	},
	"call_expression": promiseCatch,
}

// promiseCatch records `promise.catch(() => ...)`.
func promiseCatch(o *outline, call *sitter.Node) {
	callee := call.ChildByFieldName("function")
	if callee == nil || o.field(callee, "property") != "catch" {
		return
	}
	arguments := parts(call.ChildByFieldName("arguments"))
	if len(arguments) != 1 {
		return
	}
	site := errorSite{
		at:      span{spanOf(callee.ChildByFieldName("property")).start, spanOf(call).end},
		guarded: spanOf(callee.ChildByFieldName("object")),
	}
	switch body := arguments[0].ChildByFieldName("body"); {
	case body == nil:
		return
	case body.Kind() == "statement_block":
		site.fate = o.fateIn(body)
	default:
		site.fate = fateOf([]string{"return " + o.text(spanOf(body))})
	}
	o.sites = append(o.sites, site)
}
