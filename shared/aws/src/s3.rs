//! `Blobs` in one S3 bucket.

use std::time::Duration;

use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_sdk_s3::{
    Client,
    operation::get_object::GetObjectError,
    presigning::PresigningConfig,
    types::{Delete, ObjectIdentifier},
};
use bytes::Bytes;
use shopwright_protocol::{Context, Error, Result};
use shopwright_storage::{Blobs, check_blob_name};

use crate::failure::failure;

/// Longer than an invocation, so that the builder can still save its caches at the end of one.
const URL_LIFETIME: Duration = Duration::from_secs(20 * 60);

#[derive(Clone)]
pub struct S3Blobs {
    client: Client,
    bucket: String,
}

impl S3Blobs {
    pub fn new(config: &SdkConfig, bucket: String) -> Self {
        Self { client: Client::new(config), bucket }
    }

    pub(crate) async fn presign_get(&self, name: &str) -> Result<String> {
        check_blob_name(name)?;
        let request = self.client.get_object().bucket(&self.bucket).key(name).presigned(lifetime()?).await;
        Ok(request.map_err(|error| failure("a presigned GetObject", &error))?.uri().to_owned())
    }

    /// A size is part of the signature, so S3 refuses any other.
    pub(crate) async fn presign_put(&self, name: &str, size: Option<i64>) -> Result<String> {
        check_blob_name(name)?;
        let put = self.client.put_object().bucket(&self.bucket).key(name).set_content_length(size);
        let request = put.presigned(lifetime()?).await;
        Ok(request.map_err(|error| failure("a presigned PutObject", &error))?.uri().to_owned())
    }

    /// Deletes up to 1,000 objects: one page of a listing.
    async fn delete_all(&self, names: impl Iterator<Item = String>) -> Result<()> {
        let objects = names.map(|name| ObjectIdentifier::builder().key(name).build());
        let objects: Vec<_> = objects.collect::<Result<_, _>>().context("naming an object")?;
        if objects.is_empty() {
            return Ok(());
        }
        let delete = Delete::builder().set_objects(Some(objects)).quiet(true).build().context("listing")?;
        let request = self.client.delete_objects().bucket(&self.bucket).delete(delete);
        let outcome = request.send().await.map_err(|error| failure("DeleteObjects", &error))?;
        // Single objects fail under a status of 200.
        match outcome.errors().len() {
            0 => Ok(()),
            kept => Err(Error::unavailable("aws_unavailable", format!("S3 did not delete {kept} files."))
                .hint("Try again in a moment.")),
        }
    }
}

#[async_trait]
impl Blobs for S3Blobs {
    async fn put(&self, name: &str, bytes: Bytes) -> Result<()> {
        check_blob_name(name)?;
        let put = self.client.put_object().bucket(&self.bucket).key(name).body(bytes.into());
        put.send().await.map(drop).map_err(|error| failure("PutObject", &error))
    }

    async fn get(&self, name: &str) -> Result<Option<Bytes>> {
        check_blob_name(name)?;
        let object = match self.client.get_object().bucket(&self.bucket).key(name).send().await {
            Ok(object) => object,
            Err(error) if error.as_service_error().is_some_and(GetObjectError::is_no_such_key) => {
                return Ok(None);
            }
            Err(error) => return Err(failure("GetObject", &error)),
        };
        let body = object.body.collect().await.map_err(|cause| {
            Error::unavailable("aws_unavailable", format!("A download from S3 broke off: {cause}"))
        })?;
        Ok(Some(body.into_bytes()))
    }

    async fn delete_prefix(&self, prefix: &str) -> Result<()> {
        let folder = prefix.trim_end_matches('/');
        check_blob_name(folder)?;
        let listing = self.client.list_objects_v2().bucket(&self.bucket).prefix(format!("{folder}/"));
        let mut pages = listing.into_paginator().send();
        while let Some(page) = pages.try_next().await.map_err(|error| failure("ListObjectsV2", &error))? {
            self.delete_all(page.contents.into_iter().flatten().filter_map(|object| object.key)).await?;
        }
        Ok(())
    }

    async fn upload_url(&self, name: &str, size: u64) -> Result<Option<String>> {
        self.presign_put(name, Some(size.try_into().context("sizing an upload")?)).await.map(Some)
    }
}

fn lifetime() -> Result<PresigningConfig> {
    PresigningConfig::expires_in(URL_LIFETIME).context("presigning")
}
