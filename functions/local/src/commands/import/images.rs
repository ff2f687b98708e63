//! An import's pictures, sent in batches. Each batch is a run, so an import that is cut short keeps what it did.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
};

use futures::future::try_join_all;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result, Status, text};
use shopwright_services::photo::{Fit, Photo};
use shopwright_storefront::catalog::{
    import::NamedPhoto,
    photos::{BATCH, place},
    slug,
};

use super::{read, unreadable};
use crate::{client::Client, output::Output, progress};

/// Those that cannot be read are here too, so that they are named and not passed over.
const PHOTO_EXTENSIONS: [&str; 12] =
    ["jpg", "jpeg", "png", "webp", "gif", "heic", "heif", "avif", "tif", "tiff", "bmp", "dng"];

pub(super) fn is_photo(path: &Path) -> bool {
    path.extension().is_some_and(|it| PHOTO_EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// The photos among `paths` and in their folders, in the order of their galleries.
pub(super) fn find(paths: &[&PathBuf]) -> Result<Vec<PathBuf>> {
    let mut photos = Vec::new();
    for path in paths {
        if !fs::metadata(path).map_err(|cause| unreadable(path, &cause))?.is_dir() {
            photos.push(path.into());
            continue;
        }
        let entries =
            fs::read_dir(path).map_err(|cause| unreadable(path, &cause))?.flatten().map(|entry| entry.path());
        // macOS leaves a hidden twin beside each file on a memory card.
        let found: Vec<_> =
            entries.filter(|path| is_photo(path) && !file_name(path).starts_with('.')).collect();
        if found.is_empty() {
            return Err(Error::invalid("no_photos", format_args!("{} holds no photos.", path.display()))
                .hint("Name the folder that the photos themselves are in."));
        }
        photos.extend(found);
    }
    photos.sort_by_cached_key(|path| place(&file_name(path)));
    Ok(photos)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Of photos that share a name, those whose folders fit best what a row wrote, and no other row better.
fn meant_by<'a>(written: &str, paths: &BTreeSet<&'a PathBuf>, rows: &[NamedPhoto]) -> Vec<&'a PathBuf> {
    let fit = |path: &Path, written: &str| {
        let parts = path.iter().rev().zip(written.rsplit('/'));
        parts.take_while(|(part, written)| slug(&part.to_string_lossy()) == slug(written)).count()
    };
    let name = written.rsplit('/').next();
    let rivals = Vec::from_iter(rows.iter().filter(|row| row.file.rsplit('/').next() == name));
    let best = paths.iter().map(|path| fit(path, written)).max().unwrap_or_default();
    let is_meant =
        |path: &&PathBuf| fit(path, written) == best && rivals.iter().all(|row| fit(path, &row.file) <= best);
    paths.iter().copied().filter(is_meant).collect()
}

pub(super) struct Images<'a> {
    client: &'a Client,
    project: &'a str,
    pub(super) stored: usize,
    pub(super) left_out: Vec<String>,
    pub(super) notes: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Batch {
    stored: usize,
    failures: Vec<String>,
    after: Option<String>,
}

impl<'a> Images<'a> {
    pub(super) fn new(client: &'a Client, project: &'a str) -> Self {
        Self { client, project, stored: 0, left_out: Vec::new(), notes: Vec::new() }
    }

    /// A photo that the sheet names goes to that product, and any other by its own name.
    pub(super) async fn add(&mut self, photos: Vec<PathBuf>, named: &[NamedPhoto]) -> Result<()> {
        let mut by_name: HashMap<String, BTreeSet<&PathBuf>> = HashMap::new();
        for path in &photos {
            for name in
                [slug(&path.file_stem().unwrap_or_default().to_string_lossy()), slug(&file_name(path))]
            {
                by_name.entry(name).or_default().insert(path);
            }
        }
        let (mut wanted, mut unclear, mut missing) = (Vec::new(), Vec::new(), 0);
        for NamedPhoto { file, product } in named {
            let found = by_name.get(&slug(file.rsplit('/').next().unwrap_or_default()));
            match found.map(|paths| meant_by(file, paths, named)).as_deref() {
                None | Some([]) => missing += 1,
                Some(&[path]) => wanted.push((path, Some(product.as_str()))),
                Some(several) => {
                    self.left_out
                        .push(format!("{file} could be any of {several:?}. Name its folder in the sheet."));
                    unclear.extend(several);
                }
            }
        }
        if missing > 0 {
            let missing = text::count(missing, "photo");
            self.notes.push(format!(
                "The sheet names {missing} that you did not give. Import it again with their folder."
            ));
        }
        let others: Vec<_> = photos
            .iter()
            .filter(|path| !unclear.contains(path) && wanted.iter().all(|(it, _)| it != path))
            .collect();
        wanted.extend(others.into_iter().map(|path| (path, None)));

        for batch in wanted.chunks(BATCH) {
            let mut sent = Vec::new();
            for few in batch.chunks(4) {
                let uploads = try_join_all(few.iter().map(|(path, product)| self.upload(path, *product)));
                for upload in progress::unless_interrupted(uploads).await? {
                    match upload {
                        Ok(photo) => sent.push(photo),
                        Err(unreadable) => self.left_out.push(unreadable.to_string()),
                    }
                }
            }
            if !sent.is_empty() {
                let Batch { failures, .. } =
                    self.act(json!({"action": "add_photos", "photos": sent})).await?;
                self.left_out.extend(failures);
            }
        }
        Ok(())
    }

    /// Scaled here, a photo is a tenth of the upload. The inner error is the photo's own.
    async fn upload(&self, path: &Path, product: Option<&str>) -> Result<Result<Value>> {
        let name = file_name(path);
        let photo = match Photo::prepare(&name, read(path)?.into(), Fit::SHOP).await {
            Ok(photo) => photo,
            Err(unreadable) => return Ok(Err(unreadable)),
        };
        let file = self.client.upload(self.project, &name, photo.bytes).await?;
        Ok(Ok(json!({"file": file, "name": name, "product": product})))
    }

    pub(super) async fn copy(&mut self) -> Result<()> {
        let mut after = None;
        loop {
            let batch = self.act(json!({"action": "copy_images", "after": after})).await?;
            self.notes.extend(batch.failures);
            after = batch.after;
            if after.is_none() {
                return Ok(());
            }
            if batch.stored == 0 {
                self.notes.push(
                    "None of those could be copied, so the others were not tried. Import again later.".into(),
                );
                return Ok(());
            }
        }
    }

    async fn act(&mut self, action: Value) -> Result<Batch> {
        let request =
            self.client.request(Method::POST, &["projects", self.project, "tools", "execute_store_action"]);
        // Shows progress, and leaves stdout to the import's own report.
        let receipt =
            progress::watch(self.client, request.json(&json!({"actions": [action]})), Output { json: true })
                .await?;
        if !matches!(receipt.status, Status::Committed | Status::Answered) {
            return Err(receipt
                .error
                .unwrap_or_else(|| Error::conflict("import_stopped", receipt.text))
                .hint("Import again: what is stored already stays."));
        }
        let batch: Batch =
            receipt.result.and_then(|result| serde_json::from_value(result).ok()).unwrap_or_default();
        self.stored += batch.stored;
        Ok(batch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn photos_of_one_name_are_told_apart_by_their_folders() {
        let [mug, bowl] = &["photos/Mug/front.jpg", "photos/bowl/front.jpg"].map(PathBuf::from);
        assert_eq!(meant_by("C:/shop/mug/front.jpg", &[mug, bowl].into(), &[]), [mug]);
        assert_eq!(meant_by("front.jpg", &[mug, bowl].into(), &[]), [mug, bowl]);
        assert_eq!(meant_by("elsewhere/front", &[bowl].into(), &[]), [bowl]);
        let bowls_row = NamedPhoto { file: "bowl/front.jpg".into(), product: "bowl".into() };
        assert!(meant_by("mug/front.jpg", &[bowl].into(), &[bowls_row]).is_empty());
    }
}
