//! A domain name, read as its owner would type or paste it.

use std::fmt;

use idna::AsciiDenyList;
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result, text};

/// In lower-case ASCII, as DNS has it: `münchen.de` is `xn--mnchen-3ya.de`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Domain(String);

impl Domain {
    pub fn parse(typed: &str) -> Result<Self> {
        let refuse = |why: &str| {
            Error::invalid("bad_domain", format!("{:?} {why}.", text::head(typed.trim(), 100)))
                .hint("Give a domain that you own, such as example.com or shop.example.com.")
        };
        let name =
            typed.trim().split_once("://").map_or(typed.trim(), |(_, rest)| rest).trim_end_matches('/');
        if name.contains(['/', ':', '@', '?', '#']) {
            return Err(refuse("holds more than a domain name"));
        }
        let name = idna::domain_to_ascii_cow(name.as_bytes(), AsciiDenyList::STD3);
        let name = name.map_err(|_| refuse("has a character that no domain name can have"))?;
        let name = name.strip_suffix('.').unwrap_or(&name);
        let is_label = |label: &str| (1..=63).contains(&label.len()) && label.trim_matches('-') == label;
        if name.len() > 253 || !name.split('.').all(is_label) {
            return Err(refuse("is not a valid domain name"));
        }
        match psl::suffix(name.as_bytes()).filter(|suffix| *suffix != name) {
            Some(suffix) if suffix == "netlify.app" => Err(refuse("is Netlify's own address for a site")),
            Some(suffix) if suffix.is_known() => Ok(Self(name.to_owned())),
            _ => Err(refuse("is not a name that anyone can register")),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The part that is registered, and whose DNS the owner edits: `example.co.uk` for `shop.example.co.uk`.
    pub fn zone(&self) -> &str {
        psl::domain_str(&self.0).unwrap_or(&self.0)
    }

    /// What comes before the zone, if anything does.
    pub fn subdomain(&self) -> Option<&str> {
        self.0.strip_suffix(self.zone())?.strip_suffix('.')
    }
}

/// As its owner writes it, with the ASCII form beside an international name.
impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match idna::domain_to_unicode(&self.0) {
            (unicode, Ok(())) if unicode != self.0 => write!(f, "{unicode} ({})", self.0),
            _ => f.write_str(&self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_and_international_names_are_understood() {
        for typed in [
            "Bücher.example.com",
            " https://bücher.example.com/ ",
            "xn--bcher-kva.example.com.",
            "bücher。example。com",
        ] {
            let domain = Domain::parse(typed).unwrap();
            assert_eq!(domain.to_string(), "bücher.example.com (xn--bcher-kva.example.com)", "{typed}");
        }
    }

    #[test]
    fn the_zone_follows_the_public_suffix_list() {
        let (apex, shop) =
            (Domain::parse("example.co.uk").unwrap(), Domain::parse("a.shop.example.co.uk").unwrap());
        assert_eq!((apex.zone(), apex.subdomain()), ("example.co.uk", None));
        assert_eq!((shop.zone(), shop.subdomain()), ("example.co.uk", Some("a.shop")));
    }

    #[test]
    fn what_nobody_can_own_is_refused() {
        let long = format!("{}.com", "a".repeat(64));
        for typed in [
            "",
            "localhost",
            "co.uk",
            "example.con",
            "127.0.0.1",
            "my shop.com",
            "*.example.com",
            "a..com",
            "-a.com",
            "example.com/shop",
            "example.com:8080",
            "me@example.com",
            "mine.netlify.app",
            &long,
        ] {
            assert_eq!(Domain::parse(typed).unwrap_err().code, "bad_domain", "{typed}");
        }
    }
}
