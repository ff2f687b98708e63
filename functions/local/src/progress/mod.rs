//! Watching a run in the terminal, to its end, with Ctrl-C as Stop.

mod card;
mod replay;
mod screen;

use std::{pin::pin, time::Duration};

use futures::StreamExt;
use reqwest::{Method, RequestBuilder, Response};
use shopwright_protocol::{Context, Error, Event, Receipt, Result};
use tokio::signal::unix::{Signal, SignalKind, signal};

pub(crate) use self::screen::show_check;
use self::{replay::Replay, screen::Screen};
use crate::{
    client::{self, Client},
    output::Output,
};

const REJOIN_PAUSE: Duration = Duration::from_secs(1);
const REJOIN_TRIES: u32 = 30;

/// Sends a request that starts a run, and shows the run until its receipt.
pub(crate) async fn watch(client: &Client, request: RequestBuilder, output: Output) -> Result<Receipt> {
    watch_on(Screen::new(output), client, request).await
}

/// For a caller that prints the receipt's text itself.
pub(crate) async fn watch_steps(client: &Client, request: RequestBuilder, output: Output) -> Result<Receipt> {
    watch_on(Screen::new(output).without_text(), client, request).await
}

/// Once a run has been watched, Ctrl-C no longer ends the process by itself.
pub(crate) async fn unless_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        done = work => done,
        _ = tokio::signal::ctrl_c() => Err(Error::conflict("interrupted", "Stopped by Ctrl-C.")),
    }
}

async fn watch_on(screen: Screen, client: &Client, request: RequestBuilder) -> Result<Receipt> {
    let interrupts = signal(SignalKind::interrupt()).context("listening for Ctrl-C")?;
    let mut response = client.send(request).await?;
    let run = response
        .headers()
        .get("x-run-id")
        .and_then(|id| id.to_str().ok())
        .context("the answer names no run")?;
    let mut watcher = Watcher {
        client,
        run: run.to_owned(),
        interrupts,
        stopping: false,
        replay: Replay::default(),
        screen,
    };
    loop {
        if let Some(receipt) = watcher.show(response).await? {
            watcher.screen.receipt(&receipt);
            return Ok(receipt);
        }
        watcher.replay.restart();
        response = unless_interrupted(watcher.rejoin()).await?;
    }
}

struct Watcher<'a> {
    client: &'a Client,
    run: String,
    interrupts: Signal,
    stopping: bool,
    replay: Replay,
    screen: Screen,
}

impl Watcher<'_> {
    /// `None` if the stream ended before the run did.
    async fn show(&mut self, response: Response) -> Result<Option<Receipt>> {
        let (mut events, mut receipt) = (pin!(client::events(response)), None);
        loop {
            tokio::select! {
                event = events.next() => match event {
                    Some(Event::Receipt { data }) => receipt = Some(*data),
                    Some(event) => self.replay.new_in(event).into_iter().for_each(|event| self.screen.show(event)),
                    None => return Ok(receipt),
                },
                _ = self.interrupts.recv() => self.stop().await?,
            }
        }
    }

    async fn stop(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.stopping, true) {
            return Err(Error::conflict("left", "Left before the run had ended.")
                .hint(format_args!("Its receipt will be at /v1/runs/{}.", self.run)));
        }
        self.screen.show(Event::notice("Stopping. Press Ctrl-C again to leave without waiting."));
        self.client.post::<Receipt>(&["runs", &self.run, "cancel"], &()).await.map(drop)
    }

    async fn rejoin(&self) -> Result<Response> {
        let mut tries = 1;
        loop {
            match self.client.send(self.client.request(Method::GET, &["runs", &self.run, "stream"])).await {
                Err(error) if error.is_transient() && tries < REJOIN_TRIES => {
                    tokio::time::sleep(REJOIN_PAUSE).await
                }
                joined => return joined,
            }
            tries += 1;
        }
    }
}
