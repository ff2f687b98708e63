//! Reads a commit's files straight from the object store: no filter, attribute or line-ending rule applies.

use bytes::{Buf, Bytes};
use shopwright_protocol::{Context, File, FileKind, Result, Tree};

use super::{Mirror, failure};

pub(super) struct Entry {
    pub path: String,
    pub kind: FileKind,
    id: String,
    size: u64,
}

impl Mirror {
    pub async fn tree(&self, commit: &str) -> Result<Tree> {
        let entries = self.entries(commit).await?;
        if entries.len() > self.limits.files {
            return Err(failure::too_large(format!("it has more than {} files", self.limits.files)));
        }
        let total: u64 = entries.iter().map(|entry| entry.size).sum();
        if let Some(largest) = entries.iter().max_by_key(|entry| entry.size)
            && total > self.limits.tree_bytes
        {
            let (limit, largest) = (self.limits.tree_bytes >> 20, &largest.path);
            return Err(failure::too_large(format!("its files exceed {limit} MB; the largest is {largest}")));
        }
        let blobs = entries.iter().filter(|entry| entry.kind != FileKind::Submodule);
        let wanted: String = blobs.flat_map(|entry| [&entry.id, "\n"]).collect();
        let mut batch = self.git("cat-file").args(["--batch=", "--buffer"]).input(wanted).stdout().await?;
        let file = |entry: Entry| {
            let content = match entry.kind {
                FileKind::Submodule => Bytes::new(),
                _ => next_blob(&mut batch, entry.size).context(format_args!("git lost {}", entry.path))?,
            };
            Ok((entry.path, File { kind: entry.kind, content: content.into() }))
        };
        entries.into_iter().map(file).collect()
    }

    /// The files of `commit`, or none for the state before the first commit.
    pub async fn tree_or_empty(&self, commit: Option<&str>) -> Result<Tree> {
        match commit {
            Some(commit) => self.tree(commit).await,
            None => Ok(Tree::default()),
        }
    }

    pub(super) async fn entries(&self, commit: &str) -> Result<Vec<Entry>> {
        let listing =
            self.read(&[commit], || self.git("ls-tree").args(["-r", "-z", "--long", commit])).await?;
        let listing = String::from_utf8_lossy(&listing);
        let parse = |line| entry(line).context(format_args!("git listed {line:?}"));
        listing.split_terminator('\0').map(parse).collect()
    }
}

/// Reads `MODE TYPE ID SIZE<tab>PATH`.
fn entry(line: &str) -> Option<Entry> {
    let (fields, path) = line.split_once('\t')?;
    let [mode, _, id, size] = fields.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let kind = match mode {
        "100755" => FileKind::Executable,
        "120000" => FileKind::Symlink,
        "160000" => FileKind::Submodule,
        _ => FileKind::Regular,
    };
    let size = if kind == FileKind::Submodule { 0 } else { size.parse().ok()? };
    Some(Entry { path: path.to_owned(), kind, id: id.to_owned(), size })
}

/// With an empty format, each blob stands between two newlines. The result shares the batch's memory.
fn next_blob(batch: &mut Bytes, size: u64) -> Option<Bytes> {
    let size = usize::try_from(size).ok()?;
    if batch.first() != Some(&b'\n') || batch.get(size + 1) != Some(&b'\n') {
        return None;
    }
    let blob = batch.slice(1..=size);
    batch.advance(size + 2);
    Some(blob)
}
