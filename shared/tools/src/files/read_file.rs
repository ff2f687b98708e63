use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use shopwright_engine::{Outcome, Seen};
use shopwright_protocol::{Error, Result, path, text};

use crate::{Access, Tool, Workbench};

const MAX_BYTES: usize = 200 * 1024;
/// Room for the line above the content and the one below, but for the path.
const FRAME_BYTES: usize = 250;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadFile {
    path: String,
    /// The first line, from 1.
    offset: Option<usize>,
    /// How many lines. Default: all, up to 200 KB.
    limit: Option<usize>,
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const DESCRIPTION: &str = "Read a text file, staged changes included.";
    const ACCESS: Access = Access::Read;

    async fn run(self, bench: &Workbench<'_>) -> Result<Outcome> {
        let path = path::normalize(&self.path)?;
        let (whole, content) = bench.text_file(&path)?;
        let (sha, total) = (content.blob_sha(), whole.lines().count());
        let skipped = self.offset.unwrap_or(1).saturating_sub(1);
        if skipped >= total.max(1) {
            return Err(Error::invalid(
                "bad_offset",
                format_args!("{path} has only {}.", text::count(total, "line")),
            )
            .hint("Give a smaller offset, or none."));
        }

        let room = MAX_BYTES.min(bench.room.saturating_sub(FRAME_BYTES + path.len()));
        let wanted = whole.split_inclusive('\n').skip(skipped).take(self.limit.unwrap_or(usize::MAX).max(1));
        let (body, taken) = fit(wanted, room);
        let last = skipped + taken;
        let rest = match taken {
            _ if last == total => String::new(),
            0 => {
                format!("\n[Line {} is too long, and was cut. Use search_code to see other parts.]", last + 1)
            }
            _ => format!("\n[There is more. Read on with offset {}.]", last + 1),
        };

        let known = bench.seen.get(&path).filter(|seen| seen.sha == sha).map_or(0, |seen| seen.lines);
        let lines = if skipped <= known { known.max(last) } else { known };
        Ok(Outcome {
            text: format!(
                "{path} (sha {sha}, lines {}-{last} of {total})\n{body}{rest}",
                last.min(skipped + 1)
            ),
            summary: format!("Read {path}"),
            detail: Some(json!({"path": path, "sha": sha})),
            seen: [(path, Seen { sha, lines })].into(),
            ..Outcome::default()
        })
    }
}

/// The lines that fit and their number, or the start of the first if not even that one does.
fn fit<'a>(lines: impl Iterator<Item = &'a str>, room: usize) -> (String, usize) {
    let (mut body, mut taken) = (String::new(), 0);
    for line in lines {
        if body.len() + line.len() > room {
            return if taken == 0 { (text::head(line, room).to_owned(), 0) } else { (body, taken) };
        }
        body.push_str(line);
        taken += 1;
    }
    (body, taken)
}
