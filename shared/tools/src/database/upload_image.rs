use image::ImageFormat;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use shopwright_engine::Outcome;
use shopwright_protocol::{ChangeSet, Content, Error, Result, StagedImage};

use crate::{Access, Tool, Workbench};

const MAX_BYTES: usize = 10 * 1024 * 1024;

#[derive(Deserialize, JsonSchema)]
pub(super) struct UploadImage {
    /// attachment:ID, or a public URL
    source: String,
}

impl Tool for UploadImage {
    const NAME: &str = "upload_image";
    const DESCRIPTION: &str = "Copy a PNG, JPEG, WebP or GIF (10 MB at most) to the shop's storage. Gives the URL that it will have.";
    const ACCESS: Access = Access::Write;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let image = staged(bench.workshop.download(self.source.trim(), MAX_BYTES).await?.into())?;
        let url = bench.workshop.storage().await?.image_url(&image.name);
        let is_new = !bench.draft.images.iter().any(|other| other.name == image.name);
        let changes = ChangeSet { images: Vec::from_iter(is_new.then_some(image)), ..ChangeSet::default() };
        Ok(Outcome {
            detail: Some(json!({ "url": url })),
            ..Outcome::saying(format!("The image's URL is {url}"))
        }
        .staging(changes))
    }
}

/// Named after its content, so that no upload replaces another picture and a cache never goes stale.
fn staged(content: Content) -> Result<StagedImage> {
    use ImageFormat::{Gif, Jpeg, Png, WebP};
    let Ok(format @ (Png | Jpeg | WebP | Gif)) = image::guess_format(&content) else {
        return Err(Error::invalid("not_an_image", "That is not a PNG, JPEG, WebP or GIF image.")
            .hint("Give the address of the picture itself, not of a page that shows it."));
    };
    let name = format!("{}.{}", &content.blob_sha()[..20], format.extensions_str()[0]);
    Ok(StagedImage { name, media_type: format.to_mime_type().into(), content })
}
