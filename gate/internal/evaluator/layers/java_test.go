package layers

import (
	"path"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

// classes adds a source file under a root for each qualified name.
func classes(set fileSet, root, names string) fileSet {
	for name := range strings.FieldsSeq(names) {
		dot := strings.LastIndex(name, ".")
		set[path.Join(root, strings.ReplaceAll(name, ".", "/")+".java")] =
			"/* This package is free; enjoy. */\npackage " + name[:dot] + ";\npublic class " + name[dot+1:] + " {}\n"
	}
	return set
}

func TestJava(t *testing.T) {
	app := classes(fileSet{}, "src", "x.high.A x.high.B x.high.C x.high.D x.high.E x.high.sub.F")
	run(t, map[string]scenario{
		"forms of import": {before: app, edits: fileSet{"src/x/low/X.java": `package x.low;
import java.util.List;
import x.high.A; // WANT src/x/high/A.java
import x.high.B.Inner; // WANT src/x/high/B.java
import static x.high.C.helper; // WANT src/x/high/C.java
import static x.high.D.*; // WANT src/x/high/D.java
import x . high . sub . *; // WANT src/x/high/sub/F.java
import org.x.high.E;
class X {}`}},
		"fully qualified names": {before: app, edits: fileSet{"src/x/low/X.java": `package x.low;
@x.high.A // WANT src/x/high/A.java
class X extends x.high.B<String> { // WANT src/x/high/B.java
	Object c = new x.high.C.Inner(); // WANT src/x/high/C.java
	int d = x.high.D.make().size; // WANT src/x/high/D.java
	Runnable e = x.high.E::run; // WANT src/x/high/E.java
	Object f = x.high.sub.F.class; // WANT src/x/high/sub/F.java
}`}},
		"strings, comments and variables": {before: app, edits: fileSet{"src/x/low/X.java": `package x.low;
// import x.high.A;
/** See {@link x.high.B}. */
class X {
	String s = "x.high.C", t = """
		import x.high.D;
		""";
	int f(Point x) { return x.high.E; }
}`}},
		"Maven modules": {
			before: classes(fileSet{"pom.xml": "<modules><module>core</module><module>apps</module></modules>", "apps/pom.xml": "<module>web</module>"},
				"apps/web/src/main/java", "x.high.A"),
			edits: fileSet{"core/src/main/java/x/low/X.java": "package x.low;\nimport x.high.A; // WANT apps/web/src/main/java/x/high/A.java"},
		},
		"Gradle projects, and tests that see their module": {
			before: classes(classes(fileSet{"settings.gradle.kts": `include(":core", ":apps:web")`}, "apps/web/src/main/java", "x.high.A"), "core/src/main/java", "x.high.B"),
			edits: fileSet{"core/src/test/java/x/low/X.java": `package x.low;
import x.high.A; // WANT apps/web/src/main/java/x/high/A.java
import x.high.B; // WANT core/src/main/java/x/high/B.java`},
		},
		"modules that only the layers name, and one name in two of them": {
			[]policy.Layer{layer("core", "core/"), layer("web", "web/**")},
			classes(classes(fileSet{"web/src/main/java/y/C.java": "package other.y;"}, "web/src/main/java", "x.A x.B"), "core/src/main/java", "x.B"),
			fileSet{"core/src/main/java/z/X.java": "package z;\nimport x.A; // WANT web/src/main/java/x/A.java\nimport x.B;\nimport y.C;"},
		},
		"a wildcard on a package that lies in two layers": {
			[]policy.Layer{layer("model", "**/*Model.java"), layer("view", "**/*View.java")},
			classes(fileSet{}, "src", "user.UserModel user.UserView"),
			fileSet{
				"src/a/AModel.java": "package a;\nimport user.*;\nclass AModel { UserModel m; }",
				"src/a/BModel.java": "package a;\nimport user.*; // WANT src/user/UserView.java\nclass BModel { UserView v; }",
			},
		},
		"a wildcard that is spelled out": {
			before: classes(fileSet{"src/x/low/X.java": "package x.low;\nimport x.high.*;\n"}, "src", "x.high.A x.high.B"),
			edits:  fileSet{"src/x/low/X.java": "package x.low;\nimport x.high.B;\n"},
		},
	})
}
