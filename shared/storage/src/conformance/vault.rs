use secrecy::ExposeSecret;
use shopwright_protocol::{Context, Result};

use super::assert_refused;
use crate::{Sealed, Vault};

pub async fn vault(vault: &dyn Vault) -> Result<()> {
    // The last is more than KMS will encrypt directly.
    for secret in [String::new(), "a token for the café".to_owned(), "private key ".repeat(1000)] {
        let sealed = vault.seal("project/1", &secret.clone().into()).await?;
        assert_ne!(sealed, vault.seal("project/1", &secret.clone().into()).await?);

        let stored = serde_json::to_string(&sealed).context("encoding")?;
        assert!(secret.is_empty() || !stored.contains(&secret));
        let sealed: Sealed = serde_json::from_str(&stored).context("decoding")?;
        assert_eq!(vault.open("project/1", &sealed).await?.expose_secret(), secret);
        assert_refused(vault.open("project/2", &sealed).await, "cannot_unseal");
    }
    Ok(())
}
