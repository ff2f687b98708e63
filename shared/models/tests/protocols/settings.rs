//! The environment's choice of models. Nothing here makes a call.

use shopwright_protocol::{Price, Tier};

use crate::provider::{KEY, models};

const LOCAL: (&str, &str) = ("SHOPWRIGHT_MODEL_URL", "http://127.0.0.1:8080/v1");
const REMOTE: (&str, &str) = ("SHOPWRIGHT_MODEL_URL", "https://models.example/v1");

#[test]
fn any_one_key_gives_three_priced_tiers() {
    for variable in ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "GEMINI_API_KEY"] {
        let models = models(&[(variable, &format!(" \"{KEY}\"\r\n"))]).unwrap();
        let rates =
            [Tier::Simple, Tier::Medium, Tier::Complex].map(|tier| models.for_tier(tier).price.rates.output);
        assert!(0 < rates[0] && rates[0] < rates[1] && rates[1] < rates[2], "{variable}");
        assert!(!format!("{models:?}").contains(KEY));
    }
}

#[test]
fn an_endpoint_wins_over_a_key_and_is_free_on_loopback() {
    let models = models(&[("ANTHROPIC_API_KEY", KEY), LOCAL, ("SHOPWRIGHT_MODEL", "a, b ,c")]).unwrap();
    assert_eq!(
        (&*models.for_tier(Tier::Medium).id, models.by_id("c").unwrap().price),
        ("b", Price::default())
    );
    assert_eq!([Tier::Simple, Tier::Complex].map(|tier| &*models.for_images(tier).id), ["b", "c"]);
}

#[test]
fn each_tier_may_have_its_price() {
    let models = models(&[
        REMOTE,
        ("SHOPWRIGHT_MODEL", "a,b,c"),
        ("SHOPWRIGHT_MODEL_PRICE", "0.1,0.5; $2, $10; 4,20,0.2,5"),
    ]);
    let rates = models.unwrap().for_tier(Tier::Medium).price.rates;
    assert_eq!((rates.input, rates.output, rates.cache_read), (2_000_000, 10_000_000, 2_000_000));
}

#[test]
fn a_wrong_setting_names_what_to_set() {
    let cases: [(&[_], _, _); 9] = [
        (&[("OPENAI_API_KEY", " ")], "no_model_key", "ANTHROPIC_API_KEY"),
        (&[("OPENAI_API_KEY", "two words")], "bad_model_setting", "OPENAI_API_KEY"),
        (&[REMOTE, ("SHOPWRIGHT_MODEL", "mystery")], "unknown_model_price", "SHOPWRIGHT_MODEL_PRICE"),
        (&[REMOTE], "bad_model_setting", "SHOPWRIGHT_MODEL "),
        (&[LOCAL, ("SHOPWRIGHT_MODEL", "a,b")], "bad_model_setting", "simple,medium,complex"),
        (&[LOCAL, ("SHOPWRIGHT_MODEL_API", "grpc")], "bad_model_setting", "chat, responses or anthropic"),
        (&[LOCAL, ("SHOPWRIGHT_MODEL_PRICE", "-1,2")], "bad_model_setting", "SHOPWRIGHT_MODEL_PRICE"),
        (&[LOCAL, ("SHOPWRIGHT_MODEL_MAX_OUTPUT", "0")], "bad_model_setting", "above zero"),
        (&[("SHOPWRIGHT_MODEL_URL", "localhost:8080")], "bad_model_setting", "http://"),
    ];
    for (variables, code, advice) in cases {
        let error = models(variables).unwrap_err();
        assert!(error.code == code && error.to_string().contains(advice), "{variables:?}: {error}");
    }
}
