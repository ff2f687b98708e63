//! Moves trees and caches by presigned URL. A cache that cannot be moved costs time, never the build.

use futures::StreamExt;
use reqwest::{Client, Response, StatusCode, header::CONTENT_LENGTH};
use shopwright_aws::wire::CacheUrls;
use shopwright_gate::{Candidate, Layer};
use shopwright_protocol::{Context, Error, Result, Tree};
use tempfile::NamedTempFile;
use tokio::{fs::File, io::AsyncWriteExt};

use crate::Workshop;

pub(crate) async fn tree(http: &Client, url: &str) -> Result<Tree> {
    let answer = http.get(url).send().await.and_then(Response::error_for_status).map_err(broken)?;
    Tree::unpack(&answer.bytes().await.map_err(broken)?)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Found {
    Here,
    Seeded,
    Stored,
    Nowhere,
}

/// One layer of one project, between this environment and S3.
pub(crate) struct Transfer<'a> {
    pub(crate) workshop: &'a Workshop,
    pub(crate) candidate: &'a Candidate,
    pub(crate) layer: Layer,
    pub(crate) urls: CacheUrls,
}

impl Transfer<'_> {
    pub(crate) async fn restore(&self) -> Found {
        let found = self.find().await.unwrap_or_else(|error| {
            tracing::warn!(layer = ?self.layer, %error, "a cache could not be restored");
            Found::Nowhere
        });
        tracing::info!(layer = ?self.layer, ?found, "looked for a cache");
        found
    }

    pub(crate) async fn save(&self) {
        if let Err(error) = self.upload().await {
            tracing::warn!(layer = ?self.layer, %error, "a cache could not be saved");
        }
    }

    async fn find(&self) -> Result<Found> {
        let (Workshop { builder, seed, .. }, Candidate { project, tree, .. }) =
            (self.workshop, self.candidate);
        if builder.has_layer(self.layer, project, tree).await {
            return Ok(Found::Here);
        }
        if let Some(archive) = self.download().await? {
            builder.import(self.layer, project, tree, archive.path()).await?;
            return Ok(Found::Stored);
        }
        let archive = seed.archive(self.layer, tree);
        if !archive.exists() {
            return Ok(Found::Nowhere);
        }
        builder.import(self.layer, project, tree, &archive).await?;
        Ok(Found::Seeded)
    }

    async fn download(&self) -> Result<Option<NamedTempFile>> {
        let answer = self.workshop.http.get(&self.urls.get).send().await.map_err(broken)?;
        if answer.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        let mut chunks = answer.error_for_status().map_err(broken)?.bytes_stream();
        let archive = NamedTempFile::new().context("making room for a cache")?;
        let mut file = File::create(&archive).await.context("making room for a cache")?;
        while let Some(chunk) = chunks.next().await {
            file.write_all(&chunk.map_err(broken)?).await.context("writing a cache")?;
        }
        file.flush().await.context("writing a cache")?;
        Ok(Some(archive))
    }

    async fn upload(&self) -> Result<()> {
        let (Workshop { builder, http, .. }, Candidate { project, tree, .. }) =
            (self.workshop, self.candidate);
        let archive = NamedTempFile::new().context("making room for a cache")?;
        if !builder.export(self.layer, project, tree, archive.path()).await? {
            return Ok(());
        }
        let file = File::open(&archive).await.context("reading a cache")?;
        // S3 takes no upload of unknown length.
        let size = file.metadata().await.context("reading a cache")?.len();
        let put = http.put(&self.urls.put).header(CONTENT_LENGTH, size).body(file);
        put.send().await.and_then(Response::error_for_status).map(drop).map_err(broken)
    }
}

/// The URL stays out of the message, since it is a credential.
fn broken(error: reqwest::Error) -> Error {
    Error::unavailable("transfer_failed", format!("The builder could not reach S3: {}", error.without_url()))
}
