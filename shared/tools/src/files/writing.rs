//! What the tools that write one file share.

use serde_json::json;
use shopwright_engine::{Outcome, Seen};
use shopwright_protocol::{Content, Error, FileChanges, Result, path};

use crate::Workbench;

const MAX_FILE_BYTES: usize = 1024 * 1024;

pub(super) fn is_lockfile(file: &str) -> bool {
    matches!(path::file_name(file), "package-lock.json" | "pnpm-lock.yaml" | "yarn.lock" | "bun.lock")
}

/// The normalised form of a path that may be written by hand.
pub(super) fn writable(typed: &str) -> Result<String> {
    let path = path::normalize(typed)?;
    if is_lockfile(&path) {
        return Err(Error::forbidden(
            "protected_path",
            format_args!("{path} is written by the package manager."),
        )
        .hint("Use install_package."));
    }
    Ok(path)
}

/// What the writer knows of the file's current version. A program shows that with the SHA from its
/// read, since each of its calls is a run of its own.
pub(super) fn knowledge(
    bench: &Workbench<'_>,
    path: &str,
    current: &Content,
    sha: Option<String>,
) -> Result<Seen> {
    let current = current.blob_sha();
    let seen = if bench.direct { sha.map(Seen::whole) } else { bench.seen.get(path).cloned() };
    let hint = match bench.direct {
        true => "Call read_file, and pass the sha that it gives.",
        false => "Read it with read_file, then send this again.",
    };
    match seen {
        Some(seen) if seen.sha == current => Ok(seen),
        // Nothing of the owner's is at stake in a file that this run made.
        _ if !bench.base.contains(path) => Ok(Seen::whole(current)),
        Some(_) => {
            Err(Error::conflict("stale", format_args!("{path} has changed since you read it.")).hint(hint))
        }
        None => {
            Err(Error::conflict("unread", format_args!("{path} exists, and you have not read it."))
                .hint(hint))
        }
    }
}

pub(super) fn ensure_fits(bytes: usize) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(Error::too_large("file_too_large", "The file would be over 1 MB.")
            .hint("Split it into smaller files."));
    }
    Ok(())
}

/// Stages a file's new text. `known` says whether the writer now knows all of it.
pub(super) fn stage(verb: &str, path: String, text: String, known: bool) -> Result<Outcome> {
    ensure_fits(text.len())?;
    let content = Content::from(text);
    let sha = content.blob_sha();
    let seen = if known { Seen::whole(sha.clone()) } else { Seen { sha: sha.clone(), lines: 0 } };
    Ok(Outcome {
        detail: Some(json!({"path": path, "sha": sha})),
        seen: [(path.clone(), seen)].into(),
        ..Outcome::saying(format!("{verb} {path}")).staging(FileChanges::from([(path, Some(content))]))
    })
}
