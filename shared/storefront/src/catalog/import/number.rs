//! Numbers as people write them: `1,234.50`, `1.234,50 €`, `CHF 1'234.–`, `1 200円`.

use shopwright_checks::text::fold;
use unicode_normalization::UnicodeNormalization;

use crate::catalog::Currency;

const SIGNS: &[(&str, &str)] = &[
    ("$ dollar dollars", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL"),
    ("us$ $us", "USD"),
    ("c$ ca$", "CAD"),
    ("a$ au$", "AUD"),
    ("nz$", "NZD"),
    ("r$", "BRL"),
    ("€ euro euros", "EUR"),
    ("£", "GBP EGP"),
    ("¥", "JPY CNY"),
    ("円 yen", "JPY"),
    ("元", "CNY TWD"),
    ("₩ 원", "KRW"),
    ("₹ rs", "INR"),
    ("kr", "SEK NOK DKK ISK"),
    ("fr sfr", "CHF"),
    ("zł", "PLN"),
    ("kč", "CZK"),
    ("ft", "HUF"),
    ("lei", "RON"),
    ("₺ tl", "TRY"),
    ("₪", "ILS"),
    ("₴", "UAH"),
    ("₦", "NGN"),
    ("₱", "PHP"),
    ("฿", "THB"),
    ("₫ đ", "VND"),
    ("r", "ZAR"),
    ("rp", "IDR"),
    ("rm", "MYR"),
    ("dh dhs د.إ درهم", "AED MAD"),
    ("ر.س ريال", "SAR"),
];

/// A number with the unit written before or after it, taken apart but not yet read.
#[derive(Debug)]
pub(super) struct Written {
    digits: String,
    pub(super) unit: String,
    is_negative: bool,
}

impl Written {
    pub(super) fn new(text: &str) -> Option<Self> {
        if text.starts_with('#') {
            // A spreadsheet's error, such as #DIV/0!.
            return None;
        }
        let exponential = text.parse::<f64>().ok().filter(|_| text.contains(['e', 'E']));
        // Four decimals cannot be taken for a group of thousands.
        let text = exponential.map_or_else(|| text.to_owned(), |number| format!("{number:.4}"));
        let plain: String = text.trim_start_matches('\'').nfkc().map(western).collect();
        let start = plain.find(|c: char| c.is_ascii_digit())?;
        // The point of `£.99` is the number's, and that of `Rs.50` the unit's.
        let before_mark =
            plain[..start].strip_suffix(['.', ',']).filter(|unit| !unit.ends_with(char::is_alphabetic));
        let start = before_mark.map_or(start, str::len);
        let end = plain.rfind(|c: char| c.is_ascii_digit())? + 1;
        let (before, after) = (&plain[..start], plain[end..].replace(".-", "").replace(",-", ""));
        let around = format!("{before} {after}");
        let unit = around.trim_matches([' ', '.', '-', '+', '(', ')']).to_lowercase();
        Some(Self { digits: plain[start..end].to_owned(), unit, is_negative: around.contains(['-', '(']) })
    }

    /// The decimal mark, if this number can only be read with one of the two.
    pub(super) fn decimal_mark(&self) -> Option<char> {
        match (self.with_mark('.'), self.with_mark(',')) {
            (Some(_), None) => Some('.'),
            (None, Some(_)) => Some(','),
            _ => None,
        }
    }

    /// `1,234` has two readings. `mark` chooses, and without it there is no guess.
    pub(super) fn value(&self, mark: Option<char>) -> Result<f64, String> {
        let magnitude = match (self.with_mark('.'), self.with_mark(','), mark) {
            (Some(point), Some(comma), None) if point != comma => {
                return Err(format!(
                    "could be {} or {}; write it without a thousands mark, or with two decimals",
                    point.min(comma),
                    point.max(comma)
                ));
            }
            (_, Some(value), Some(',')) | (Some(value), ..) | (_, Some(value), _) => value,
            (None, None, _) => return Err("is not a number".into()),
        };
        Ok(if self.is_negative { -magnitude } else { magnitude })
    }

    /// The reading in which a mark before three digits parts thousands.
    pub(super) fn whole_value(&self) -> Result<f64, String> {
        self.value(Some(if self.digits.contains('.') { ',' } else { '.' }))
    }

    fn with_mark(&self, mark: char) -> Option<f64> {
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((&self.digits, "0"));
        let groups: Vec<&str> = whole.split([if mark == '.' { ',' } else { '.' }, ' ', '\'']).collect();
        let is_grouped_well = match groups.as_slice() {
            // India groups by two above the first thousand.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && middle.iter().all(|group| (2..=3).contains(&group.len()))
                    && last.len() == 3
            }
            _ => true,
        };
        let plain = format!("0{}.{fraction}", groups.concat());
        let is_plain = plain.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        plain.parse().ok().filter(|_| is_grouped_well && is_plain)
    }
}

