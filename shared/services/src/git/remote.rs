//! Where a project's repository is, and what its head is.

use std::{ffi::OsString, path::PathBuf};

use base64::{Engine, engine::general_purpose::STANDARD};
use secrecy::{ExposeSecret, SecretString};
use shopwright_protocol::{Context, Error, Result};
use url::Url;

use super::{Head, failure, http, local};
use crate::web::is_loopback;

/// A repository on this machine (bare or checked out), or one behind an `http(s)` URL.
#[derive(Clone, Debug)]
pub struct Remote {
    pub url: String,
    /// A token, or `user:password` for a server that wants both.
    pub token: Option<SecretString>,
}

/// A remote as git is pointed at it.
pub(super) enum Location {
    Path(PathBuf),
    Http(Url),
}

impl Remote {
    /// Reads an address as a person types it: a path becomes absolute, and credentials inside a URL
    /// move into `token`, so that `url` is safe to store and to show.
    pub fn parse(address: &str, token: Option<SecretString>) -> Result<Self> {
        let mut remote = Self { url: address.trim().to_owned(), token };
        if let Ok(mut url) = Url::parse(&remote.url)
            && matches!(url.scheme(), "http" | "https")
        {
            remote.token = remote.token.or_else(|| credentials_in(&url));
            let _ = url.set_password(None).and_then(|()| url.set_username(""));
            remote.url = url.into();
        }
        remote.url = match remote.location()? {
            Location::Path(path) => path.to_string_lossy().into_owned(),
            Location::Http(url) => url.as_str().trim_end_matches('/').to_owned(),
        };
        Ok(remote)
    }

    /// The default branch and its commit. Over HTTP this is one request, and needs no `git` program.
    pub async fn head(&self) -> Result<Head> {
        Ok(self.locate().await?.1)
    }

    /// The head, and where the repository answered from, which differs from `url` after a rename.
    pub(super) async fn locate(&self) -> Result<(Location, Head)> {
        match self.location()? {
            Location::Path(path) => {
                let head = local::head(&path).await?;
                Ok((Location::Path(path), head))
            }
            Location::Http(url) => {
                let (url, head) = http::head(self, &url).await?;
                Ok((Location::Http(url), head))
            }
        }
    }

    fn location(&self) -> Result<Location> {
        let Ok(url) = Url::parse(&self.url) else {
            if self.url.is_empty() || looks_like_scp(&self.url) {
                return Err(failure::unsupported_address());
            }
            return Ok(Location::Path(std::path::absolute(&self.url).context("resolving the path")?));
        };
        match url.scheme() {
            "file" => url.to_file_path().map(Location::Path).map_err(|()| failure::unsupported_address()),
            "http" | "https" if credentials_in(&url).is_some() => {
                Err(Error::invalid("bad_repository", "The repository's URL holds credentials.")
                    .hint("Give the token apart from the URL."))
            }
            "http" if self.token.is_some() && !is_loopback(&url) => {
                Err(Error::invalid("bad_repository", "A token is never sent over plain HTTP.")
                    .hint("Use the repository's https:// address."))
            }
            "http" | "https" if url.query().is_none() && url.fragment().is_none() => Ok(Location::Http(url)),
            _ => Err(failure::unsupported_address()),
        }
    }

    /// The value of the `Authorization` header.
    pub(super) fn authorization(&self) -> Option<SecretString> {
        let token = self.token.as_ref()?.expose_secret().trim();
        let pair = if token.contains(':') { token.to_owned() } else { format!("x-access-token:{token}") };
        Some(format!("Basic {}", STANDARD.encode(pair)).into())
    }

    /// A server's words, which may repeat what it was sent, without the token.
    pub(super) fn redact(&self, text: &str) -> String {
        let header = self.authorization();
        let encoded = header.as_ref().map(|value| value.expose_secret().trim_start_matches("Basic "));
        let plain = self.token.as_ref().and_then(|token| token.expose_secret().trim().rsplit(':').next());
        let secrets = encoded.into_iter().chain(plain).filter(|secret| !secret.is_empty());
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[token]"))
    }
}

impl Location {
    pub(super) fn argument(&self) -> OsString {
        match self {
            Self::Path(path) => path.into(),
            Self::Http(url) => url.as_str().into(),
        }
    }
}

fn credentials_in(url: &Url) -> Option<SecretString> {
    let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    match (decode(url.username()), url.password().map(decode)) {
        (user, Some(password)) => Some(format!("{user}:{password}").into()),
        (user, None) if user.is_empty() => None,
        (token, None) => Some(token.into_owned().into()),
    }
}

/// Git reads `user@host:path` as SSH: a colon before any slash.
fn looks_like_scp(address: &str) -> bool {
    address.split('/').next().is_some_and(|first| first.contains(':'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_leave_the_url() {
        let remote = Remote::parse(" https://ada:p%40ss@git.example/shop.git/ ", None).unwrap();
        assert_eq!(remote.url, "https://git.example/shop.git");
        assert_eq!(remote.token.as_ref().unwrap().expose_secret(), "ada:p@ss");
        assert_eq!(remote.redact("bad password p@ss"), "bad password [token]");
        assert!(!format!("{remote:?}").contains("p@ss"));
    }

    #[test]
    fn paths_become_absolute() {
        assert!(Remote::parse("shops/a.git", None).unwrap().url.starts_with('/'));
        assert_eq!(Remote::parse("file:///srv/a%20b.git", None).unwrap().url, "/srv/a b.git");
    }

    #[test]
    fn other_transports_are_refused() {
        for address in
            ["", "git@git.example:a/b.git", "ssh://git.example/a", "ext::sh", "git://git.example/a"]
        {
            assert_eq!(Remote::parse(address, None).unwrap_err().code, "bad_repository", "{address}");
        }
    }

    #[test]
    fn a_token_stays_off_plain_http() {
        assert!(Remote::parse("http://git.example/a.git", Some("t".into())).is_err());
        assert!(Remote::parse("http://127.0.0.1:1/a.git", Some("t".into())).is_ok());
    }
}
