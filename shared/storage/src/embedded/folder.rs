use std::{
    fs::{self, DirBuilder},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use async_trait::async_trait;
use bytes::Bytes;
use shopwright_protocol::{Context, Result};
use tempfile::NamedTempFile;

use crate::{Blobs, check_blob_name};

pub(super) struct Folder {
    root: PathBuf,
}

impl Folder {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root }
    }

    /// The suffix lets `a` and `a/b` both exist, as they can in S3.
    fn path(&self, name: &str) -> Result<PathBuf> {
        check_blob_name(name)?;
        Ok(self.root.join(format!("{name}.blob")))
    }
}

#[async_trait]
impl Blobs for Folder {
    /// A new file and its `fsync` cost more than a large row does.
    fn break_even_bytes(&self) -> usize {
        128 * 1024
    }

    async fn put(&self, name: &str, bytes: Bytes) -> Result<()> {
        let path = self.path(name)?;
        let write = move || stage(&path, &bytes)?.persist(&path).map_err(io::Error::from);
        let written = tokio::task::spawn_blocking(write).await.context("waiting for the disk")?;
        written.map(drop).context(format_args!("storing {name}"))
    }

    async fn get(&self, name: &str) -> Result<Option<Bytes>> {
        let read = unless_missing(tokio::fs::read(self.path(name)?).await);
        Ok(read.context(format_args!("reading {name}"))?.map(Bytes::from))
    }

    async fn delete_prefix(&self, prefix: &str) -> Result<()> {
        let folder = prefix.trim_end_matches('/');
        check_blob_name(folder)?;
        let removed = unless_missing(tokio::fs::remove_dir_all(self.root.join(folder)).await);
        removed.map(drop).context(format_args!("deleting {folder}"))
    }
}

/// Writes `bytes` to the disk, in a private file beside `path` that is ready to be renamed to it.
pub(super) fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile<fs::File>> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
