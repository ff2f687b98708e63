//! Writes a commit with one `git fast-import`. Whatever the changes do not name is kept as it is.

use std::collections::BTreeSet;

use shopwright_protocol::{Error, FileChanges, FileKind, Result, path};

use super::{Mirror, head::object_id};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommitInfo {
    pub message: String,
    pub author_name: String,
    pub author_email: String,
    pub unix_time: i64,
}

impl Mirror {
    /// The same input gives the same id on any machine, so a retried job can tell that its commit has landed.
    pub async fn commit(
        &self,
        parent: Option<&str>,
        changes: &FileChanges,
        info: &CommitInfo,
    ) -> Result<String> {
        let entries = match parent {
            Some(parent) => self.entries(parent).await?,
            None => Vec::new(),
        };
        if let Some(path) = clashes(entries.iter().map(|entry| entry.path.as_str()), changes).first() {
            return Err(Error::invalid("bad_path", format!("{path} would be both a file and a folder."))
                .hint("Choose another path, or delete what is in the way first."));
        }
        let existing = |path: &str| entries.iter().find(|entry| entry.path == path).map(|entry| entry.kind);

        let mut stream = header(parent, info).into_bytes();
        // Deletions first: a file may take the name of a folder that is being emptied.
        for (path, _) in
            changes.iter().filter(|(path, content)| content.is_none() && existing(path).is_some())
        {
            stream.extend(format!("D {}\n", quoted(path)).bytes());
        }
        for (path, content) in changes.iter().filter_map(|(path, content)| Some((path, content.as_ref()?))) {
            let kind = existing(path);
            if kind.is_none() && path::normalize(path)? != *path {
                return Err(Error::invalid(
                    "bad_path",
                    format!("The path {path:?} is not in its plain form."),
                ));
            }
            let mode = if kind == Some(FileKind::Executable) { "100755" } else { "100644" };
            stream.extend(format!("M {mode} inline {}\ndata {}\n", quoted(path), content.len()).bytes());
            stream.extend_from_slice(content);
            stream.push(b'\n');
        }
        // Resetting the branch leaves the commit with no ref, so that concurrent commits cannot collide.
        stream.extend_from_slice(b"\nget-mark :1\nreset refs/heads/staged\n\ndone\n");

        let printed = self.git("fast-import").args(["--quiet", "--done"]).input(stream).stdout().await?;
        Ok(object_id(String::from_utf8_lossy(&printed).trim_end())?.to_owned())
    }
}

/// The written paths that would share a name with a folder, or lie inside a file, a link or a submodule.
pub(super) fn clashes<'a>(existing: impl Iterator<Item = &'a str>, changes: &'a FileChanges) -> Vec<&'a str> {
    let written = || changes.iter().filter(|(_, content)| content.is_some()).map(|(path, _)| path.as_str());
    let after: BTreeSet<&str> =
        existing.filter(|path| !changes.contains_key(*path)).chain(written()).collect();
    let clashes = |path: &&str| {
        let folder = format!("{path}/");
        let is_folder = after.range(folder.as_str()..).next().is_some_and(|next| next.starts_with(&folder));
        is_folder || path.match_indices('/').any(|(end, _)| after.contains(&path[..end]))
    };
    written().filter(clashes).collect()
}

fn header(parent: Option<&str>, info: &CommitInfo) -> String {
    let plain = |text: &str| text.replace(|c: char| c.is_control() || matches!(c, '<' | '>'), "");
    let (name, email) = (plain(&info.author_name), plain(&info.author_email));
    let person = format!("{} <{}> {} +0000", name.trim(), email.trim(), info.unix_time);
    let message = format!("{}\n", info.message.replace('\0', "").trim());
    let from = parent.map(|parent| format!("from {parent}\n")).unwrap_or_default();
    format!("commit refs/heads/staged\nmark :1\ncommitter {person}\ndata {}\n{message}{from}", message.len())
}

fn quoted(path: &str) -> String {
    format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
