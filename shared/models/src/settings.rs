//! Chooses the provider and its models from the environment.

use std::{str::FromStr, sync::Arc, time::Duration};

use secrecy::SecretString;
use shopwright_protocol::{Context, Error, Price, Result, Tier};
use url::Url;

use crate::{
    Model,
    endpoint::{Api, Endpoint, is_loopback},
    prices,
};

const DEFAULT_STALL_SECONDS: f64 = 300.0;
const PRESET_MAX_OUTPUT: u32 = 64_000;
/// Low enough that a model we know nothing about is likely to accept it.
const OTHER_MAX_OUTPUT: u32 = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provider {
    Anthropic,
    OpenAi,
    OpenRouter,
    Gemini,
    Other,
}

impl Provider {
    pub(crate) fn key_variable(self) -> &'static str {
        match self {
            Self::Anthropic => "ANTHROPIC_API_KEY",
            Self::OpenAi => "OPENAI_API_KEY",
            Self::OpenRouter => "OPENROUTER_API_KEY",
            Self::Gemini => "GEMINI_API_KEY",
            Self::Other => "SHOPWRIGHT_MODEL_KEY",
        }
    }

    pub(crate) fn reports_cost(self) -> bool {
        self == Self::OpenRouter
    }
}

struct Preset {
    provider: Provider,
    api: Api,
    url: &'static str,
    tiers: [&'static str; 3],
}

/// The first whose key is set is used.
const PRESETS: [Preset; 4] = [
    Preset {
        provider: Provider::Anthropic,
        api: Api::Anthropic,
        url: "https://api.anthropic.com",
        tiers: ["claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"],
    },
    Preset {
        provider: Provider::OpenAi,
        api: Api::Responses,
        url: "https://api.openai.com/v1",
        tiers: ["gpt-6-luna", "gpt-6.2-sol", "gpt-6.3-astra"],
    },
    Preset {
        provider: Provider::OpenRouter,
        api: Api::Chat,
        url: "https://openrouter.ai/api/v1",
        tiers: ["anthropic/claude-haiku-5.5", "anthropic/claude-sonnet-5.6", "anthropic/claude-opus-5.6"],
    },
    Preset {
        provider: Provider::Gemini,
        api: Api::Chat,
        url: "https://generativelanguage.googleapis.com/v1beta/openai",
        tiers: ["gemini-3.5-flash-lite", "gemini-3.8-flash", "gemini-4-carbon"],
    },
];

/// The models of one provider, by tier.
#[derive(Clone, Debug)]
pub struct Models {
    tiers: [Model; 3],
    vision: Option<Model>,
}

impl Models {
    pub fn from_env(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let env = Env(&variable);
        let (provider, api, url, preset_tiers) = match env.get("SHOPWRIGHT_MODEL_URL") {
            Some(typed) => (Provider::Other, env.api()?, parse_url(&typed)?, None),
            None => {
                let is_chosen = |preset: &&Preset| env.get(preset.provider.key_variable()).is_some();
                let preset = PRESETS.iter().find(is_chosen).ok_or_else(no_key)?;
                let url = preset.url.parse().context("a provider's address")?;
                (preset.provider, preset.api, url, Some(preset.tiers))
            }
        };
        let ids = match (env.get("SHOPWRIGHT_MODEL"), preset_tiers) {
            (Some(typed), _) => {
                per_tier(&typed, ',').ok_or_else(|| bad_setting("SHOPWRIGHT_MODEL", MODEL_FORM))?
            }
            (None, Some(tiers)) => tiers.map(String::from),
            // A local server usually serves one model, whatever it is called.
            (None, None) if is_loopback(&url) => ["default"; 3].map(String::from),
            (None, None) => return Err(bad_setting("SHOPWRIGHT_MODEL", MODEL_FORM)),
        };
        let stall = env.positive("SHOPWRIGHT_MODEL_STALL_SECONDS")?.unwrap_or(DEFAULT_STALL_SECONDS);
        let stall = Duration::try_from_secs_f64(stall).unwrap_or(Duration::MAX);
        let endpoint = Arc::new(Endpoint::new(provider, api, &url, env.key(provider)?, stall)?);
        let max_output = env.positive("SHOPWRIGHT_MODEL_MAX_OUTPUT")?;
        let set_prices = env.prices()?;

        let model = |id: &str, tier: Tier| {
            let is_preset = preset_tiers.is_some_and(|tiers| tiers.contains(&id));
            let price = set_prices.map(|prices| prices[tier as usize]).or_else(|| prices::listed(id));
            let price =
                price.or_else(|| is_loopback(&url).then(Price::default)).ok_or_else(|| unknown_price(id))?;
            let max_output =
                max_output.unwrap_or(if is_preset { PRESET_MAX_OUTPUT } else { OTHER_MAX_OUTPUT });
            Result::<_>::Ok(Model {
                id: id.into(),
                price,
                max_output,
                takes_effort: is_preset,
                endpoint: endpoint.clone(),
            })
        };
        let [simple, medium, complex] = &ids;
        Ok(Self {
            tiers: [
                model(simple, Tier::Simple)?,
                model(medium, Tier::Medium)?,
                model(complex, Tier::Complex)?,
            ],
            vision: env.get("SHOPWRIGHT_VISION_MODEL").map(|id| model(&id, Tier::Complex)).transpose()?,
        })
    }

