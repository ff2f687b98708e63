//! How a run looks in the terminal.

use std::{collections::HashMap, fmt::Display, io::IsTerminal};

use console::{StyledObject, Term, style};
use shopwright_protocol::{Check, CheckName, CheckStatus, Event, Receipt, Status, dollars, text};

use super::card;
use crate::output::{Output, print, printable};

const FILES_LISTED: usize = 12;

pub(super) struct Screen {
    output: Output,
    /// Text for a pipe is held until its turn is over, since a turn that is tried again takes it back.
    held: Option<String>,
    mid_line: bool,
    shows_status: bool,
    shows_text: bool,
    tools: HashMap<String, String>,
    checks: HashMap<CheckName, CheckStatus>,
}

impl Screen {
    pub(super) fn new(output: Output) -> Self {
        let held = (!output.json && !std::io::stdout().is_terminal()).then(String::new);
        Self {
            output,
            held,
            mid_line: false,
            shows_status: false,
            shows_text: true,
            tools: HashMap::new(),
            checks: HashMap::new(),
        }
    }

    pub(super) fn without_text(self) -> Self {
        Self { shows_text: false, ..self }
    }

    pub(super) fn show(&mut self, event: Event) {
        match event {
            Event::TextDelta { .. } if !self.shows_text => {}
            Event::TextDelta { delta, .. } => match &mut self.held {
                Some(held) => held.push_str(&delta),
                None => self.text(&delta),
            },
            Event::TextEnd { .. } => {
                let held = self.held.as_mut().map(std::mem::take).unwrap_or_default();
                self.text(&held);
                self.end_line();
            }
            Event::ResetStep => {
                self.held.iter_mut().for_each(String::clear);
                self.note(style("↻").yellow(), "The answer broke off. Trying that turn again.");
            }
            Event::ToolInputStart { tool_name, .. } => self.status(format_args!("preparing {tool_name}")),
            Event::ToolInputAvailable { tool_call_id, tool_name, .. } => {
                self.status(format_args!("running {tool_name}"));
                self.tools.insert(tool_call_id, tool_name);
            }
            Event::ToolOutputAvailable { output, .. } => {
                self.note(style("·").dim(), output["summary"].as_str().unwrap_or_default());
            }
            Event::ToolOutputError { tool_call_id, error_text } => {
                let tool = self.tools.remove(&tool_call_id).unwrap_or_default();
                self.note(
                    style("✗").red(),
                    format_args!("{tool}: {}", error_text.lines().next().unwrap_or_default()),
                );
            }
            Event::Check { data, .. } => self.check(&data),
            Event::Notice { data } => {
                self.checks.clear();
                self.note(style("…").dim(), data.text);
            }
            _ => {}
        }
    }

    pub(super) fn receipt(&mut self, receipt: &Receipt) {
        for file in receipt.files.iter().take(FILES_LISTED) {
            self.note(style(" "), format_args!("{:8} {}", file.change.to_string(), file.path));
        }
        if let more @ 1.. = receipt.files.len().saturating_sub(FILES_LISTED) {
            self.note(style(" "), format_args!("and {}", text::count(more, "more file")));
        }
        for applied in receipt.migrations.iter().chain(&receipt.actions) {
            self.note(style(" "), format_args!("applied  {applied}"));
        }
        if let Some(card) = &receipt.card {
            self.note(style("?").cyan(), card::describe(card));
        }
        let outcome = match (receipt.status, &receipt.commit, &receipt.branch) {
            (Status::Committed, Some(commit), Some(branch)) => {
                format!("Committed {} to {branch}", text::head(commit, 7))
            }
            (Status::Committed, ..) => "Applied".to_owned(),
            (Status::NeedsInput, ..) => format!("Waiting for you: shopwright accept {}", receipt.run),
            // It may still have deployed, or saved a preference or a schedule.
            (Status::Answered, ..) => "Done, with no commit".to_owned(),
            (Status::Failed, ..) if receipt.deploy.is_some() => "The deploy failed".to_owned(),
            (status, ..) => format!("Nothing changed ({status})"),
        };
        let spent = format!(
            " · {} · {}",
            text::count(receipt.turns as usize, "turn"),
            dollars(receipt.charged_micros)
        );
        self.note(
            style("■").bold(),
            format_args!("{outcome}{}", if receipt.turns > 0 { &spent } else { "" }),
        );
    }

    /// The verdict repeats each check's last news.
    fn check(&mut self, check: &Check) {
        if self.checks.insert(check.name, check.status) != Some(check.status) {
            self.end_line();
            show_check(check);
        }
    }

    /// A line that the next output replaces. Only a terminal gets it.
    fn status(&mut self, words: impl Display) {
        if Term::stderr().is_term() {
            self.end_line();
            eprint!("{}", style(printable(&format!("… {words}"))).for_stderr().dim());
            self.shows_status = true;
        }
    }

    fn clear_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            _ = Term::stderr().clear_line();
        }
    }

    fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.clear_status();
            self.mid_line = !text.ends_with('\n');
            if self.output.json { eprint!("{}", printable(text)) } else { print(printable(text)) }
        }
    }

    fn end_line(&mut self) {
        self.clear_status();
        if self.mid_line {
            self.text("\n");
        }
    }

    fn note(&mut self, mark: StyledObject<&str>, words: impl Display) {
        self.end_line();
        note(mark, words);
    }
}

fn note(mark: StyledObject<&str>, words: impl Display) {
    eprintln!("{} {}", mark.for_stderr(), printable(&words.to_string()));
}

pub(crate) fn show_check(check: &Check) {
    let (name, seconds) = (check.name, check.ms as f64 / 1000.0);
    let remark = check.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
    match check.status {
        CheckStatus::Running => note(style("…").dim(), format_args!("{name} started")),
        CheckStatus::Passed => {
            note(style("✓").green(), format_args!("{name} passed in {seconds:.1} s{remark}"))
        }
        CheckStatus::Failed => note(style("✗").red(), format_args!("{name} failed in {seconds:.1} s")),
        CheckStatus::Skipped => note(style("–").dim(), format_args!("{name} skipped{remark}")),
    }
}
