//! Applying a design: the tokens in `app/theme.css`, and the files that follow from the choices.

use serde_json::{Value, json};
use shopwright_protocol::{Context, Error, Result, Tree};

use super::{
    draft::{Draft, Outcome},
    seo,
    templates::{font, template},
};
use crate::{
    design::{Palette, Rgb, Token, Typography, density_tokens, radius_tokens},
    source::{css, literal},
    spec::{Design, Locale, Problems, name_of, read},
};

const THEME: &str = "app/theme.css";
const FONTS: &str = "app/fonts.ts";
const FONT_FOLDER: &str = "app/fonts/";
pub(super) const ICON: &str = "app/icon.svg";

/// What becomes of a token that was changed by hand, when a design sets it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HandEdits {
    Keep,
    /// The design is a request for just those tokens.
    ReplaceIfNamed,
}

/// Changes the choices that `design` makes, and no others.
pub fn update_design(tree: &Tree, design: Value, overwrite: &[String]) -> Result<Outcome> {
    let design: Design = read("design", design)?;
    let mut problems = Problems::default();
    problems.require(
        design != Design::default(),
        "design",
        "name at least one of colors, fonts, radius, density, art, header, footer",
    );
    design.check("design", &mut problems);
    problems.finish()?;

    let mut draft = Draft::open(tree)?;
    draft.overwrite = overwrite.to_vec();
    draft.apply_design(&design, HandEdits::ReplaceIfNamed)?;
    draft.finish()
}

impl Draft {
    pub(super) fn apply_design(&mut self, asked: &Design, hand_edits: HandEdits) -> Result<()> {
        let design = asked.over(&self.manifest.design);
        self.manifest.design = design.clone();
        let is_whole = hand_edits == HandEdits::Keep;

        if is_whole || asked.colors.by_name().any(|(_, color)| color.is_some()) {
            self.apply_colors(asked, is_whole)?;
        }
        if is_whole || asked.fonts.is_some() {
            let script = Locale::new(&self.profile().language, None).script();
            self.apply_fonts(&Typography::new(design.fonts.unwrap_or_default(), script), !is_whole)?;
        }
        if is_whole || asked.radius.is_some() {
            self.set_tokens(radius_tokens(design.radius.unwrap_or_default()), |_| !is_whole)?;
        }
        if is_whole || asked.density.is_some() {
            self.set_tokens(density_tokens(design.density.unwrap_or_default()), |_| !is_whole)?;
        }
        let parts = [
            (
                asked.art.is_some(),
                "components/art/drawings.tsx",
                "art",
                name_of(design.art.unwrap_or_default()),
            ),
            (
                asked.header.is_some(),
                "components/site-header.tsx",
                "headers",
                name_of(design.header.unwrap_or_default()),
            ),
            (
                asked.footer.is_some(),
                "components/site-footer.tsx",
                "footers",
                name_of(design.footer.unwrap_or_default()),
            ),
        ];
        for (_, path, folder, choice) in parts.into_iter().filter(|(is_asked, ..)| is_whole || *is_asked) {
            self.put(path, &template(&format!("{folder}/{choice}"))?);
        }
        Ok(())
    }

    fn apply_colors(&mut self, asked: &Design, is_whole: bool) -> Result<()> {
        let is_named = |token: &str| {
            !is_whole
                && asked
                    .colors
                    .by_name()
                    .any(|(name, color)| color.is_some() && token == format!("--color-{name}"))
        };
        // A colour that the owner set by hand stays, so the others are made to suit it.
        let theme = self.source(THEME)?;
        let mut colors = self.manifest.design.colors.clone();
        for (name, color) in colors.by_name_mut() {
            let token = format!("--color-{name}");
            let current = css::get(&theme, &token);
            if !is_named(&token)
                && self.value_is_by_hand(THEME, &token, current)
                && current.and_then(Rgb::parse).is_some()
            {
                *color = current.map(str::to_owned);
            }
        }
        let palette = Palette::new(&colors);
        let (light, dark) = palette.light_and_dark();
        let mut tokens = palette.tokens();
        tokens.extend([("--art-light".into(), light.to_string()), ("--art-dark".into(), dark.to_string())]);
        self.set_tokens(tokens, is_named)?;
        self.put("app/tones.css", &tones(&palette));
        self.put(ICON, &monogram(&self.profile().name, &palette));
        if self.tree.contains(seo::SHARE_CARD) {
            self.put_share_card()?;
        }

        let used = [palette.background, palette.foreground, palette.primary, palette.accent];
        for (((name, asked), (_, wanted)), used) in asked.colors.by_name().zip(colors.by_name()).zip(used) {
            if let Some(wanted) = wanted.filter(|wanted| asked.is_some() && Rgb::parse(wanted) != Some(used))
            {
                self.note(format!(
                    "The {name} colour {wanted} became {used}, so that text stays readable (WCAG AA)."
                ));
            }
        }
        let theme = self.source(THEME)?;
        let unreadable = Palette::unreadable_pairs(|token| css::get(&theme, token).map(str::to_owned));
        if !unreadable.is_empty() {
            self.note(format!(
                "Colours set by hand in {THEME} fall under WCAG AA: {}.",
                unreadable.join(", ")
            ));
        }
        Ok(())
    }

