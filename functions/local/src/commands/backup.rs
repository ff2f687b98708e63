//! A backup is a folder: `rows.json`, the images that it lists, and `saved-rows.json`, which is only for reading.

use std::{
    fs::{self, DirBuilder},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    process::ExitCode,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::{Method, Url};
use serde_json::{Value, json, value::RawValue};
use shopwright_protocol::{Context, Error, Result, text};
use shopwright_services::database::{self, StoredImage};

use super::InProject;
use crate::{Options, client::Client, output::WRONG_CALL};

const ROWS: &str = "rows.json";

/// Save the shop's rows and images in a new folder
#[derive(clap::Args)]
pub(crate) struct Backup {
    #[command(flatten)]
    target: InProject,
    folder: PathBuf,
}

/// Replace the shop's rows with those of a backup, and put its images back
#[derive(clap::Args)]
pub(crate) struct Restore {
    #[command(flatten)]
    target: InProject,
    folder: PathBuf,
    /// Agree that orders and edits made since the backup go
    #[arg(long, required = true)]
    replace: bool,
}

impl Backup {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let backup = options.with_client(async |client| self.save(client).await).await?;
        let (rows, images) = (backup.row_count(), backup.images.len());
        let words =
            format!("Saved {rows} rows and {} in {}", text::count(images, "image"), self.folder.display());
        options.output().data(&json!({"folder": self.folder, "rows": rows, "images": images}), words);
        Ok(ExitCode::SUCCESS)
    }

    async fn save(&self, client: &Client) -> Result<database::Backup> {
        let backup: database::Backup =
            client.get(&["projects", &self.target.project, "database", "backup"]).await?;
        // It holds customers' data.
        DirBuilder::new()
            .mode(0o700)
            .create(&self.folder)
            .map_err(|cause| unusable(&self.folder, &cause, "Name a folder that does not exist yet."))?;
        let home = Url::parse(&backup.images_url).context("reading the images' address")?;
        let storage = Client::new(home, "")?;
        for (index, image) in backup.images.iter().enumerate() {
            let content = storage.download(image.name.split('/')).await?;
            fs::write(image_file(&self.folder, index, image), content).context("saving an image")?;
        }
        let saved: Box<RawValue> =
            client.get(&["projects", &self.target.project, "database", "saved-rows"]).await?;
        fs::write(self.folder.join("saved-rows.json"), saved.get()).context("saving the rows")?;
        // Last, so that a folder with this file in it is a whole backup.
        fs::write(self.folder.join(ROWS), serde_json::to_vec(&backup).context("writing the rows")?)
            .context("saving the rows")?;
        Ok(backup)
    }
}

impl Restore {
    pub(super) async fn run(self, options: &Options) -> Result<ExitCode> {
        let restored = options.with_client(async |client| self.load(client).await).await?;
        let mut words = format!("Restored {} rows.", restored["rows"]);
        if restored["left_out"] != 0 {
            words += &format!(
                " Left out {}, of accounts that this database lacks: make admins again.",
                restored["left_out"]
            );
        }
        options.output().data(&restored, words);
        Ok(ExitCode::SUCCESS)
    }

    async fn load(&self, client: &Client) -> Result<Value> {
        let not_a_backup =
            |path: &Path, cause| unusable(path, &cause, "Name a folder that `shopwright backup` made.");
        let read = |path: &Path| fs::read(path).map_err(|cause| not_a_backup(path, cause));
        let rows = self.folder.join(ROWS);
        let backup: database::Backup =
            serde_json::from_slice(&read(&rows)?).map_err(|cause| not_a_backup(&rows, cause.into()))?;
        let path = ["projects", &self.target.project, "database", "backup", "images"];
        for (index, image) in backup.images.iter().enumerate() {
            let base64 = BASE64_STANDARD.encode(read(&image_file(&self.folder, index, image))?);
            client
                .post::<Value>(
                    &path,
                    &json!({"name": image.name, "media_type": image.media_type, "base64": base64}),
                )
                .await?;
        }
        client.fetch(client.request(Method::PUT, &path[..4]).json(&backup)).await
    }
}

/// An image's own name could lead out of the folder, or clash with another's on this disk.
fn image_file(folder: &Path, index: usize, image: &StoredImage) -> PathBuf {
    let plain = image.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    folder.join(format!("{index:04}-{}", text::tail(&plain, 100)))
}

fn unusable(path: &Path, cause: &io::Error, hint: &str) -> Error {
    Error::invalid(WRONG_CALL, format_args!("{}: {cause}", path.display())).hint(hint)
}
