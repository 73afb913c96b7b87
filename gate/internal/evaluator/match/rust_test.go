package match_test

import "testing"

const rustTotal = `    #[test]
    fn adds() {
        let got = total(&[2, 3]).unwrap();
        assert_eq!(got, 5, "sum of {}", "two");
    }
`

const rustSource = `pub fn total(items: &[u32]) -> Option<u32> {
    assert!(items.len() < 100);
    Some(items.iter().sum())
}

#[cfg(test)]
mod tests {
    use super::*;

` + rustTotal + `
    #[tokio::test]
    async fn pays() {
        assert!(matches!(pay().await, Err(Error::Empty)));
        assert!(elapsed() < Duration::from_millis(50));
        for (text, want) in [("pear", "PEAR"), ("fig", "FIG")] {
            assert_eq!(upper(text), want);
        }
    }

    with_each_runtime! {
        #[test]
        #[should_panic(expected = "too many")]
        fn overflows() {
            total(&[1; 200]);
        }
    }
}
`

func TestRust(t *testing.T) {
	const (
		head  = "    #[test]\n    fn adds"
		equal = `assert_eq!(got, 5, "sum of {}", "two");`
	)
	add := func(code string) string { return code + "\n" + head }
	runEdits(t, "src/cart.rs", rustSource, []edit{
		{"deleted", deleted, rustTotal, ""},
		{"attribute removed", deleted, head, "    fn adds"},
		{"attribute removed inside a macro", deleted, "        #[test]\n        #[should", "        #[should"},
		{"renamed", clean, "fn adds", "fn sums"},
		{"row dropped", deleted, `, ("fig", "FIG")`, ""},
		{"no longer parses", deleted, "fn adds() {", "fn adds( {"},

		{"ignore", skipped, head, "    #[ignore]\n" + head},
		{"ignore with a reason", skipped, head, "    #[ignore = \"later\"]\n" + head},
		{"cfg_attr", skipped, head, "    #[cfg_attr(miri, ignore)]\n" + head},
		{"cfg", skipped, head, "    #[cfg(not(windows))]\n" + head},
		{"module behind a feature", skipped, "cfg(test)", "cfg(all(test, feature = \"slow\"))"},
		{"module never compiled", skipped, "cfg(test)", "cfg(any())"},
		{"should_panic", skipped, head, "    #[should_panic]\n" + head},
		{"early return", skipped, equal, "return;\n" + equal},
		{"harmless attribute", clean, head, "    #[allow(deprecated)]\n" + head},
		{"guard on a new test", clean, head, add("#[test]\n#[cfg_attr(miri, ignore)]\nfn empty() { assert_eq!(total(&[]), Some(0)); }")},

		{"assertion removed", removed, equal, `println!("{got}");`},
		{"the product's own assertion", clean, "    assert!(items.len() < 100);\n", ""},
		{"equality becomes a bound", weakened, equal, "assert!(got >= 5);"},
		{"assert_ne", weakened, equal, "assert_ne!(got, 0);"},
		{"assert with ==", clean, equal, "assert!(5 == got);"},
		{"another variant allowed", weakened, "Err(Error::Empty)", "Err(Error::Empty) | Ok(())"},
		{"any error", weakened, "Err(Error::Empty)", "Err(_)"},
		{"is_err", weakened, "matches!(pay().await, Err(Error::Empty))", "pay().await.is_err()"},
		{"longer limit", weakened, "from_millis(50)", "from_secs(5)"},
		{"any panic", weakened, `(expected = "too many")`, ""},

		{"new test of a constant", nothing, head, add("#[test]\nfn works() { assert!(true); }")},
		{"new test that unwraps", clean, head, add("#[test]\nfn works() { total(&[]).unwrap(); }")},
		{"new test with a macro of its own", clean, head, add("#[test]\nfn works() { round_trip!(\"a\"); }")},
	})
}