fn western(c: char) -> char {
    let digit_from = |zero: char| char::from_digit(u32::from(c) - u32::from(zero), 10).unwrap_or(c);
    match c {
        '٠'..='٩' => digit_from('٠'),
        '۰'..='۹' => digit_from('۰'),
        '٫' => '.',
        '٬' | '’' => '\'',
        '−' | '–' | '—' => '-',
        other => other,
    }
}

/// Whether an amount marked with `unit` is in `currency`. `None` if `unit` names no currency that is known here.
pub(super) fn is_in(unit: &str, currency: &Currency) -> Option<bool> {
    let unit = unit.to_lowercase();
    let has = |list: &str, item: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(item));
    if has(currency.code(), &unit) {
        return Some(true);
    }
    let by_sign =
        SIGNS.iter().find(|(signs, _)| has(signs, &unit)).map(|(_, codes)| has(codes, currency.code()));
    let is_in = by_sign.or(SIGNS.iter().any(|(_, codes)| has(codes, &unit)).then_some(false))?;
    Some(is_in || *currency == Currency::undecided())
}

/// Whether the unit in a price's heading, though no known currency, could still change what the amounts mean.
pub(super) fn may_be_money(unit: &str) -> bool {
    let is_code = unit.len() == 3 && unit.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_coin = ["cent", "cents", "centimes", "centimos", "centavos", "pence", "minor"]
        .contains(&fold(unit).as_str());
    is_coin
        || (is_code
            && !["TTC", "VAT", "IVA", "TVA", "GST", "TAX", "RRP", "PVP", "UVP", "NET"].contains(&unit))
}

pub(super) fn grams_in(unit: &str) -> Option<f64> {
    match unit.to_lowercase().as_str() {
        "g" | "gr" | "grams" | "grammes" | "gramos" | "gramm" => Some(1.0),
        "kg" | "kgs" => Some(1000.0),
        "oz" => Some(28.349_523),
        "lb" | "lbs" => Some(453.592_37),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, mark: Option<char>) -> Option<(f64, String)> {
        let written = Written::new(text)?;
        Some((written.value(mark).ok()?, written.unit))
    }

    #[test]
    fn reads_what_has_one_reading() {
        for (text, value, unit) in [
            ("$1,234.50", 1234.5, "$"),
            ("1.234,50\u{a0}€", 1234.5, "€"),
            ("1\u{202f}234,5", 1234.5, ""),
            ("CHF 1’234.–", 1234.0, "chf"),
            ("Rs. 1,23,456", 123_456.0, "rs"),
            ("１２００円", 1200.0, "円"),
            ("١٢٫٥", 12.5, ""),
            (".5", 0.5, ""),
            ("£.99", 0.99, "£"),
            ("€ ,50", 0.5, "€"),
            ("Rs.50", 50.0, "rs"),
            ("1.25E+01", 12.5, ""),
            ("0,125", 0.125, ""),
            ("(5.00)", -5.0, ""),
        ] {
            assert_eq!(read(text, None), Some((value, unit.into())), "{text}");
        }
    }

    #[test]
    fn never_guesses() {
        for text in ["1,234", "1.234", "10-15", "12 50", "1.2.3", "01.02.2024", "2 for 5", "#DIV/0!", "free"]
        {
            assert_eq!(read(text, None), None, "{text}");
        }
        assert_eq!(read("1,234", Some('.')).unwrap().0, 1234.0);
        assert_eq!(read("1,234", Some(',')).unwrap().0, 1.234);
    }
}
