//! Four brand colours become twelve tokens, and again twelve for each tone of section.

use super::{AA, Rgb, Token};
use crate::spec::Colors;

/// A little over AA, so that no checker's rounding can put it under.
const READABLE: f32 = AA + 0.1;
/// A background needs this much contrast with black or white to leave room for tints and quiet text.
const ROOM: f32 = 5.5;

const PAPER: Rgb = Rgb([0xfb, 0xfa, 0xf7]);
const GREEN: Rgb = Rgb([0x2f, 0x4a, 0x3c]);
const DANGER: Rgb = Rgb([0xc0, 0x2b, 0x20]);
const SUCCESS: Rgb = Rgb([0x1e, 0x7b, 0x45]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    pub background: Rgb,
    pub foreground: Rgb,
    pub surface: Rgb,
    pub muted: Rgb,
    pub primary: Rgb,
    pub accent: Rgb,
}

impl Palette {
    pub(crate) fn new(colors: &Colors) -> Self {
        let given = |color: &Option<String>| color.as_deref().and_then(Rgb::parse);
        let background = given(&colors.background).unwrap_or(PAPER);
        let primary = given(&colors.primary).unwrap_or(GREEN);
        let ink = background.opposite().mixed(primary, 0.14).mixed(background, 0.1);
        // Text that was chosen for a light page is of no use once the page turns dark.
        let foreground =
            given(&colors.foreground).filter(|text| text.contrast(background) >= 2.0).unwrap_or(ink);
        let accent = given(&colors.accent).unwrap_or(primary.mixed(background, 0.6));
        Self::readable(background, foreground, primary, accent)
    }

    fn readable(background: Rgb, foreground: Rgb, primary: Rgb, accent: Rgb) -> Self {
        let extreme = [background.opposite()];
        let background = background.apart_from(&extreme, ROOM);
        let tint = |color, share| background.mixed(color, share).apart_from(&extreme, READABLE + 0.3);
        let (surface, muted) = if background.is_dark() {
            (tint(foreground, 0.045), tint(foreground, 0.075))
        } else {
            (tint(Rgb::WHITE, 0.6), tint(primary.mixed(accent, 0.4).mixed(foreground, 0.2), 0.085))
        };
        let grounds = [background, surface, muted];
        Self {
            background,
            foreground: foreground.apart_from(&grounds, READABLE),
            surface,
            muted,
            primary: primary.apart_from(&grounds, READABLE),
            accent,
        }
    }

    /// The palettes that sections can take in place of this one, by name.
    pub(crate) fn tones(&self) -> [(&'static str, Self); 4] {
        let band = |ground: Rgb| {
            let text = self.text_on(ground);
            Self::readable(ground, text, text, self.accent)
        };
        let stands_out = |color: &Rgb| color.contrast(self.foreground) >= ROOM;
        let highlight = [self.primary, self.accent].into_iter().find(stands_out).unwrap_or(self.background);
        [
            ("muted", Self::readable(self.muted, self.foreground, self.primary, self.accent)),
            ("primary", band(self.primary)),
            ("accent", band(self.accent)),
            ("inverse", Self::readable(self.foreground, self.background, highlight, self.accent)),
        ]
    }

    pub(crate) fn text_on(&self, fill: Rgb) -> Rgb {
        let (light, dark) = self.light_and_dark();
        if fill.is_dark() { light } else { dark }.apart_from(&[fill], READABLE)
    }

    pub(crate) fn light_and_dark(&self) -> (Rgb, Rgb) {
        if self.background.is_dark() {
            (self.foreground, self.background)
        } else {
            (self.background, self.foreground)
        }
    }

    pub(crate) fn tokens(&self) -> Vec<Token> {
        let text = |color: Rgb| color.apart_from(&[self.background, self.surface, self.muted], READABLE);
        let colors = [
            ("background", self.background),
            ("foreground", self.foreground),
            ("surface", self.surface),
            ("muted", self.muted),
            ("muted-foreground", text(self.foreground.mixed(self.background, 0.27))),
            ("border", self.background.mixed(self.foreground, 0.17)),
            ("primary", self.primary),
            ("primary-foreground", self.text_on(self.primary)),
            ("accent", self.accent),
            ("accent-foreground", self.text_on(self.accent)),
            ("danger", text(DANGER)),
            ("success", text(SUCCESS)),
        ];
        colors.map(|(name, color)| (format!("--color-{name}"), color.to_string())).into()
    }

    /// The pairs of text and ground that fall under AA, given each token's value.
    pub(crate) fn unreadable_pairs(value_of: impl Fn(&str) -> Option<String>) -> Vec<String> {
        let color = |name: &str| Rgb::parse(&value_of(&format!("--color-{name}"))?);
        let texts = ["foreground", "muted-foreground", "primary", "danger", "success"];
        let on_grounds = texts
            .into_iter()
            .flat_map(|text| ["background", "surface", "muted"].map(|ground| (text, ground)));
        on_grounds
            .chain([("primary-foreground", "primary"), ("accent-foreground", "accent")])
            .filter(|(text, ground)| {
                color(text).zip(color(ground)).is_some_and(|(text, ground)| text.contrast(ground) < AA)
            })
            .map(|(text, ground)| format!("{text} on {ground}"))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn palette(colors: [Rgb; 4]) -> Palette {
        let [background, foreground, primary, accent] = colors.map(|color| Some(color.to_string()));
        Palette::new(&Colors { background, foreground, primary, accent })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_four_colours_are_readable_in_every_tone(colors in any::<[[u8; 3]; 4]>()) {
            let plain = palette(colors.map(Rgb));
            for (tone, palette) in plain.tones().into_iter().chain([("plain", plain)]) {
                let tokens = palette.tokens();
                let value_of = |name: &str| Some(tokens.iter().find(|(token, _)| token == name).unwrap().1.clone());
                prop_assert_eq!(Palette::unreadable_pairs(value_of), Vec::<String>::new(), "{}", tone);
            }
        }
    }

    #[test]
    fn colours_that_are_readable_stay_exactly_as_given() {
        let given = ["#fdf6e7", "#2a1c12", "#1f3c78", "#d9493a"].map(|css| Rgb::parse(css).unwrap());
        let made = palette(given);
        assert_eq!([made.background, made.foreground, made.primary, made.accent], given);
    }
}
