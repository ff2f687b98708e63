//! The actions that bring pictures into the shop's storage. One that fails is named, and the others go in.

use futures::{StreamExt, stream};
use serde_json::json;
use shopwright_protocol::{Error, ErrorKind, Result, StagedImage};
use shopwright_storefront::catalog::{
    AddPhotos, CopyImages, PhotoFile,
    photos::{self, BATCH, Directory, Hung, Outside},
};

use super::staging::Staging;

const DOWNLOADS_AT_ONCE: usize = 8;

impl Staging<'_> {
    pub(super) async fn add_photos(&mut self, AddPhotos { photos }: AddPhotos) -> Result<()> {
        if !(1..=BATCH).contains(&photos.len()) {
            return Err(Error::invalid("bad_action", format_args!("Send 1 to {BATCH} photos in an action."))
                .hint("Nothing was staged."));
        }
        let directory = &Directory::new(self.peek(Directory::QUERY).await?);
        let bench = self.bench;
        let prepare = |PhotoFile { file, name, product }| async move {
            let product = match &product {
                Some(product) => directory.product(product),
                None => directory.product_of_file(&name),
            };
            let product = product.ok_or_else(|| {
                Error::not_found("no_product", format_args!("{name} matches no single product."))
                    .hint("Name the file after a SKU or a product.")
            })?;
            Ok((product, bench.photo(&file, &name).await?.staged(None)))
        };
        let mut prepared = Vec::new();
        for pair in photos.chunks(2) {
            prepared.extend(futures::future::join_all(pair.iter().cloned().map(prepare)).await);
        }
        let hung: Vec<_> =
            self.keep(prepared).await?.into_iter().map(|(product, url)| Hung { product, url }).collect();
        self.plans.extend((!hung.is_empty()).then(|| photos::add(&hung)));
        Ok(())
    }

    pub(super) async fn copy_images(&mut self, CopyImages { after }: CopyImages) -> Result<()> {
        let bench = self.bench;
        let home = bench.workshop.storage().await?.image_url("");
        let batch: Vec<Outside> = self.peek(&Outside::query(&home, after.as_deref())).await?;
        let next = batch
            .last()
            .filter(|last| last.total > batch.len())
            .map(|last| (last.url.clone(), last.total - batch.len()));
        let download = |Outside { url, stem, .. }| async move {
            match bench.photo(&url, "It").await {
                Ok(photo) => Ok((url, photo.staged(Some(&stem)))),
                Err(error) => {
                    Err(Error { message: format!("{url} stays where it is: {}", error.message), ..error }
                        .hint(""))
                }
            }
        };
        let downloads = stream::iter(batch).map(download).buffered(DOWNLOADS_AT_ONCE).collect().await;
        let copies = self.keep(downloads).await?;
        self.plans.extend((!copies.is_empty()).then(|| photos::readdress(&copies)));
        self.findings.push(match &next {
            Some((last, left)) => format!("{left} more are left: copy_images with after={last:?}."),
            None => "No more images are left to copy.".into(),
        });
        self.detail.insert("after".into(), json!(next.map(|(last, _)| last)));
        Ok(())
    }

    /// Stages the images that came, gives the address that each will have, and reports the others.
    async fn keep<T>(&mut self, results: Vec<Result<(T, StagedImage)>>) -> Result<Vec<(T, String)>> {
        let storage = self.bench.workshop.storage().await?;
        let (mut kept, mut failures) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok((key, image)) => {
                    kept.push((key, storage.image_url(&image.name)));
                    self.images.push(image);
                }
                Err(error) if error.kind == ErrorKind::Internal => return Err(error),
                Err(error) => failures.push(error.to_string()),
            }
        }
        self.detail.extend([("stored".into(), json!(kept.len())), ("failures".into(), json!(failures))]);
        self.findings.extend(failures);
        Ok(kept)
    }
}