    pub fn for_tier(&self, tier: Tier) -> &Model {
        &self.tiers[tier as usize]
    }

    /// The model for a thread that holds images: the one set for that, or else the tier's, but never the simplest.
    pub fn for_images(&self, tier: Tier) -> &Model {
        self.vision.as_ref().unwrap_or_else(|| self.for_tier(tier.max(Tier::Medium)))
    }

    pub fn by_id(&self, id: &str) -> Option<&Model> {
        self.tiers.iter().chain(&self.vision).find(|model| model.id == id)
    }
}

const MODEL_FORM: &str = "one model id, or three as simple,medium,complex";
const PRICE_FORM: &str =
    "dollars per million tokens as input,output,cache_read,cache_write, such as 2,10,0.1,2.5";

struct Env<'a>(&'a dyn Fn(&str) -> Option<String>);

impl Env<'_> {
    /// A value without the spaces and quotes that come along when it is pasted. An empty one is unset.
    fn get(&self, name: &str) -> Option<String> {
        let value = (self.0)(name)?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned()).filter(|value| !value.is_empty())
    }

    fn positive<T: FromStr + Default + PartialOrd>(&self, name: &str) -> Result<Option<T>> {
        let parse = |typed: String| typed.parse().ok().filter(|number| *number > T::default());
        self.get(name)
            .map(|typed| parse(typed).ok_or_else(|| bad_setting(name, "a number above zero")))
            .transpose()
    }

    fn api(&self) -> Result<Api> {
        match self.get("SHOPWRIGHT_MODEL_API").map(|name| name.to_lowercase()).as_deref() {
            None | Some("chat") => Ok(Api::Chat),
            Some("responses") => Ok(Api::Responses),
            Some("anthropic") => Ok(Api::Anthropic),
            Some(_) => Err(bad_setting("SHOPWRIGHT_MODEL_API", "chat, responses or anthropic")),
        }
    }

    fn key(&self, provider: Provider) -> Result<Option<SecretString>> {
        match self.get(provider.key_variable()) {
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => Err(bad_setting(
                provider.key_variable(),
                "the key alone, with no spaces or special characters",
            )),
            key => Ok(key.map(SecretString::from)),
        }
    }

    fn prices(&self) -> Result<Option<[Price; 3]>> {
        let parse = |typed: String| {
            let price = |rates: String| Some(Price { rates: prices::parse_rates(&rates)?, above: None });
            let [simple, medium, complex] = per_tier(&typed, ';')?.map(price);
            Some([simple?, medium?, complex?])
        };
        let name = "SHOPWRIGHT_MODEL_PRICE";
        self.get(name).map(|typed| parse(typed).ok_or_else(|| bad_setting(name, PRICE_FORM))).transpose()
    }
}

/// One value for all tiers, or one for each.
fn per_tier(typed: &str, separator: char) -> Option<[String; 3]> {
    match typed.split(separator).map(str::trim).filter(|value| !value.is_empty()).collect::<Vec<_>>()[..] {
        [all] => Some([all; 3].map(String::from)),
        [simple, medium, complex] => Some([simple, medium, complex].map(String::from)),
        _ => None,
    }
}

fn parse_url(typed: &str) -> Result<Url> {
    let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        bad_setting("SHOPWRIGHT_MODEL_URL", "a whole address, such as http://127.0.0.1:8080/v1")
    })
}

/// The value is not repeated, since a key may have been pasted into the wrong variable.
fn bad_setting(name: &str, form: &str) -> Error {
    Error::invalid("bad_model_setting", format_args!("{name} is missing or not understood."))
        .hint(format_args!("Set it to {form}."))
}

fn no_key() -> Error {
    Error::invalid("no_model_key", "No model is set up.").hint(
        "Set one of ANTHROPIC_API_KEY, OPENAI_API_KEY, OPENROUTER_API_KEY or GEMINI_API_KEY \
         (or SHOPWRIGHT_MODEL_URL for any other endpoint), then restart Shopwright.",
    )
}

fn unknown_price(id: &str) -> Error {
    Error::invalid(
        "unknown_model_price",
        format_args!("The price of the model {id} is not known, so its cost cannot be capped."),
    )
    .hint(format_args!("Set SHOPWRIGHT_MODEL_PRICE to {PRICE_FORM}."))
}
