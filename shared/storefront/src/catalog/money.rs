//! Amounts are integers of a currency's minor unit, by ISO 4217: 1999 is 19.99 euros, or 1,999 yen.

use std::fmt::{self, Display};

use serde::Serialize;
use shopwright_protocol::{Error, Result};

const WITHOUT_DECIMALS: &str = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const WITH_THREE_DECIMALS: &str = "BHD IQD JOD KWD LYD OMR TND";
/// Far above any price, and low enough that a float holds every amount exactly.
const MAX_MINOR: f64 = 1e12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Currency(String);

impl Currency {
    pub fn new(code: &str) -> Result<Self> {
        if code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Ok(Self(code.to_ascii_uppercase()));
        }
        Err(Error::invalid("bad_currency", format_args!("{code:?} is not a currency code"))
            .hint("Use three letters, such as EUR."))
    }

    /// ISO 4217's code for no currency, with which a file can be tried before the shop exists.
    pub fn undecided() -> Self {
        Self("XXX".into())
    }

    pub fn code(&self) -> &str {
        &self.0
    }

    pub fn decimals(&self) -> u32 {
        let is_in = |list: &str| list.split(' ').any(|code| code == self.0);
        match (is_in(WITHOUT_DECIMALS), is_in(WITH_THREE_DECIMALS)) {
            (true, _) => 0,
            (_, true) => 3,
            _ => 2,
        }
    }

    /// The minor units of a plain decimal such as `19.99`.
    pub fn minor(&self, amount: &str) -> Result<i64> {
        let major = amount.trim().parse().map_err(|_| self.bad_amount(amount, "is not a number"))?;
        self.minor_of(major)
    }

    /// Refuses an amount that the currency cannot pay exactly.
    pub fn minor_of(&self, major: f64) -> Result<i64> {
        let minor = major * self.units() as f64;
        if !(0.0..MAX_MINOR).contains(&minor) {
            Err(self.bad_amount(major, if minor < 0.0 { "is negative" } else { "is too large" }))
        } else if (minor - minor.round()).abs() > 1e-3 {
            Err(self.bad_amount(major, &format!("has more decimals than {self} has")))
        } else {
            Ok(minor.round() as i64)
        }
    }

    /// `1999` as `19.99 EUR`.
    pub fn format(&self, minor: i64) -> String {
        format!("{:.*} {self}", self.decimals() as usize, minor as f64 / self.units() as f64)
    }

    /// Minor units in one major unit.
    pub(super) fn units(&self) -> i64 {
        10_i64.pow(self.decimals())
    }

    fn bad_amount(&self, amount: impl Display, fault: &str) -> Error {
        Error::invalid("bad_amount", format_args!("The amount {amount} {fault}"))
            .hint(format_args!("Write it like {}.", self.format(1250).trim_end_matches(self.code()).trim()))
    }
}

impl Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn the_minor_unit_is_the_currencys_own() {
        let minor = |code, amount| Currency::new(code).unwrap().minor(amount).ok();
        assert_eq!(minor("JPY", "1200"), Some(1200));
        assert_eq!(minor("eur", "19.99"), Some(1999));
        assert_eq!(minor("KWD", "1.25"), Some(1250));
        for amount in ["19.999", "-1", "1e30", "NaN", "inf", "", "19,99"] {
            assert_eq!(minor("EUR", amount), None, "{amount}");
        }
        assert_eq!(minor("JPY", "12.5"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_amount_changes_on_its_way_through_text(minor in 0..999_999_999_999_i64, code in "EUR|JPY|KWD") {
            let currency = Currency::new(&code).unwrap();
            prop_assert_eq!(currency.minor(currency.format(minor).trim_end_matches(&code)), Ok(minor));
        }
    }
}
