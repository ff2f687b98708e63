//! What the scripted model does in one turn.

use serde_json::{Value, json};
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Turn {
    pub(crate) text: String,
    /// Names and arguments, the latter exactly as they go on the wire.
    pub(crate) calls: Vec<(String, String)>,
    pub(crate) finish: Option<&'static str>,
    pub(crate) usage: Option<(u64, u64)>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) latch: Option<Latch>,
}

/// What goes wrong with one try at a turn.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Status(u16),
    RateLimit {
        retry_after: u32,
    },
    /// The stream ends after the text, with no finish reason.
    Cut,
}

impl Turn {
    pub fn say(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn call(name: &str, arguments: Value) -> Self {
        Self::default().and(name, arguments)
    }

    pub fn read(path: &str) -> Self {
        Self::call("read_file", json!({"path": path}))
    }

    pub fn write(path: &str, content: &str) -> Self {
        Self::call("create_or_update_file", json!({"path": path, "content": content}))
    }

    pub fn edit(path: &str, old: &str, new: &str) -> Self {
        Self::call("edit_file", json!({"path": path, "old": old, "new": new}))
    }

    /// One more call. A JSON string is sent as it is, so it can be broken.
    pub fn and(mut self, name: &str, arguments: Value) -> Self {
        self.calls
            .push((name.into(), arguments.as_str().map_or_else(|| arguments.to_string(), String::from)));
        self
    }

    pub fn saying(self, text: &str) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn finishing(self, reason: &'static str) -> Self {
        Self { finish: Some(reason), ..self }
    }

    /// The default is a token for every four bytes.
    pub fn using(self, input_tokens: u64, output_tokens: u64) -> Self {
        Self { usage: Some((input_tokens, output_tokens)), ..self }
    }

    /// The first tries fail in these ways.
    pub fn after(self, faults: impl IntoIterator<Item = Fault>) -> Self {
        Self { faults: faults.into_iter().collect(), ..self }
    }

    /// The stream stays open after the text, until the latch is released.
    pub fn held_by(self, latch: &Latch) -> Self {
        Self { latch: Some(latch.clone()), ..self }
    }
}

/// Holds something at a point until a test lets it go, so that no test needs to sleep.
#[derive(Clone, Default)]
pub struct Latch(watch::Sender<Waiting>);

#[derive(Default)]
struct Waiting {
    now: usize,
    ever: usize,
    released: bool,
}

impl Latch {
    pub fn release(&self) {
        self.0.send_modify(|waiting| waiting.released = true);
    }

    /// Waits until something has come to the latch.
    pub async fn reached(&self) {
        self.until(|waiting| waiting.ever > 0).await;
    }

    /// Waits until all that came have gone, as a stream does when its client hangs up.
    pub async fn abandoned(&self) {
        self.until(|waiting| waiting.ever > 0 && waiting.now == 0).await;
    }

    pub async fn pass(&self) {
        struct Leaving<'a>(&'a Latch);
        impl Drop for Leaving<'_> {
            fn drop(&mut self) {
                self.0.0.send_modify(|waiting| waiting.now -= 1);
            }
        }

        self.0.send_modify(|waiting| (waiting.now, waiting.ever) = (waiting.now + 1, waiting.ever + 1));
        let _leaving = Leaving(self);
        self.until(|waiting| waiting.released).await;
    }

    async fn until(&self, holds: impl FnMut(&Waiting) -> bool) {
        let mut waiting = self.0.subscribe();
        let waited = tokio::time::timeout(crate::rig::PATIENCE, waiting.wait_for(holds)).await;
        assert!(waited.is_ok(), "a latch was waited on for too long");
    }
}
