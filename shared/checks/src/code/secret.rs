//! No key may be committed, or read from a variable that Next.js sends to the browser.

use std::sync::LazyLock;

use regex::Regex;

use super::{Fault, Rule, Source, pattern};
use crate::secrets;

static PUBLISHED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"process\.env\.NEXT_PUBLIC_([A-Z_]*(?:SECRET|SERVICE_ROLE|PRIVATE_KEY)(?:_[A-Z_]+)?)(?-u:\b)")
});

pub(super) fn check(source: &Source) -> Vec<Fault> {
    let written = secrets::find(source.text).into_iter().map(|secret| Fault {
        rule: Rule::Secret,
        offset: secret.range.start,
        message: format!(
            "A secret ({}) is written into this file. Remove it, read `process.env.{}` in server code instead, \
             and ask the owner to set that variable in the project's secrets.",
            secret.kind,
            secret.variable.unwrap_or("<NAME>"),
        ),
        evidence: source.text[secret.range].to_owned(),
    });
    let published = PUBLISHED.captures_iter(source.text).filter(|_| source.outline.is_some()).map(|found| Fault {
        rule: Rule::Secret,
        offset: found.get_match().start(),
        evidence: found[0].to_owned(),
        message: format!(
            "Every visitor can read a `NEXT_PUBLIC_` variable. Use `process.env.{}`, in server code only.",
            &found[1]
        ),
    });
    written.chain(published).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{code::tests::found, secrets::tests::fake};

    #[test]
    fn names_the_variable_and_never_the_key() {
        let key = fake("sk_live_", 32);
        for path in ["lib/stripe.ts", "README.md", ".env.example"] {
            let findings = found(Rule::Secret, path, &format!("\nconst key = '{key}';"));
            assert!(findings[0].starts_with(&format!("{path}:2:")));
            assert!(findings[0].contains("process.env.STRIPE_SECRET_KEY") && !findings[0].contains(&key));
        }
    }

    #[test]
    fn a_secret_may_not_be_a_public_variable() {
        let read = |name: &str| found(Rule::Secret, "a.ts", &format!("process.env.NEXT_PUBLIC_{name};"));
        assert!(read("SUPABASE_SERVICE_ROLE_KEY")[0].contains("`process.env.SUPABASE_SERVICE_ROLE_KEY`"));
        assert_eq!(read("SUPABASE_PUBLISHABLE_KEY"), [""; 0]);
        assert_eq!(read("SECRETARY_EMAIL"), [""; 0]);
    }
}
