use async_trait::async_trait;
use bytes::Bytes;
use shopwright_protocol::{Error, Result};

/// Large values, under names that read like relative paths.
#[async_trait]
pub trait Blobs: Send + Sync {
    /// The size up to which a value is cheaper to keep in the store. DynamoDB bills writes by the kilobyte and S3
    /// by the request, and this is about where they meet.
    fn break_even_bytes(&self) -> usize {
        8 * 1024
    }

    /// A reader sees the old bytes or the new, never a part.
    async fn put(&self, name: &str, bytes: Bytes) -> Result<()>;

    async fn get(&self, name: &str) -> Result<Option<Bytes>>;

    /// Deletes a folder of blobs. With or without its last `/`, `a/b` covers `a/b/c` and not `a/bc`.
    async fn delete_prefix(&self, prefix: &str) -> Result<()>;

    /// A short-lived URL to which anyone can PUT exactly `size` bytes, if this form can serve one.
    async fn upload_url(&self, _name: &str, _size: u64) -> Result<Option<String>> {
        Ok(None)
    }
}

/// Refuses a name that would not mean the same to a folder and to S3. Every `Blobs` calls this first.
pub fn check_blob_name(name: &str) -> Result<()> {
    let is_plain = |part: &str| {
        !matches!(part, "" | "." | "..")
            && part.len() <= 200
            && !part.contains(|c: char| c.is_control() || c == '\\')
    };
    if name.len() <= 800 && name.split('/').all(is_plain) {
        return Ok(());
    }
    Err(Error::invalid("bad_blob_name", format!("{name:?} cannot name a stored file.")))
}
