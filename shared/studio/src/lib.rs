//! The web page, embedded in the binary.
//!
//! Its source is in `web/`. The bundle in `dist/` is committed, so that building Shopwright needs no Node.

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "dist"]
#[exclude = "preview.js"]
struct Bundle;

/// Runs in previews only, where it lets the studio aim a message at a section.
pub const PREVIEW_SCRIPT: &str = include_str!("../dist/preview.js");

/// Only the bundle runs, no string can become markup, and no other page can frame the studio.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// What the page may reach besides its own server, as sources of a content security policy.
pub struct Reach {
    /// Where files are uploaded to, if that is another origin.
    pub uploads: Option<String>,
    /// Whether previews may be served from the visitor's own machine.
    pub local_previews: bool,
}

/// The page itself.
pub fn page(Reach { uploads, local_previews }: Reach) -> Option<Response> {
    let uploads = uploads.unwrap_or_default();
    let local = if local_previews { "http://127.0.0.1:*" } else { "" };
    let policy = format!("{POLICY}; connect-src 'self' {uploads}; frame-src https: {local}");
    let isolation = [("cross-origin-opener-policy", "same-origin"), ("referrer-policy", "same-origin")];
    Some(([(header::CONTENT_SECURITY_POLICY, policy)], isolation, file("index.html")?).into_response())
}

/// A file of the bundle. Those in `assets/` are named after their content, so they never change.
pub fn file(path: &str) -> Option<Response> {
    let file = Bundle::get(path)?;
    let caching = if path.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    let media_type = match file.metadata.mimetype() {
        text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
        other => other.to_owned(),
    };
    let standard = [(header::CACHE_CONTROL, caching), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    Some((standard, [(header::CONTENT_TYPE, media_type)], file.data).into_response())
}
