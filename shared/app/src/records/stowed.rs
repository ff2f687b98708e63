//! A value of any size: small ones stay in their item, and large ones go to a blob that it names.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::{RawValue, to_raw_value};
use shopwright_protocol::{Context, Result};
use shopwright_storage::Blobs;

use crate::app::new_id;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stowed {
    Inline(Box<RawValue>),
    Blob(String),
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<Box<RawValue>> {
    to_raw_value(value).context("encoding a record")
}

impl Stowed {
    /// A blob's name is never reused, so a writer that loses a race cannot touch the winner's value.
    pub(crate) async fn put(blobs: &dyn Blobs, folder: &str, json: Box<RawValue>) -> Result<Self> {
        if json.get().len() <= blobs.break_even_bytes() {
            return Ok(Self::Inline(json));
        }
        let name = format!("{folder}/{}", new_id());
        let bytes = bytes::Bytes::from(String::from(Box::<str>::from(json)));
        blobs.put(&name, bytes.clone()).await?;
        Ok(Self::Blob(name))
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, blobs: &dyn Blobs) -> Result<T> {
        match self {
            Self::Inline(json) => serde_json::from_str(json.get()),
            Self::Blob(name) => {
                let bytes = blobs.get(name).await?;
                serde_json::from_slice(&bytes.context(format_args!("the blob {name} is missing"))?)
            }
        }
        .context("decoding a record")
    }
}
