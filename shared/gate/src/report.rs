//! Turns a program's output into errors for a model: short, exact, and the same for the same failure.

use std::{path::Path, sync::LazyLock};

use regex::Regex;
use shopwright_protocol::text;

use crate::{Outcome, sandbox::Ending};

const MAX_HEAD_BYTES: usize = 3000;
const MAX_TAIL_BYTES: usize = 1000;
const MAX_LINE_BYTES: usize = 400;

pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static ESCAPES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)"));
/// Progress, timings, advice on unrelated matters, and stack frames in code that nobody here wrote.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)^\s*(
            ▲\ Next\.js | ✓\ [A-Z] | ⚠\ (No\ build\ cache|Compiled) | -\ (Environments|Experiments|Local|Network) | [·✓⨯]\ [a-z]+[A-Z]\w*(:.*)?$
          | Creating\ an\ optimized | Running\ TypeScript | Finished\ TypeScript | Skipping\ (validation|linting)
          | Linting\ and\ checking | Checking\ validity | Collecting\ (page|build) | Generating\ static | Finalizing\ page
          | at\ .*(node_modules|\.next/|node:|ignore-listed|<anonymous>|<unknown>|\(index\ \d+\)) | digest: | \}$
          | (npm\ error\ )?A\ complete\ log | npm\ (notice|warn) | npm\ error$ | Progress:\ resolved | (Time|Tasks|Cached):\s
          | https://nextjs\.org/docs\S*$
        )",
    )
});
/// Durations, and names that differ from run to run.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r" (in|after) \d+(\.\d+)? ?(ms|s|min)\b|\d{4}-\d\d-\d\dT[\d:._]+Z|/\S*scratch/\S+")
});

/// Why a job failed. `project` is the project's folder as the job saw it.
pub(crate) fn failure(outcome: &Outcome, project: &Path) -> String {
    let log = shorten(&clean(&outcome.output, project));
    let limit = match outcome.ending {
        Ending::OutOfTime => "It was stopped at its time limit. Look for a loop or a wait that never ends.",
        Ending::OutOfMemory => "It was stopped at its memory limit.",
        Ending::TooMuchOutput => return "It was stopped because it printed without end.".into(),
        Ending::Success | Ending::Failure if log.is_empty() => "It failed and printed nothing.",
        Ending::Success | Ending::Failure => return log,
    };
    format!("{log}\n{limit}").trim_start().into()
}

/// The lines that say something, with paths from the repository's root.
pub(crate) fn clean(output: &str, project: &Path) -> String {
    let project = project.display().to_string();
    let plain = ESCAPES.replace_all(output, "");
    let plain = plain.replace(&format!("file://{project}/"), "").replace(&format!("{project}/"), "");
    let plain = plain.replace(&project, ".").replace("[project]/", "");
    // npm follows some errors with a page on how to call it.
    let plain = plain.split("npm error Clean install a project").next().unwrap_or_default();

    let mut lines: Vec<String> = Vec::new();
    for line in plain.split(['\n', '\r']).filter(|line| !NOISE.is_match(line)) {
        let line = VOLATILE.replace_all(text::head(line, MAX_LINE_BYTES), "").replace(is_unprintable, "");
        let line = line.trim_end();
        if lines.last().map_or("", String::as_str) != line {
            lines.push(line.into());
        }
    }
    lines.join("\n").trim_end().into()
}

fn is_unprintable(character: char) -> bool {
    character.is_control() && character != '\t'
}

/// The first error is the one to mend, and the end of a log says how it stopped.
pub(crate) fn shorten(log: &str) -> String {
    if log.len() <= MAX_HEAD_BYTES + MAX_TAIL_BYTES {
        return log.into();
    }
    static FIRST_ERROR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^.*(Error|error|Failed|⨯)"));
    let from_error = &log[FIRST_ERROR.find(log).map_or(0, |found| found.start())..];
    let head = text::head(from_error, MAX_HEAD_BYTES);
    match &from_error[head.len()..] {
        rest if rest.len() <= MAX_TAIL_BYTES => from_error.into(),
        rest => format!("{head}\n…\n{}", text::tail(rest, MAX_TAIL_BYTES)),
    }
}

/// Whether a log shows what a sandbox answers to a connection.
pub(crate) fn wanted_the_network(log: &str) -> bool {
    ["EAI_AGAIN", "ENOTFOUND", "ENETUNREACH", "EAFNOSUPPORT"].iter().any(|sign| log.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reported(output: &str) -> String {
        failure(&Outcome { ending: Ending::Failure, output: output.into() }, Path::new("/shopwright/project"))
    }

    #[test]
    fn two_runs_of_one_failure_read_the_same() {
        let log = |time: &str, chunk: &str| {
            format!(
                "▲ Next.js 16.5.3 (Turbopack)\n\n\x1b[32m✓\x1b[39m Compiled successfully in {time}\n\
                 \x1b[31mError: no stock\x1b[0m\n    at Page (/shopwright/project/app/page.tsx:3:9)\n    \
                 at d (.next/server/chunks/{chunk}.js:1:2)\n  digest: '{chunk}'\n}}\n\n\nExport failed after {time}\n"
            )
        };
        let expected = "Error: no stock\n    at Page (app/page.tsx:3:9)\n\nExport failed";
        assert_eq!(reported(&log("2.1s", "a1")), expected);
        assert_eq!(reported(&log("870ms", "b2")), expected);
    }

    #[test]
    fn a_long_log_is_cut_between_characters_and_keeps_its_first_error() {
        let ticks: String = (0..900).map(|line| format!("{}{line}\n", "✓".repeat(10))).collect();
        let short = reported(&format!("{ticks}Error: the cause\n{ticks}the end"));
        assert!(short.starts_with("Error: the cause\n") && short.ends_with("the end") && short.len() < 4100);
        assert_eq!(reported(&"✓".repeat(9000)), "✓".repeat(MAX_LINE_BYTES / 3));
    }
}
