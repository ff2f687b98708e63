//! What follows from a site's language: its tag, direction and script.

#[derive(Clone, Debug)]
pub(crate) struct Locale {
    /// "fr"
    pub language: String,
    /// "fr-BE"
    pub tag: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Script {
    Latin,
    Arabic,
    /// Chinese, Japanese and Korean, whose letters are square.
    Square,
    /// Any other script, set in the visitor's own fonts.
    Other,
}

impl Locale {
    /// A language that names no region takes the seller's country, which decides how numbers look.
    pub(crate) fn new(tag: &str, country: Option<&str>) -> Self {
        let mut parts = tag.trim().split(['-', '_']);
        let language = parts.next().unwrap_or_default().to_lowercase();
        let mut rest: Vec<String> =
            parts.map(|part| if part.len() == 2 { part.to_uppercase() } else { part.to_owned() }).collect();
        if rest.is_empty() {
            rest.extend(country.map(str::to_owned));
        }
        rest.insert(0, language.clone());
        Self { language, tag: rest.join("-") }
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        let is_letters = |part: &str| part.chars().all(|c| c.is_ascii_alphabetic());
        let is_region = |part: &str| (part.len() == 2 && is_letters(part)) || part == "419";
        let is_script = |part: &str| part.len() == 4 && is_letters(part);
        let rest_is_valid = match self.tag.split('-').skip(1).collect::<Vec<_>>()[..] {
            [] => true,
            [part] => is_region(part) || is_script(part),
            [script, region] => is_script(script) && is_region(region),
            _ => false,
        };
        (2..=3).contains(&self.language.len()) && is_letters(&self.language) && rest_is_valid
    }

    pub(crate) fn direction(&self) -> &'static str {
        let is_hebrew = matches!(self.language.as_str(), "he" | "yi");
        if is_hebrew || self.script() == Script::Arabic { "rtl" } else { "ltr" }
    }

    pub(crate) fn script(&self) -> Script {
        match self.language.as_str() {
            "ar" | "fa" | "ur" | "ps" | "ckb" => Script::Arabic,
            "zh" | "ja" | "ko" => Script::Square,
            "am" | "be" | "bg" | "bn" | "el" | "he" | "hi" | "hy" | "ka" | "kk" | "km" | "mk" | "mn"
            | "mr" | "ne" | "ru" | "sr" | "ta" | "te" | "th" | "uk" | "vi" | "yi" => Script::Other,
            _ => Script::Latin,
        }
    }
}
