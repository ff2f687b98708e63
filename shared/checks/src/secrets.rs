//! Finds keys and passwords in text, so that none is committed, stored or sent to a model.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use regex::bytes;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// What it is, such as "Stripe secret key".
    pub kind: &'static str,
    /// The environment variable in which it belongs, where there is a conventional one.
    pub variable: Option<&'static str>,
    /// Its bytes in the text.
    pub range: Range<usize>,
}

/// The secrets in `text`, in order and without overlaps. Keys that are public by design, such as
/// publishable keys and Supabase's `anon` token, and stand-ins such as `sk_live_xxxx`, are not secrets.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found: Vec<Secret> = MATCHERS
        .iter()
        .flat_map(|(shape, pattern)| {
            pattern.captures_iter(text.as_bytes()).filter_map(move |captures| {
                let range = captures.name("secret").or(captures.get(0))?.range();
                let secret = Secret { kind: shape.kind, variable: shape.variable, range: range.clone() };
                (shape.is_real)(text.get(range)?).then_some(secret)
            })
        })
        .collect();
    // The sort is stable, so of two shapes that start together the more specific one names the secret.
    found.sort_by_key(|secret| secret.range.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
    found
}

/// `text` with each secret replaced by its kind, as in `[Stripe secret key removed]`.
pub fn mask(text: &str) -> String {
    let mut masked = text.to_owned();
    for secret in find(text).into_iter().rev() {
        masked.replace_range(secret.range, &format!("[{} removed]", secret.kind));
    }
    masked
}

struct Shape {
    kind: &'static str,
    variable: Option<&'static str>,
    /// The secret is the group named `secret`, or else the whole match.
    pattern: &'static str,
    is_real: fn(&str) -> bool,
}

const fn key(kind: &'static str, variable: &'static str, pattern: &'static str) -> Shape {
    Shape { kind, variable: Some(variable), pattern, is_real: looks_random }
}

