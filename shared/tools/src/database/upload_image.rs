use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use shopwright_engine::Outcome;
use shopwright_protocol::{ChangeSet, Result};

use crate::{Access, Tool, Workbench};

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
        let image = bench.photo(&self.source, &self.source).await?.staged(None);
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
