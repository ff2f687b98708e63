//! Design choices turned into tokens: colours that can be read, type, corners and spacing.

mod color;
mod fonts;
mod palette;

pub(crate) use color::{AA, Rgb};
pub(crate) use fonts::Typography;
pub(crate) use palette::Palette;

use crate::spec::{Density, Radius};

/// A CSS custom property and its value.
pub(crate) type Token = (String, String);

fn tokens<const N: usize>(pairs: [(&str, &str); N]) -> Vec<Token> {
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
}

pub(crate) fn radius_tokens(radius: Radius) -> Vec<Token> {
    let (control, card) = match radius {
        Radius::Sharp => ("0rem", "0rem"),
        Radius::Soft => ("0.375rem", "0.5rem"),
        Radius::Round => ("1.75rem", "1.5rem"),
    };
    tokens([("--radius-control", control), ("--radius-card", card)])
}

pub(crate) fn density_tokens(density: Density) -> Vec<Token> {
    let (section, page) = match density {
        Density::Compact => ("clamp(2.5rem, 4.5vw, 4rem)", "90rem"),
        Density::Regular => ("clamp(3rem, 6vw, 5.5rem)", "80rem"),
        Density::Airy => ("clamp(3.5rem, 7.5vw, 7rem)", "78rem"),
    };
    tokens([("--spacing-section", section), ("--container-page", page)])
}
