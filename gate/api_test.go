package gate_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A program outside this module cannot import an internal package, so it could
// not write down a type that comes from one.
func TestTheExportedAPINamesNoInternalPackage(t *testing.T) {
	names, err := filepath.Glob("*.go")
	ofCard, cardErr := filepath.Glob("card/*.go")
	if err != nil || cardErr != nil || len(names) == 0 || len(ofCard) == 0 {
		t.Fatalf("%v, %v, %v, %v", names, err, ofCard, cardErr)
	}
	names = append(names, ofCard...)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, leak := range internalNames(t, string(source)) {
			t.Errorf("%s exports %s", name, leak)
		}
	}
}

func TestInternalNamesAreFound(t *testing.T) {
	const source = `package p
import ("io"; "m/internal/a"; b "m/internal/other")
type T struct { F []a.Field; a.Embedded; R io.Reader; hidden a.Hidden }
type Alias = b.Alias
var V = a.Value
func F(func(a.Parameter)) b.Result { return a.Body }
func (T) M() *a.Method
func (unexported) M() a.Hidden
func unexported() a.Hidden`
	want := []string{"a.Field", "a.Embedded", "b.Alias", "a.Value", "a.Parameter", "b.Result", "a.Method"}
	if got := internalNames(t, source); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// internalNames lists what a file's exported declarations take from internal packages.
func internalNames(t *testing.T, source string) (found []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	internal := map[string]bool{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(imported)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		internal[name] = strings.Contains(imported+"/", "/internal/")
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil || namesExported(node.Recv.List[0].Type) {
				ast.Inspect(node.Type, visit)
			}
			return false
		case *ast.SelectorExpr:
			if pkg, ok := node.X.(*ast.Ident); ok && internal[pkg.Name] {
				found = append(found, pkg.Name+"."+node.Sel.Name)
			}
		}
		return true
	}
	ast.FileExports(file)
	ast.Inspect(file, visit)
	return found
}

func namesExported(receiver ast.Expr) bool {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.IsExported()
		}
	}
	return false
}
