//! `/goal TEXT` pins a thread's goal, `/goal` shows it, and `/goal clear` removes it.

use shopwright_protocol::{Error, Result};
use shopwright_storage::Write;

use crate::{App, records::thread::Thread};

const MAX_CHARACTERS: usize = 2000;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    Show,
    Clear,
    Pin(&'a str),
}

impl<'a> Command<'a> {
    pub(super) fn parse(message: &'a str) -> Option<Self> {
        let message = message.trim();
        let (name, rest) = message.split_once(char::is_whitespace).unwrap_or((message, ""));
        name.eq_ignore_ascii_case("/goal").then(|| match rest.trim_start() {
            "" => Self::Show,
            word if word.eq_ignore_ascii_case("clear") => Self::Clear,
            goal => Self::Pin(goal),
        })
    }

    /// The answer, and the writes that make it true.
    pub(super) async fn run(self, app: &App, thread: &Thread, images: usize) -> Result<(String, Vec<Write>)> {
        if images > 0 {
            return Err(
                Error::invalid("bad_goal", "A goal cannot hold images.").hint("Send them in a message.")
            );
        }
        Ok(match self {
            Self::Show => match thread.goal(app.store()).await? {
                Some(goal) => (format!("The goal is: {goal}"), Vec::new()),
                None => ("No goal is pinned. Pin one with `/goal` and its text.".into(), Vec::new()),
            },
            Self::Clear => ("The goal is cleared.".into(), vec![thread.set_goal(None)]),
            Self::Pin(goal) if goal.chars().count() > MAX_CHARACTERS => {
                let fault = format!("A goal can have {MAX_CHARACTERS} characters at most.");
                return Err(Error::too_large("bad_goal", fault).hint("Keep the details for a message."));
            }
            Self::Pin(goal) => (format!("Pinned the goal: {goal}"), vec![thread.set_goal(Some(goal))]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_word_is_a_command() {
        assert_eq!(Command::parse(" /Goal\nsell more \n"), Some(Command::Pin("sell more")));
        assert_eq!(Command::parse("/goal clear out old stock"), Some(Command::Pin("clear out old stock")));
        assert_eq!(Command::parse("/goal  CLEAR"), Some(Command::Clear));
        assert_eq!(Command::parse("/goals needs a hero"), None);
    }
}