    fn apply_fonts(&mut self, typography: &Typography, is_named: bool) -> Result<()> {
        if !self.put(FONTS, &typography.module()) {
            return Ok(());
        }
        self.set_tokens(typography.tokens(), |_| is_named)?;
        let mut wanted = typography.files();
        if !wanted.is_empty() {
            wanted.push("OFL.txt".into());
        }
        let present: Vec<_> =
            self.tree.under(FONT_FOLDER).map(|(path, _)| path[FONT_FOLDER.len()..].to_owned()).collect();
        for file in present.iter().filter(|file| !wanted.contains(file) && font(file).is_some()) {
            self.tree.remove(&format!("{FONT_FOLDER}{file}"));
        }
        for file in wanted.iter().filter(|file| !present.contains(file)) {
            self.tree.write(
                format!("{FONT_FOLDER}{file}"),
                font(file).context(format_args!("there is no font {file}"))?,
            );
        }
        Ok(())
    }

    fn set_tokens(&mut self, tokens: Vec<Token>, is_named: impl Fn(&str) -> bool) -> Result<()> {
        let mut theme = self.source(THEME)?;
        for (token, value) in tokens {
            let current = css::get(&theme, &token);
            if current != Some(&value) && self.value_is_by_hand(THEME, &token, current) {
                if !is_named(&token) {
                    self.keep_value(THEME, &token);
                    continue;
                }
                self.note(format!(
                    "{token} had been set by hand to {}, and is now {value}.",
                    current.unwrap_or("nothing")
                ));
            }
            theme = css::set(&theme, &token, &value).ok_or_else(|| {
                Error::invalid("edited_by_hand", format_args!("{THEME} no longer has a @theme block"))
                    .hint("Make this change with the file tools.")
            })?;
            self.record_value(THEME, &token, Some(&value));
        }
        self.tree.write(THEME, theme);
        Ok(())
    }

    /// Writes the picture that link previews show, in the theme's present colours.
    pub(super) fn put_share_card(&mut self) -> Result<()> {
        let theme = self.source(THEME)?;
        let color = |name: &str| css::get(&theme, &format!("--color-{name}")).and_then(Rgb::parse);
        let colors = ["background", "foreground", "primary", "accent"]
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), json!(color(name)?.to_string()))));
        let card = literal::set_all(&template("share-card")?, "colors", &colors.collect());
        self.put(seo::SHARE_CARD, &card.context("the share card has no colours")?);
        Ok(())
    }
}

fn tones(palette: &Palette) -> String {
    let block = |(tone, palette): (&str, Palette)| {
        let tokens: String =
            palette.tokens().iter().map(|(token, value)| format!("  {token}: {value};\n")).collect();
        format!("\n[data-tone=\"{tone}\"] {{\n{tokens}}}\n")
    };
    let blocks = palette.tones().map(block).concat();
    format!("/* The colour tokens inside a tinted or dark section. Each set meets WCAG AA. */\n{blocks}")
}

/// The tab's icon: the name's first letter.
fn monogram(name: &str, palette: &Palette) -> String {
    let letter: String =
        name.chars().find(|c| c.is_alphanumeric()).into_iter().flat_map(char::to_uppercase).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 64 64\">\n  \
         <rect width=\"64\" height=\"64\" rx=\"14\" fill=\"{}\"/>\n  \
         <text x=\"32\" y=\"46\" text-anchor=\"middle\" font-family=\"Georgia, serif\" font-size=\"40\" fill=\"{}\">{letter}</text>\n\
         </svg>\n",
        palette.primary,
        palette.text_on(palette.primary),
    )
}