/// Most specific first.
const SHAPES: &[Shape] = &[
    key("Shopwright key", "SHOPWRIGHT_API_KEY", r"\bsw[ki]_[0-9a-f]{64}\b"),
    key("Stripe secret key", "STRIPE_SECRET_KEY", r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{20,}"),
    key("Stripe webhook secret", "STRIPE_WEBHOOK_SECRET", r"\bwhsec_[A-Za-z0-9+/=]{24,}"),
    key("Supabase secret key", "SUPABASE_SECRET_KEY", r"\bsb_secret_[\w-]{20,}"),
    key("Supabase access token", "SUPABASE_ACCESS_TOKEN", r"\bsbp_\w{32,}"),
    key("Anthropic API key", "ANTHROPIC_API_KEY", r"\bsk-ant-[\w-]{24,}"),
    key("OpenRouter API key", "OPENROUTER_API_KEY", r"\bsk-or-[\w-]{32,}"),
    key("OpenAI API key", "OPENAI_API_KEY", r"\bsk-(?:(?:proj|svcacct|admin)-[\w-]{32,}|[A-Za-z0-9]{32,})"),
    key("Google API key", "GOOGLE_API_KEY", r"\bAIza[\w-]{35,}"),
    key("Google client secret", "GOOGLE_CLIENT_SECRET", r"\bGOCSPX-[\w-]{24,}"),
    key(
        "GitHub token",
        "GITHUB_TOKEN",
        r"\bg(?:hs_\d+_[\w.-]{36,}[\w-]|h[pousr]_[A-Za-z0-9]{36,}|ithub_pat_\w{40,})",
    ),
    key("GitLab token", "GITLAB_TOKEN", r"\bglpat-[\w-]{20,}"),
    key("Netlify token", "NETLIFY_AUTH_TOKEN", r"\bnf[pcoub]_[A-Za-z0-9]{32,}"),
    key("npm token", "NPM_TOKEN", r"\bnpm_[A-Za-z0-9]{36,}"),
    key("AWS access key", "AWS_ACCESS_KEY_ID", r"\bA[KS]IA[A-Z2-7]{16}\b"),
    key("Shopify token", "SHOPIFY_ACCESS_TOKEN", r"\bshp(?:at|ca|pa|ss)_[a-fA-F0-9]{32,}"),
    key("WooCommerce secret", "WOOCOMMERCE_SECRET", r"\bcs_[a-f0-9]{40}\b"),
    key("SendGrid API key", "SENDGRID_API_KEY", r"\bSG\.[\w-]{20,}\.[\w-]{32,}"),
    key("Resend API key", "RESEND_API_KEY", r"\bre_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}\b"),
    key("Slack token", "SLACK_TOKEN", r"\bxox[abprs]-[\w-]{24,}"),
    key("Slack webhook", "SLACK_WEBHOOK_URL", r"https://hooks\.slack\.com/services/[\w/]{40,}"),
    Shape {
        kind: "Supabase service-role key",
        variable: Some("SUPABASE_SECRET_KEY"),
        pattern: r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}",
        is_real: bypasses_row_security,
    },
    Shape {
        kind: "private key",
        variable: None,
        // The body may be a string literal with `\n` in it, and a pasted key may be cut short.
        pattern: r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\\rn]*[A-Za-z0-9+/]{32}[\w+/=\s\\]*(?:-----END [A-Z ]*-----)?",
        is_real: |_| true,
    },
    Shape {
        kind: "password",
        variable: None,
        pattern: r#"://[\w.%+-]*:(?<secret>[^\s/"'`]{4,})@(?:[\w-]+\.)+[a-z]{2,}\b"#,
        is_real: |password| !is_stand_in(password) && !password.starts_with(['$', '<', '[', '{', '*']),
    },
    Shape {
        kind: "secret value",
        variable: None,
        pattern: r#"(?i:secret(?:_?access)?(?:_?key)?|private_?key|passw(?:or)?d|(?:auth|access)_?token)["']?[ \t]*[:=][ \t]*["'`]?(?<secret>[\w+/=-]{24,})(?:["'`\s]|$)"#,
        is_real: |value| looks_random(value) && value.bytes().filter(u8::is_ascii_digit).count() >= 3,
    },
];

/// Keys are ASCII, and byte patterns without Unicode compile several times faster.
static MATCHERS: LazyLock<Vec<(&Shape, bytes::Regex)>> = LazyLock::new(|| {
    let compile = |pattern| bytes::RegexBuilder::new(pattern).unicode(false).build();
    SHAPES.iter().map(|shape| (shape, compile(shape.pattern).expect("the pattern is valid"))).collect()
});

fn is_stand_in(value: &str) -> bool {
    const MARKS: &[&str] =
        &["xxxxx", "your_", "your-", "example", "placeholder", "changeme", "password", "abcdefg", "1234567"];
    let value = value.to_ascii_lowercase();
    matches!(value.as_str(), "pass" | "secret") || MARKS.iter().any(|mark| value.contains(mark))
}

fn looks_random(value: &str) -> bool {
    let tail = &value.as_bytes()[value.len().saturating_sub(20)..];
    tail.iter().collect::<BTreeSet<_>>().len() >= 6 && !is_stand_in(value)
}

