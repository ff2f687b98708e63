use async_trait::async_trait;
use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use shopwright_protocol::{Context, Error, Result};

/// Encrypts secrets for storage.
#[async_trait]
pub trait Vault: Send + Sync {
    /// `context` says whose secret this is, and is not itself secret. Opening needs the same context,
    /// so a sealed value that is copied into another project's record is useless there.
    async fn seal(&self, context: &str, secret: &SecretString) -> Result<Sealed>;

    async fn open(&self, context: &str, sealed: &Sealed) -> Result<SecretString>;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sealed {
    /// The nonce and the ciphertext, in base64.
    data: String,
    /// The key to `data`, itself encrypted, when the vault makes one for each secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrapped_key: Option<String>,
}

impl Sealed {
    /// What every vault answers when it has the wrong key or context.
    pub fn cannot_open() -> Error {
        Error::conflict("cannot_unseal", "A stored secret cannot be decrypted with this installation's key.")
            .hint("Restore the key that sealed it, or connect that service again.")
    }
}

/// AES-256-GCM under one key.
pub struct Cipher(RandomizedNonceKey);

impl Cipher {
    pub fn new(key: &[u8]) -> Result<Self> {
        RandomizedNonceKey::new(&AES_256_GCM, key).map(Self).context("loading a 32-byte encryption key")
    }

    pub fn seal(&self, context: &str, secret: &SecretString) -> Result<Sealed> {
        let mut text = secret.expose_secret().as_bytes().to_vec();
        let nonce = self.0.seal_in_place_append_tag(Aad::from(context), &mut text).context("encrypting")?;
        let data = BASE64_STANDARD.encode([nonce.as_ref().as_slice(), &text].concat());
        Ok(Sealed { data, wrapped_key: None })
    }

    pub fn open(&self, context: &str, sealed: &Sealed) -> Result<SecretString> {
        self.decrypt(context, sealed).ok_or_else(Sealed::cannot_open)
    }

    fn decrypt(&self, context: &str, sealed: &Sealed) -> Option<SecretString> {
        let mut data = BASE64_STANDARD.decode(&sealed.data).ok()?;
        let (nonce, text) = data.split_first_chunk_mut::<NONCE_LEN>()?;
        let plain = self.0.open_in_place(Nonce::from(&*nonce), Aad::from(context), text).ok()?;
        str::from_utf8(plain).ok().map(SecretString::from)
    }
}
