# Ginkgo, with Gomega's assertions.
languages: [Go]

declarations:
  - {role: group, call: Describe Context When}
  - {role: group, call: FDescribe FContext FWhen, effect: focus}
  - {role: group, call: "[PX]Describe [PX]Context [PX]When", effect: skip}
  - {role: test, call: It Specify}
  - {role: test, call: FIt FSpecify, effect: focus}
  - {role: test, call: "[PX]It [PX]Specify", effect: skip}

markers:
  - {effect: skip, call: Skip}

assertions:
  - {style: chain, call: "*.Expect *.Eventually *.Consistently"}

links:
  - {does: apply, names: To Should}
  - {does: apply-not, names: ToNot NotTo ShouldNot}

matchers:
  - {relation: matches, names: matchregexp}
  - {relation: contains, names: containelement containelements havekey havekeywithvalue}
  - {relation: equal, names: equivalentto identicalto matchjson matchyaml matcherror}
  - {relation: equal, names: consistof, variant: lenient, variadic: true}
  - {relation: equal, names: occurred, expects: nil, negated: true, incidental: true}
  - {relation: contains, names: containsubstring}
  - {relation: equal, names: exactelements, variadic: true}
  - {relation: one-of, names: elementof, variadic: true}
  - {relation: contains, names: prefix, variant: prefix}
  - {relation: contains, names: suffix, variant: suffix}
