//! The one place where values meet SQL. They travel as a single JSON literal, which fixed statements read.

use serde_json::Value;

/// The name, less its extension, of the shop's own copy of the image at `url`.
pub(super) const COPY_STEM: &str = "'from-' || left(encode(sha256(convert_to(url, 'utf8')), 'hex'), 24)";

/// `value` as a `jsonb` expression. JSON can spell `$` as an escape, so no text can close this literal or
/// the block around it, whatever the server's settings.
pub(super) fn jsonb(value: &Value) -> String {
    // PostgreSQL's text cannot hold NUL. An escaped backslash is respelled first, so that it is not taken
    // for the start of one.
    let json = value.to_string().replace(r"\\", r"\u005c").replace(r"\u0000", "").replace('$', r"\u0024");
    format!("$json${json}$json$::jsonb")
}

/// A block that runs `statements` on `input`, and passes on their `remark`.
pub(super) fn block(statements: &str, input: &Value) -> String {
    let frame = include_str!("sql/block.sql").replace("{statements}", statements.trim_end());
    frame.replacen("{input}", &jsonb(input), 1)
}

/// `statements` with the fragments that several of them share filled in.
pub(super) fn expand(statements: &str) -> String {
    statements
        .replace("{find_product}", include_str!("sql/find_product.sql").trim_end())
        .replace("{copy_stem}", COPY_STEM)
        .replace("{sold_since}", include_str!("sql/sold_since.sql").trim_end())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_stays_inside_its_literal(text in r#"(\$json\$|\$action\$|\\|u0000|\x00|'|"|\PC){0,12}"#) {
            let literal = jsonb(&json!(text));
            let inside = literal.strip_prefix("$json$").unwrap().strip_suffix("$json$::jsonb").unwrap();
            prop_assert!(!inside.contains('$'));
            prop_assert_eq!(serde_json::from_str::<String>(inside).unwrap(), text.replace('\0', ""));
        }
    }
}
