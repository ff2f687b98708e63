//! A message's whole way to a commit, through the HTTP API and the command line, on the embedded ports.

mod command_line;
mod crashes;
mod faults;
mod limits;
mod manual;
mod messages;
mod outages;
mod real_gate;
mod remotes;
mod stopping;
mod tripwire;

use shopwright_tests::Turn;

const RENAME: &str = "Rename the mugs";

/// Three turns that change the title of the small project.
fn rename() -> [Turn; 3] {
    [
        Turn::read("app/page.tsx").saying("Let me look."),
        Turn::edit("app/page.tsx", "Mugs", "Cups"),
        Turn::say("They are cups now."),
    ]
}

const RENAME_ANSWER: &str = "Let me look.\n\nThey are cups now.";
