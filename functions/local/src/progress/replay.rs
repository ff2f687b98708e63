//! A stream that is joined again starts from the beginning, and a terminal cannot take back what it printed.

use std::collections::HashMap;

use shopwright_protocol::Event;

#[derive(Default)]
pub(super) struct Replay {
    /// Per text part, in bytes; per other event, in times seen.
    progress: HashMap<String, Progress>,
}

#[derive(Default)]
struct Progress {
    shown: usize,
    in_this_stream: usize,
}

impl Replay {
    pub(super) fn restart(&mut self) {
        self.progress.values_mut().for_each(|progress| progress.in_this_stream = 0);
    }

    /// The part of an event that no earlier stream has shown.
    pub(super) fn new_in(&mut self, event: Event) -> Option<Event> {
        match event {
            Event::TextDelta { id, delta } => {
                let old = self.advance(id.clone(), delta.len())?;
                Some(Event::TextDelta { id, delta: delta.get(old..)?.to_owned() })
            }
            event => self.advance(format!("{event:?}"), 1).map(|_| event),
        }
    }

    /// How much of this amount was shown before, unless all of it was.
    fn advance(&mut self, key: String, amount: usize) -> Option<usize> {
        let progress = self.progress.entry(key).or_default();
        let old = progress.shown - progress.in_this_stream;
        progress.in_this_stream += amount;
        progress.shown = progress.shown.max(progress.in_this_stream);
        (old < amount).then_some(old)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_new_shows_after_joining_again() {
        let text = |delta: &str| Event::TextDelta { id: "1".into(), delta: delta.into() };
        let mut replay = Replay::default();
        let first = [Event::notice("Waiting"), text("Hé"), text("llo")];
        assert!(first.into_iter().all(|event| replay.new_in(event.clone()) == Some(event)));
        replay.restart();
        let again = [Event::notice("Waiting"), text("Héllo, you"), Event::notice("Waiting")];
        let new: Vec<_> = again.into_iter().filter_map(|event| replay.new_in(event)).collect();
        assert_eq!(new, [text(", you"), Event::notice("Waiting")]);
    }
}
