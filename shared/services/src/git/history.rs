//! Reads history: what came before a commit, and what a commit changed.

use shopwright_protocol::Result;

use super::{Mirror, head::object_id};

/// Git knows this tree without storing it.
const EMPTY_TREE: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry {
    pub commit: String,
    /// The first parent; `None` for a root commit.
    pub parent: Option<String>,
    pub author_name: String,
    pub unix_time: i64,
    pub message: String,
}

impl Mirror {
    /// Whether `commit` is `head` or one of its ancestors.
    pub async fn contains(&self, head: &str, commit: &str) -> Result<bool> {
        let (head, commit) = (object_id(head)?, object_id(commit)?);
        // A commit that the mirror never saw is no ancestor.
        let ask = || self.git("merge-base").args(["--is-ancestor", commit, head]).output();
        match ask().await?.code {
            Some(0) => Ok(true),
            Some(1) => Ok(false),
            _ => {
                self.obtain(head).await?;
                Ok(ask().await?.succeeded())
            }
        }
    }

    /// The states that the branch went through, newest first: `head`, its first parent, and so on.
    pub async fn log(&self, head: &str, limit: usize) -> Result<Vec<LogEntry>> {
        let format = "--format=%H%n%P%n%an%n%ct%n%B";
        let limit = format!("--max-count={limit}");
        let command = || self.git("log").args(["-z", "--first-parent", format, &limit, head, "--"]);
        let log = self.read(&[head], command).await?;
        Ok(String::from_utf8_lossy(&log).split('\0').filter_map(log_entry).collect())
    }

    /// A unified diff from one commit (`None`: from nothing) to another, for each path that differs.
    pub async fn diff(&self, from: Option<&str>, to: &str) -> Result<Vec<(String, String)>> {
        let commits: Vec<_> = from.into_iter().chain([to]).collect();
        let options = ["-r", "-z", "--raw", "--patch", "--no-renames", from.unwrap_or(EMPTY_TREE), to];
        let output = self.read(&commits, || self.git("diff-tree").args(options)).await?;
        let output = String::from_utf8_lossy(&output);
        // The raw part pairs each change with its unquoted path; the patches follow in the same order.
        let (raw, patches) = output.split_once("\0\0").unwrap_or_default();
        let fields: Vec<_> = raw.split('\0').collect();
        let mut patches = split_patches(patches).into_iter();
        let files = fields.as_chunks::<2>().0.iter().map(|change| {
            // A file that became a link, or the reverse, is shown as a deletion and an addition.
            let count = if change[0].ends_with('T') { 2 } else { 1 };
            (change[1].to_owned(), patches.by_ref().take(count).collect())
        });
        Ok(files.collect())
    }
}

fn log_entry(record: &str) -> Option<LogEntry> {
    let mut fields = record.splitn(5, '\n');
    Some(LogEntry {
        commit: fields.next()?.to_owned(),
        parent: fields.next()?.split_whitespace().next().map(str::to_owned),
        author_name: fields.next()?.to_owned(),
        unix_time: fields.next()?.parse().ok()?,
        message: fields.next()?.trim_end().to_owned(),
    })
}

fn split_patches(text: &str) -> Vec<String> {
    let mut patches: Vec<String> = Vec::new();
    for line in text.split_inclusive('\n') {
        match patches.last_mut() {
            Some(patch) if !line.starts_with("diff --git ") => patch.push_str(line),
            _ => patches.push(line.to_owned()),
        }
    }
    patches
}
