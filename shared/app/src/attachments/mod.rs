//! Images and spreadsheets that come with a message: inline as data URLs, or uploaded beforehand.

pub(crate) mod upload;

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use sha2::{Digest, Sha256};
use shopwright_checks::secrets;
use shopwright_protocol::{Error, Image, Result, text};
use shopwright_services::photo::{Fit, Photo};
use shopwright_storefront::catalog::import;

use crate::App;

/// What a message or a tool call writes before an attachment's id.
pub(crate) const SCHEME: &str = "attachment:";
const ID_DIGITS: usize = 32;
const MAX_NAME_BYTES: usize = 80;

pub(crate) struct Attachment {
    /// A data URL, or the `attachment:` URL of an upload.
    pub(crate) url: String,
    pub(crate) name: Option<String>,
}

impl Attachment {
    fn is_spreadsheet(&self) -> bool {
        self.url.starts_with("data:text/csv") || self.name.as_deref().is_some_and(names_a_spreadsheet)
    }
}

fn names_a_spreadsheet(name: &str) -> bool {
    [".csv", ".tsv", ".xlsx"].iter().any(|end| name.to_lowercase().ends_with(end))
}

pub(crate) struct Prepared {
    /// A model never sees a spreadsheet: it only names it to the importer.
    pub(crate) image: Option<Image>,
    /// Markdown that names the original, so that this run or a later one can put it on the site.
    pub(crate) mention: String,
}

/// Checks every attachment, keeps the originals, and scales them for the model.
pub(crate) async fn prepare(app: &App, project: &str, attachments: &[Attachment]) -> Result<Vec<Prepared>> {
    let most = app.settings.conversation.max_images;
    if attachments.len() > most {
        let fault = format!("A message can have {most} images, and this one has {}.", attachments.len());
        return Err(Error::invalid("too_many_images", fault)
            .hint("Nothing was sent. Put the rest in another message."));
    }
    // One at a time, since a decoded photo takes a hundred megabytes or more.
    let mut prepared = Vec::new();
    for (index, attachment) in attachments.iter().enumerate() {
        let name = attachment.name.as_deref().map_or_else(|| format!("Image {}", index + 1), plain_name);
        let inline = attachment.url.strip_prefix("data:").map(|data| decode(&name, data)).transpose()?;
        let bytes = match &inline {
            Some(bytes) => bytes.clone(),
            None => original(app, project, &attachment.url).await?,
        };
        let is_image = !attachment.is_spreadsheet();
        check_size(app, &name, bytes.len() as u64, is_image)?;
        let image = if is_image { Some(for_model(&name, bytes).await?) } else { None };
        let url = match inline {
            Some(bytes) => keep(app, project, bytes).await?,
            None => attachment.url.clone(),
        };
        prepared
            .push(Prepared { image, mention: format!("{}[{name}]({url})", if is_image { "!" } else { "" }) });
    }
    Ok(prepared)
}

async fn for_model(name: &str, original: Bytes) -> Result<Image> {
    let photo = Photo::prepare(name, original, Fit::MODEL).await?;
    Ok(Image { media_type: photo.media_type().into(), base64: BASE64_STANDARD.encode(photo.bytes) })
}

/// The file as it was sent, by its `attachment:` URL.
pub(crate) async fn original(app: &App, project: &str, url: &str) -> Result<Bytes> {
    let is_id = |id: &&str| id.len() == ID_DIGITS && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let bytes = match url.strip_prefix(SCHEME).filter(is_id) {
        Some(id) => app.storage.blobs.get(&blob_name(project, id)).await?,
        None => None,
    };
    bytes.ok_or_else(|| {
        Error::not_found(
            "no_such_attachment",
            "That is not a data URL, or an image that was uploaded to this project.",
        )
        .hint("Attach the image again. An upload must have finished before its message is sent.")
    })
}

pub(crate) async fn keep(app: &App, project: &str, bytes: Bytes) -> Result<String> {
    let id = hex::encode(&Sha256::digest(&bytes)[..ID_DIGITS / 2]);
    app.storage.blobs.put(&blob_name(project, &id), bytes).await?;
    Ok(format!("{SCHEME}{id}"))
}

fn blob_name(project: &str, id: &str) -> String {
    format!("projects/{project}/attachments/{id}")
}

fn decode(name: &str, data: &str) -> Result<Bytes> {
    let bytes = data.split_once(";base64,").and_then(|(_, encoded)| BASE64_STANDARD.decode(encoded).ok());
    bytes.map(Bytes::from).ok_or_else(|| {
        Error::invalid("bad_image", format_args!("The data URL of {name} is not valid base64."))
            .hint("Send it as data:image/png;base64,… with no line breaks.")
    })
}

fn check_size(app: &App, name: &str, size: u64, is_image: bool) -> Result<()> {
    if !is_image {
        return import::ensure_fits(size);
    }
    let most = app.settings.conversation.max_image_bytes;
    if size > most {
        let fault =
            format!("{name} is over the limit of {} MB for an image.", most as f64 / f64::from(1 << 20));
        return Err(Error::too_large("image_too_large", fault).hint("Export it smaller, or as a JPEG."));
    }
    Ok(())
}

/// A file's name as text that cannot break out of its Markdown.
fn plain_name(name: &str) -> String {
    let plain = secrets::mask(name).replace(|c: char| c.is_control() || "[]<>\\`".contains(c), "");
    text::head(&plain, MAX_NAME_BYTES).into()
}
