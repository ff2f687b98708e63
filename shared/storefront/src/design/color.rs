//! Opaque colours, and WCAG 2 contrast between them.

use std::fmt;

use csscolorparser::Color;

/// The least contrast that WCAG AA allows for body text.
pub(crate) const AA: f32 = 4.5;

/// Whole bytes, so that contrast is measured on exactly what the browser is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub(crate) const BLACK: Self = Self([0; 3]);
    pub(crate) const WHITE: Self = Self([255; 3]);

    pub(crate) fn parse(css: &str) -> Option<Self> {
        csscolorparser::parse(css).ok().filter(|color| color.a >= 1.0).map(Self::rounded)
    }

    /// This colour with `share` (0 to 1) of `other` stirred in.
    pub(crate) fn mixed(self, other: Self, share: f32) -> Self {
        Self::rounded(self.exact().interpolate_oklab(&other.exact(), share))
    }

    pub(crate) fn contrast(self, other: Self) -> f32 {
        let (one, two) = (self.luminance() + 0.05, other.luminance() + 0.05);
        one.max(two) / one.min(two)
    }

    /// Black or white, whichever stands out more on this colour.
    pub(crate) fn opposite(self) -> Self {
        if self.is_dark() { Self::WHITE } else { Self::BLACK }
    }

    pub(crate) fn is_dark(self) -> bool {
        self.contrast(Self::WHITE) > self.contrast(Self::BLACK)
    }

    /// The nearest shade of this colour with `ratio` of contrast to all of `others`, which must be
    /// all dark or all light.
    pub(crate) fn apart_from(self, others: &[Self], ratio: f32) -> Self {
        let limit = others.first().map_or(self, |other| other.opposite());
        (0..100u8)
            .map(|step| if step == 0 { self } else { self.mixed(limit, f32::from(step) / 100.0) })
            .find(|shade| others.iter().all(|other| shade.contrast(*other) >= ratio))
            .unwrap_or(limit)
    }

    fn luminance(self) -> f32 {
        let [red, green, blue, _] = self.exact().to_linear_rgba();
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    fn exact(self) -> Color {
        let [red, green, blue] = self.0;
        Color::from_rgba8(red, green, blue, 255)
    }

    fn rounded(color: Color) -> Self {
        let [red, green, blue, _] = color.clamp().to_rgba8();
        Self([red, green, blue])
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.exact().to_css_hex().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contrast_agrees_with_the_known_limits_of_grey_on_white() {
        let on_white = |css| Rgb::parse(css).unwrap().contrast(Rgb::WHITE);
        assert!((on_white("black") - 21.0).abs() < 0.01);
        assert!(on_white("#767676") >= AA && on_white("#777777") < AA);
    }
}
