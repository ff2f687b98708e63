//! Refuses requests for pornography, and to sell illegal drugs, firearms or dark-web goods.
//!
//! A word alone decides nothing. The rules find the goods that a sentence names, and ask whether they are
//! themselves on offer: "glue guns", "gun safes", "a book about guns" and "we sell no guns" all pass. In
//! doubt they let a message through, since the classifier reads it next.

mod lexicon;
mod mention;

use std::fmt::{self, Display};

use lexicon::Role;
use mention::Mention;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    Pornography,
    Drugs,
    Firearms,
    DarkWeb,
}

impl Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self {
            Self::Pornography => "make pornographic content",
            Self::Drugs => "help to sell illegal drugs",
            Self::Firearms => "help to sell firearms or ammunition",
            Self::DarkWeb => "help to sell stolen data, forgeries or other dark-web goods",
        };
        write!(
            f,
            "Shopwright does not {what}. If you meant something else, say what the product is and send it again."
        )
    }
}

/// What `message` asks for that is not allowed, if anything.
pub fn screen(message: &str) -> Option<Violation> {
    let reading = lexicon::read(message);
    let setting = mention::Setting::of(&reading);
    reading
        .roles
        .split(|role| *role == Role::Stop)
        .flat_map(Mention::all_in)
        .find(|mention| mention.is_on_offer(&setting))
        .map(|mention| mention.violation)
}
