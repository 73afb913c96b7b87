# What the frameworks of all languages spell alike.
languages: [all]

markers:
  - {effect: may-skip, annotation: "*[sS]kip* *SKIP* *[xX]fail* *[dD]isabled* *[qQ]uarantine* [iI]gnore* Require[A-Z]* Requires[A-Z]*"}
  - {effect: may-skip, annotation: "require_* requires_* needs_* only_* _require_* _requires_* _needs_* _only_*"}
  - {effect: may-skip, annotation: "*[wW]in*[oO]nly *[lL]inux*[oO]nly *[uU]nix*[oO]nly *[pP]osix*[oO]nly *[mM]ac*[oO]nly *[dD]arwin*[oO]nly"}
  - {effect: may-skip, annotation: "ci_only local_only cpython_only gpu_only cuda_only root_only slow_only nightly_only"}
  - {effect: may-skip, call: "*.[sS]kip[IOUW][fnhi]* *.[sS]kip_[iouw][fnhi]* *._skip_[iouw][fnhi]*"}
  - {effect: skip, option: skip Skip}

assertions:
  - {style: fail, call: fail $test.fail}
  - {style: function, call: "*.[aA]ssert *.[aA]ssert[A-Z_]* *._assert* *.__assert* *.expect[A-Z_]*"}

links:
  - {does: negate, names: not}

prefixes: [assert, to, be, is, have, has, does, not]

matchers:
  - {relation: equal, names: be equal equals eq eql equalto same sameas is deepequal deepequals exactly message value}
  - {relation: equal, names: ne, negated: true}
  - {relation: equal, names: null nil none undefined, expects: nil}
  - {relation: equal, names: defined exist error, expects: nil, negated: true}
  - {relation: equal, names: noerror nilerror succeed, expects: nil}
  - {relation: equal, names: length len size lengthof, of-length: true}
  - {relation: equal, names: empty, of-length: true, expects: "0"}
  - {relation: equal, names: zero, expects: "0"}
  - {relation: equal, names: snapshot matchsnapshot, expects: snapshot}
  - {relation: holds, names: true ok assert that}
  - {relation: holds, names: "false", negated: true}
  - {relation: exists, names: truthy}
  - {relation: exists, names: falsy blank, negated: true}
  - {relation: near, names: closeto}
  - {relation: contains, names: contain include includes subset}
  - {relation: contains, names: contains, variadic: true}
  - {relation: contains, names: startswith startwith hasprefix, variant: prefix}
  - {relation: contains, names: endswith endwith hassuffix, variant: suffix}
  - {relation: contains, names: in, reversed: true}
  - {relation: matches, names: match matches regex}
  - {relation: one-of, names: oneof anyof}
  - {relation: below, names: less lessthan below lt}
  - {relation: below, names: lessequal lessorequal lessthanorequal lessthanorequalto atmost most lte le, variant: or-equal}
  - {relation: above, names: greater greaterthan above gt}
  - {relation: above, names: greaterequal greaterorequal greaterthanorequal greaterthanorequalto atleast least gte ge, variant: or-equal}
  - {relation: above, names: positive, expects: "0"}
  - {relation: type, names: instance instanceof typeof}
  - {relation: type, names: type, reversed: true}
  - {relation: throws, names: throw throws throwerror throwsexactly throwsasync raises}
  - {relation: fails, names: fail failnow unreachable}
  - {relation: exists, names: called beencalled, variant: times}
  - {relation: equal, names: calledtimes beencalledtimes, variant: times}
  - {relation: equal, names: calledonce beencalledonce, variant: times, expects: "1"}
  - {relation: equal, names: calledwith beencalledwith, variant: arguments}
  - {relation: equal, names: calledoncewith, variant: arguments, once: true}

predicates:
  - {relation: equal, names: equals equal deepequal eq}
  - {relation: contains, names: contains containsall includes}
  - {relation: contains, names: startswith hasprefix, variant: prefix}
  - {relation: contains, names: endswith hassuffix, variant: suffix}
  - {relation: matches, names: matches}
  - {relation: equal, names: isempty, of-length: true, expects: "0"}

words:
  test-base: TestCase
  wildcard: ANY Anything AnythingOfType anything any any[A-Z]* Any
  partial: closeTo
  length: length size len
  message: match expected
  any-type: Exception BaseException Throwable RuntimeException Error object Object
  failure: AssertionError
  catch-all: AssertionError AssertionFailedError BaseException Throwable Error
  selection: slice filter
  for-each: forEach
