//! `Vault` on KMS. Each secret has a data key of its own, since KMS encrypts no more than 4 KB itself.

use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_sdk_kms::{Client, operation::decrypt::DecryptError, primitives::Blob, types::DataKeySpec};
use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::SecretString;
use shopwright_protocol::{Context, Result};
use shopwright_storage::{Cipher, Sealed, Vault};

use crate::failure::failure;

/// The name under which CloudTrail shows whose secret was opened.
const CONTEXT: &str = "shopwright";

pub struct KmsVault {
    client: Client,
    key: String,
}

impl KmsVault {
    pub fn new(config: &SdkConfig, key: String) -> Self {
        Self { client: Client::new(config), key }
    }
}

#[async_trait]
impl Vault for KmsVault {
    async fn seal(&self, context: &str, secret: &SecretString) -> Result<Sealed> {
        let request = self.client.generate_data_key().key_id(&self.key).key_spec(DataKeySpec::Aes256);
        let key = request.encryption_context(CONTEXT, context).send().await;
        let key = key.map_err(|error| failure("GenerateDataKey", &error))?;
        let (plain, wrapped) = key.plaintext().zip(key.ciphertext_blob()).context("KMS sent no data key")?;
        let mut sealed = Cipher::new(plain.as_ref())?.seal(context, secret)?;
        sealed.wrapped_key = Some(BASE64_STANDARD.encode(wrapped));
        Ok(sealed)
    }

    async fn open(&self, context: &str, sealed: &Sealed) -> Result<SecretString> {
        let wrapped = sealed.wrapped_key.as_ref().and_then(|text| BASE64_STANDARD.decode(text).ok());
        let wrapped = Blob::new(wrapped.ok_or_else(Sealed::cannot_open)?);
        let request = self.client.decrypt().key_id(&self.key).ciphertext_blob(wrapped);
        let key = request.encryption_context(CONTEXT, context).send().await.map_err(|error| {
            match error.as_service_error() {
                Some(
                    DecryptError::InvalidCiphertextException(_) | DecryptError::IncorrectKeyException(_),
                ) => Sealed::cannot_open(),
                _ => failure("Decrypt", &error),
            }
        })?;
        Cipher::new(key.plaintext().context("KMS sent no data key")?.as_ref())?.open(context, sealed)
    }
}
