//! The choices that make up a site's look. One left out stays as it is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Design {
    #[serde(default, alias = "colours", alias = "palette")]
    pub(crate) colors: Colors,
    pub(crate) fonts: Option<Fonts>,
    pub(crate) radius: Option<Radius>,
    pub(crate) density: Option<Density>,
    pub(crate) art: Option<ArtSet>,
    pub(crate) header: Option<Header>,
    pub(crate) footer: Option<Footer>,
}

/// CSS colours; kept at WCAG AA
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Colors {
    pub background: Option<String>,
    #[serde(alias = "text")]
    pub foreground: Option<String>,
    pub primary: Option<String>,
    #[serde(alias = "secondary")]
    pub accent: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fonts {
    Craft,
    Poster,
    Bistro,
    Luxury,
    Calm,
    Editorial,
    #[default]
    Modern,
    Playful,
    System,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Radius {
    #[serde(alias = "none", alias = "square")]
    Sharp,
    #[default]
    Soft,
    #[serde(alias = "rounded", alias = "pill")]
    Round,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Density {
    Compact,
    #[default]
    #[serde(alias = "normal", alias = "comfortable")]
    Regular,
    #[serde(alias = "spacious")]
    Airy,
}

/// Drawn where there is no photo. bottles: perfume. packaging: candles, soap, coffee, books, any goods
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ArtSet {
    #[default]
    Geometric,
    Pottery,
    Apparel,
    Bakery,
    Bottles,
    Botanical,
    Landscape,
    Packaging,
    #[serde(alias = "jewelry")]
    Jewellery,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Header {
    #[default]
    Classic,
    Centered,
    Masthead,
    Floating,
    Ruled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Footer {
    #[default]
    Columns,
    Wordmark,
    Centered,
    Minimal,
}

impl Design {
    /// These choices, and those of `earlier` where none is made.
    #[must_use]
    pub(crate) fn over(&self, earlier: &Self) -> Self {
        let mut colors = self.colors.clone();
        for ((_, color), (_, earlier)) in colors.by_name_mut().zip(earlier.colors.by_name()) {
            *color = color.take().or_else(|| earlier.map(str::to_owned));
        }
        Self {
            colors,
            fonts: self.fonts.or(earlier.fonts),
            radius: self.radius.or(earlier.radius),
            density: self.density.or(earlier.density),
            art: self.art.or(earlier.art),
            header: self.header.or(earlier.header),
            footer: self.footer.or(earlier.footer),
        }
    }
}

impl Colors {
    const NAMES: [&str; 4] = ["background", "foreground", "primary", "accent"];

    pub(crate) fn by_name(&self) -> impl Iterator<Item = (&'static str, Option<&str>)> {
        let colors = [&self.background, &self.foreground, &self.primary, &self.accent];
        Self::NAMES.into_iter().zip(colors.map(Option::as_deref))
    }

    pub(crate) fn by_name_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut Option<String>)> {
        Self::NAMES.into_iter().zip([
            &mut self.background,
            &mut self.foreground,
            &mut self.primary,
            &mut self.accent,
        ])
    }
}
