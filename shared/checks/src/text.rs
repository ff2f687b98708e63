//! Text reduced to its words, for matching what people and models write.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The words of `text` in lower case and without accents, with one space between them.
pub fn fold(text: &str) -> String {
    let plain: String = text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect();
    let words: Vec<&str> =
        plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join(" ").replace('ß', "ss")
}
