//! A file's bytes: cheap to clone, and readable in JSON when they are text.

use std::{borrow::Cow, fmt, ops::Deref};

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha1::{Digest, Sha1};

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Content(pub Bytes);

impl Content {
    /// The bytes as text, or `None` for a binary file.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self).ok().filter(|text| !text.contains('\0'))
    }

    /// The name that git gives to these bytes.
    pub fn blob_sha(&self) -> String {
        hex::encode(
            Sha1::new().chain_update(format!("blob {}\0", self.len())).chain_update(&self.0).finalize(),
        )
    }
}

impl Deref for Content {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Bytes> for Content {
    fn from(bytes: Bytes) -> Self {
        Self(bytes)
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text() {
            Some(text) => text.fmt(f),
            None => write!(f, "<{} bytes>", self.len()),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Encoded<'a> {
    Text(Cow<'a, str>),
    Base64(String),
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.text() {
            Some(text) => Encoded::Text(text.into()),
            None => Encoded::Base64(BASE64_STANDARD.encode(&self.0)),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Encoded::deserialize(deserializer)? {
            Encoded::Text(text) => Ok(text.into_owned().into()),
            Encoded::Base64(encoded) => {
                BASE64_STANDARD.decode(encoded).map(Self::from).map_err(de::Error::custom)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sha_is_the_one_git_computes() {
        assert_eq!(Content::from("hello\n").blob_sha(), "ce013625030ba8dba906f756967f9e9ca394464a");
    }

    #[test]
    fn text_and_binaries_survive_json() {
        for content in [Content::from("é\r\n\"x\""), Content::from(vec![0, 159, 146, 150])] {
            let json = serde_json::to_string(&content).unwrap();
            assert_eq!(serde_json::from_str::<Content>(&json).unwrap(), content);
        }
    }
}
