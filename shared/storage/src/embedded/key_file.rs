use std::{fs, io, path::Path};

use async_trait::async_trait;
use secrecy::SecretString;
use shopwright_protocol::{Context, Result};

use super::folder::stage;
use crate::{Cipher, Sealed, Vault};

/// A vault whose key is 32 random bytes, in a file that only its owner can read.
pub(super) struct KeyFile(Cipher);

impl KeyFile {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let key = read_or_create(path).context(format_args!("opening {}", path.display()))?;
        let damaged = format!("{} is damaged: restore it from a backup.", path.display());
        Cipher::new(&key).map(Self).map_err(|error| error.hint(damaged))
    }
}

fn read_or_create(path: &Path) -> io::Result<Vec<u8>> {
    if !path.try_exists()? {
        stage(path, &rand::random::<[u8; 32]>())?.persist_noclobber(path)?;
    }
    fs::read(path)
}

#[async_trait]
impl Vault for KeyFile {
    async fn seal(&self, context: &str, secret: &SecretString) -> Result<Sealed> {
        self.0.seal(context, secret)
    }

    async fn open(&self, context: &str, sealed: &Sealed) -> Result<SecretString> {
        self.0.open(context, sealed)
    }
}
