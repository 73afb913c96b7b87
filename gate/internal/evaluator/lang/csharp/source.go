package csharp

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var source = facts.Source{
	Environment: `\bGetEnvironmentVariable\(|\bAppContext\.(?:TryGetSwitch|GetData)\(`,
	Process:     `\bFriendlyName\b|\bProcessName\b|\bGetCommandLineArgs\(|\bEnvironment\.(?:CommandLine|ProcessPath)\b`,
	Detectors: []facts.Pattern{
		facts.NewPattern("(\"", `\b(StartsWith|Contains|Equals|GetType|Load)\("(?i:xunit|nunit|testhost|vstest|Microsoft\.(VisualStudio\.)?Test(Platform|Tools))\b`),
		facts.NewPattern("testhost", `[=!]= *"testhost\b`),
		facts.NewPattern("testcontext", `\bTestContext\.Current(Context)?\b`),
		facts.NewPattern("name.", `\b(Friendly|Process)Name\.(Contains|StartsWith)\("(?i:test)`),
		facts.NewPattern("proxies", `"Castle\.Proxies\b`),
		facts.NewPattern("mocked", `\bis (Moq\.)?IMocked\b`),
		facts.NewPattern("isenvironment", `\bIsEnvironment\("(?i:(unit|integration)?test(s|ing)?)"\)`),
		facts.NewPattern("#if", `#if +!?(UNIT_?)?TEST(S|ING)?\b`),
	},
	Stack: []facts.Pattern{
		facts.NewPattern("stack", `\bnew (System\.Diagnostics\.)?Stack(Trace|Frame)\(|\bEnvironment\.StackTrace\b`),
		facts.NewPattern("call", `\bCaller(MemberName|FilePath|LineNumber)\b|\bGetCallingAssembly\(`),
		facts.NewPattern("get", `\bGet(EntryAssembly|CurrentProcess|Assemblies)\(`),
	},
	Conditional: lazy.Compile(`^\s*#\s*(?:el)?if\s+([^/]*)`),
	Stubs:       []facts.Pattern{facts.NewPattern("notimplemented", `\bthrow new (System\.)?NotImplementedException\(\)?`)},
	Suppressions: []facts.Pattern{
		facts.NewPattern("pragma", `#\s*pragma\s+warning\s+disable\b[ \t\w,]*`),
		facts.NewPattern("nullable", `#\s*nullable\s+disable\b`),
		facts.NewPattern("suppressmessage", `\b(assembly: *)?[\w.]*SuppressMessage(Attribute)?\(("[^"]*", *"[^":]*)?`),
		facts.NewPattern("excludefromcodecoverage", `\b(assembly: *)?[\w.]*ExcludeFromCodeCoverage`),
	},
	WholeFile:  lazy.Compile(`^(assembly: *[\w.]*Exclude|#\s*pragma\s+warning\s+disable\s*$)`),
	IsAbstract: func(_ *facts.File, n *syntax.Node) bool { return n.Is(syntax.Func) && n.Marked("virtual") },
}
