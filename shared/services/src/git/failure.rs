//! What can go wrong with a remote, in words that name the cause and the mend.

use shopwright_protocol::Error;

use super::Remote;

pub(super) fn unsupported_address() -> Error {
    Error::invalid("bad_repository", "That is not a repository address that Shopwright can use.")
        .hint("Give a folder's path, or an https:// address such as https://github.com/OWNER/NAME. SSH is not supported.")
}

pub(super) fn not_found(address: &str) -> Error {
    Error::invalid("repository_not_found", format!("There is no git repository at {address}."))
        .hint("Check the address. A private repository also needs a token that may read it.")
}

pub(super) fn unreachable(address: &str, cause: &str) -> Error {
    Error::unavailable(
        "repository_unreachable",
        format!("The repository at {address} did not answer: {cause}"),
    )
    .hint("Check the address and the network, then try again.")
}

pub(super) fn too_large(what: String) -> Error {
    Error::too_large("repository_too_large", format!("The repository is too large: {what}."))
        .hint("Move videos and other large files out of the repository, for instance to Supabase Storage.")
}

pub(super) fn from_status(remote: &Remote, status: u16) -> Error {
    let address = &remote.url;
    let denied = |message: String| Error::invalid("repository_denied", message);
    match status {
        401 | 403 if remote.token.is_none() => denied(format!("The repository at {address} needs a token."))
            .hint("Connect it with a token that may read and write its contents."),
        401 => denied(format!("The token for {address} was refused: it has expired or was revoked."))
            .hint("Connect the repository again with a new token."),
        403 => denied(format!("The token lacks a permission on {address}."))
            .hint("Give the token read and write access to the repository's contents."),
        404 | 410 => not_found(address),
        _ => unreachable(address, &format!("HTTP {status}")),
    }
}

/// Explains a failed fetch or push.
pub(super) fn from_transfer(remote: &Remote, stderr: &str) -> Error {
    let stderr = remote.redact(stderr);
    let status = stderr.split_once("returned error: ").and_then(|(_, rest)| rest.get(..3)?.parse().ok());
    if let Some(status) = status {
        from_status(remote, status)
    } else if stderr.contains("could not read Username") || stderr.contains("Authentication failed") {
        from_status(remote, 401)
    } else if stderr.contains("dubious ownership") {
        Error::invalid("repository_denied", format!("{} belongs to another user.", remote.url))
            .hint("Run Shopwright as the user who owns that folder.")
    } else if stderr.contains("not our ref") || stderr.contains("unadvertised object") {
        Error::invalid("commit_not_found", format!("The repository at {} has no such commit.", remote.url))
            .hint("The branch may have been rewritten. List the versions again.")
    } else {
        unreachable(&remote.url, &stderr)
    }
}
