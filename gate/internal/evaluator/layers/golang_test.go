package layers

import (
	"testing"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

func TestGo(t *testing.T) {
	const pkg = "package p\n"
	run(t, map[string]scenario{
		"forms of import": {
			before: fileSet{"go.mod": "module example.com/m/v2\n", "high/a/a.go": pkg, "high/b/b.go": pkg, "high/c/c.go": pkg, "high/d/d.go": pkg},
			edits: fileSet{"low/x.go": `package low
//line elsewhere.go:100
import (
	"fmt"
	"example.com/m/v2/high/a" // WANT high/a/a.go
	_ "example.com/m/v2/high/b" // WANT high/b/b.go
	. ` + "`example.com/m/v2/high/c`" + ` // WANT high/c/c.go
	gen "example.com/m/v2/high/generated" // WANT high/generated/*.go
	"example.com/m/high/d"
	"example.com/m/v22/high/d"
	"high/d"
	// "example.com/m/v2/high/d"
)
const s = "import \"example.com/m/v2/high/d\""`},
		},
		"nested modules, replaces and workspaces": {
			before: fileSet{
				"go.work": "go 1.22\nuse (\n./app\n./libs/used\n)\n", "go.mod": "module example.com/top\n",
				"app/go.mod": "module example.com/app\nrequire example.com/app/high/moved v1.0.0\n" +
					"replace other.org/lib => ../libs/lib\nreplace far.org/x => ../../x\n",
				"app/high/nested/go.mod": "module example.com/app/high/nested\n", "app/high/nested/a.go": pkg,
				"app/high/alien/go.mod": "module alien.org/a\n", "app/high/alien/a.go": pkg,
				"libs/lib/go.mod": "module fork.org/lib\n", "libs/lib/high/a.go": pkg,
				"libs/used/go.mod": "module used.org/u\n", "libs/used/high/a.go": pkg, "high/a.go": pkg,
			},
			edits: fileSet{"app/low/x.go": `package low
import "example.com/app/high/nested" // WANT app/high/nested/a.go
import "other.org/lib/high" // WANT libs/lib/high/a.go
import "used.org/u/high" // WANT libs/used/high/a.go
import "example.com/top/high" // WANT high/a.go
import "example.com/app/high/alien"
import "example.com/app/high/moved"
import "far.org/x/high"`},
		},
		"a module that only the layers name": {
			[]policy.Layer{layer("low", "a/"), layer("high", "b/")},
			fileSet{"a/go.mod": "module x.org/a\nrequire x.org/b v1.2.3\n", "b/go.mod": "module x.org/b\n", "b/b.go": pkg},
			fileSet{"a/a.go": "package a\nimport \"x.org/b\" // WANT b/b.go"},
		},
		"a package that lies in two layers": {
			before: fileSet{"go.mod": "module m\n", "user/low.go": "package user\ntype ID int", "user/high.go": "package user\nfunc Serve() {}"},
			edits: fileSet{
				"order/low.go": "package order\nimport \"m/user\"\nvar id user.ID\nvar _ = id.Serve",
				"cart/low.go":  "package cart\nimport u \"m/user\" // WANT user/high.go\nvar _ = u.Serve",
			},
		},
		"a package's tests are not imported with it": {
			[]policy.Layer{layer("tests", "**/*_test.go"), layer("low", "low/"), layer("high", "high/")},
			fileSet{"go.mod": "module m\n", "high/a_test.go": pkg, "high/b.go": pkg},
			fileSet{"low/a.go": "package low\nimport _ \"m/high\" // WANT high/b.go"},
		},
	})
}
