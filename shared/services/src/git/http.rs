//! Asks a server for its head in git's smart HTTP protocol, with no `git` program.

use std::time::Duration;

use reqwest::{
    Method, RequestBuilder, Response,
    header::{AUTHORIZATION, CONTENT_TYPE, LOCATION},
};
use secrecy::ExposeSecret;
use shopwright_protocol::{Error, Result};
use url::Url;

use super::{
    Remote, failure,
    head::{Head, branches},
};
use crate::web::{self, cause_of};

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_ADVERTISEMENT: usize = 16 << 20;
const DISCOVERY: &str = "/info/refs?service=git-upload-pack";

/// The head, and the URL that served it.
pub(super) async fn head(remote: &Remote, url: &Url) -> Result<(Url, Head)> {
    let (url, mut response) = discover(remote, url).await?;
    let mut advertisement = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| unreachable(remote, &error))? {
        let first_unread = packets(&advertisement).nth(1).is_none();
        advertisement.extend_from_slice(&chunk);
        // HEAD comes first, so the refs of every pull request need not be downloaded.
        if first_unread && let Some((branch, commit)) = packets(&advertisement).nth(1).and_then(symbolic_head)
        {
            return Ok((url, Head::at(branch, commit)?));
        }
        if advertisement.len() > MAX_ADVERTISEMENT {
            return Err(failure::too_large("it has too many branches and tags".to_owned()));
        }
    }
    let named = unborn_branch(remote, &url).await;
    let refs = packets(&advertisement).filter_map(|line| line.split('\0').next());
    Ok((url, Head::among(named.as_deref(), &branches(refs))?))
}

/// Follows a rename within the same server. The token goes to no other.
async fn discover(remote: &Remote, url: &Url) -> Result<(Url, Response)> {
    let mut url = url.clone();
    for _ in 0..4 {
        let sent = request(remote, Method::GET, &url, DISCOVERY)?.send().await;
        let response = sent.map_err(|error| unreachable(remote, &error))?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        if response.status().is_redirection() {
            let target = header(LOCATION).and_then(|location| response.url().join(location).ok());
            let moved = target.and_then(|target| Url::parse(target.as_str().strip_suffix(DISCOVERY)?).ok());
            url = match moved {
                Some(moved) if moved.origin() == url.origin() => moved,
                Some(moved) => {
                    let message = remote.redact(&format!("The repository has moved to {moved}."));
                    return Err(Error::invalid("repository_moved", message).hint("Connect the new address."));
                }
                None => break,
            };
        } else if !response.status().is_success() {
            return Err(failure::from_status(remote, response.status().as_u16()));
        } else if header(CONTENT_TYPE).is_some_and(|kind| kind.contains("git-upload-pack-advertisement")) {
            return Ok((url, response));
        } else {
            break;
        }
    }
    Err(failure::not_found(&remote.url))
}

/// Only version 2 of the protocol names the default branch of an empty repository, and not every server has it.
async fn unborn_branch(remote: &Remote, url: &Url) -> Option<String> {
    let request = request(remote, Method::POST, url, "/git-upload-pack")
        .ok()?
        .header("Git-Protocol", "version=2")
        .header(CONTENT_TYPE, "application/x-git-upload-pack-request")
        .body("0014command=ls-refs\n0001000csymrefs\n000bunborn\n0014ref-prefix HEAD\n0000");
    let listing = web::read_body(request.send().await.ok()?, MAX_ADVERTISEMENT).await.ok()??;
    let (_, branch) = packets(&listing).next()?.split_once(" symref-target:refs/heads/")?;
    Some(branch.trim_end().to_owned())
}

fn request(remote: &Remote, method: Method, url: &Url, suffix: &str) -> Result<RequestBuilder> {
    let address = format!("{}{suffix}", url.as_str().trim_end_matches('/'));
    let request = web::client()?.request(method, address).timeout(TIMEOUT);
    Ok(match remote.authorization() {
        Some(value) => request.header(AUTHORIZATION, value.expose_secret()),
        None => request,
    })
}

fn unreachable(remote: &Remote, error: &reqwest::Error) -> Error {
    failure::unreachable(&remote.url, &cause_of(error))
}

/// The branch and commit in `COMMIT HEAD\0… symref=HEAD:refs/heads/BRANCH …`.
fn symbolic_head(line: &str) -> Option<(&str, &str)> {
    let (commit, capabilities) = line.split_once(" HEAD\0")?;
    let mut capabilities = capabilities.split_ascii_whitespace();
    Some((capabilities.find_map(|word| word.strip_prefix("symref=HEAD:refs/heads/"))?, commit))
}

/// The complete packets at the start of `bytes`. Each begins with its length, in four hex digits.
fn packets(mut bytes: &[u8]) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = usize::from_str_radix(str::from_utf8(bytes.get(..4)?).ok()?, 16).ok()?;
        let (packet, rest) = bytes.split_at_checked(length.max(4))?;
        bytes = rest;
        Some(str::from_utf8(&packet[4..]).unwrap_or_default())
    })
    .filter(|packet| !packet.is_empty())
}
