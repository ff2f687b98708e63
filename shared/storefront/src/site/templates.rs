//! The library that sites are made from: TSX templates and font files.

use rust_embed::Embed;
use shopwright_protocol::{Content, Context, Result};

#[derive(Embed)]
#[folder = "templates"]
pub(super) struct Templates;

#[derive(Embed)]
#[folder = "fonts"]
struct Fonts;

/// `name` has no extension.
pub(super) fn template(name: &str) -> Result<String> {
    let file = Templates::get(&format!("{name}.tsx")).context(format_args!("there is no template {name}"))?;
    String::from_utf8(file.data.into_owned()).context("reading a template")
}

pub(super) fn font(file: &str) -> Option<Content> {
    Some(Fonts::get(file)?.data.into_owned().into())
}