fn bypasses_row_security(token: &str) -> bool {
    let claims = token.split('.').nth(1).and_then(|claims| URL_SAFE_NO_PAD.decode(claims).ok());
    let claims = claims.and_then(|claims| serde_json::from_slice::<serde_json::Value>(&claims).ok());
    claims.is_some_and(|claims| claims["role"] == "service_role")
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Keys are put together here so that no scanner takes this file for a leak.
    pub(crate) fn fake(prefix: &str, length: usize) -> String {
        prefix.chars().chain("q7Zk2Rw9Tb4Nm6Vc3Hd8".chars().cycle().take(length)).collect()
    }

    fn token(role: &str) -> String {
        let part = |json: String| URL_SAFE_NO_PAD.encode(json);
        let claims = part(format!(r#"{{"iss":"supabase","role":"{role}"}}"#));
        format!("{}.{claims}.{}", part(r#"{"alg":"HS256"}"#.into()), fake("", 43))
    }

    #[test]
    fn names_each_kind_and_masks_all_of_it() {
        let pem = format!("-----BEGIN {0}-----\n{1}\n{1}\n-----END {0}-----", "PRIVATE KEY", fake("", 64));
        for (secret, kind) in [
            (fake("sk_live_", 99), "Stripe secret key"),
            (fake("rk_test_", 24), "Stripe secret key"),
            (fake("whsec_", 32), "Stripe webhook secret"),
            (fake("sb_secret_", 31), "Supabase secret key"),
            (fake("sbp_", 40), "Supabase access token"),
            (token("service_role"), "Supabase service-role key"),
            (fake("sk-ant-api03-", 95), "Anthropic API key"),
            (fake("sk-or-v1-", 64), "OpenRouter API key"),
            (fake("sk-proj-", 120), "OpenAI API key"),
            (fake("AIza", 35), "Google API key"),
            (fake("ghp_", 36), "GitHub token"),
            (format!("ghs_123456_{}", token("app")), "GitHub token"),
            (fake("github_pat_", 82), "GitHub token"),
            (fake("nfp_", 36), "Netlify token"),
            (format!("AKIA{}", "Q7ZK2RW5TB4NM6VC"), "AWS access key"),
            (format!("swk_{}", "9f3a61c07be4d258".repeat(4)), "Shopwright key"),
            (pem, "private key"),
        ] {
            assert_eq!(mask(&format!("Clé : «{secret}», merci")), format!("Clé : «[{kind} removed]», merci"));
        }
    }

    #[test]
    fn masks_only_the_value_of_an_address_or_assignment() {
        assert_eq!(
            mask("postgresql://postgres.abc:T9v@kq2é@aws-0.pooler.supabase.com:6543/postgres"),
            "postgresql://postgres.abc:[password removed]@aws-0.pooler.supabase.com:6543/postgres"
        );
        assert_eq!(mask(&fake("AWS_SECRET_ACCESS_KEY=", 40)), "AWS_SECRET_ACCESS_KEY=[secret value removed]");
        assert_eq!(
            mask(&fake("STRIPE_SECRET_KEY=sk_live_", 40)),
            "STRIPE_SECRET_KEY=[Stripe secret key removed]"
        );
    }

    #[test]
    fn leaves_public_keys_and_stand_ins() {
        for text in [
            &token("anon"),
            &fake("pk_live_", 99),
            &fake("sb_publishable_", 31),
            &fake("desk-", 40),
            "sk_live_xxxxxxxxxxxxxxxxxxxxxxxx",
            "STRIPE_WEBHOOK_SECRET=whsec_000000000000000000000000000000",
            "SUPABASE_SECRET_KEY=sb_secret_your_key_goes_right_here",
            "postgresql://postgres:[YOUR-PASSWORD]@db.abc.supabase.co:5432/postgres",
            "postgres://user:${password}@db.shop.com/main",
            "postgres://postgres:postgres@127.0.0.1:54322/postgres",
            "const secret = process.env.STRIPE_WEBHOOK_SECRET;",
            "password: validatedPasswordFromSignUpForm,",
            "https://fonts.googleapis.com/css2?family=Inter:wght@400",
            r#"pem.replace("-----BEGIN PRIVATE KEY-----", "")"#,
        ] {
            assert_eq!(find(text), [], "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_surrounding_text_lets_a_key_through(before in "\\PC{0,20}", after in "\\PC{0,20}") {
            let key = fake("sk_live_", 32);
            let masked = mask(&format!("{before} {key} {after}"));
            prop_assert!(!masked.contains(&key[8..]));
            prop_assert_eq!(mask(&masked), masked);
        }
    }
}
