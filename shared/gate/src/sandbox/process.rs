//! A running job: its output, its limits, and the end of all its processes.

use std::{
    borrow::Cow,
    io::{self, PipeReader, PipeWriter, Read, Write},
    os::unix::process::CommandExt,
    process::{Child, Command},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};
use shopwright_protocol::{Context, Error, Result, text};
use tempfile::TempDir;
use tokio::sync::watch;

use super::{Job, doors::Doors, usage};

const KEPT_OUTPUT: usize = 1 << 20;
/// A job with a time limit is ended when it has printed this much. A server may print for ever.
const MAX_OUTPUT: usize = 64 << 20;
const INSPECT_EVERY: Duration = Duration::from_secs(1);
/// How long output may still arrive after a job's processes were killed.
const LAST_WORDS: Duration = Duration::from_secs(5);

/// Spawns the command, on the thread that will outlive it.
pub(super) type Start = Box<dyn FnOnce(&mut Command) -> io::Result<Child> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Success,
    Failure,
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    /// Standard output and error together; of a long one, the end.
    pub output: String,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Success
    }
}

#[derive(Default)]
struct State {
    output: Vec<u8>,
    printed: usize,
    ending: Option<Ending>,
}

impl State {
    fn since(&self, printed: usize) -> Cow<'_, str> {
        let start = self.output.len().saturating_sub(self.printed.saturating_sub(printed));
        String::from_utf8_lossy(&self.output[start..])
    }
}

enum Event {
    Exited,
    Abandoned,
    Flooded,
}

/// Dropping it ends every process of the job.
pub struct Process {
    state: watch::Receiver<State>,
    events: Sender<Event>,
    lifeline: PipeWriter,
    _doors: Doors,
}

impl Process {
    pub(super) fn start(
        mut command: Command,
        start: Start,
        job: &Job,
        scratch: TempDir,
        doors: Doors,
    ) -> Result<Self> {
        let (lifeline_end, lifeline) = io::pipe().context("making a pipe")?;
        let (output, output_end) = io::pipe().context("making a pipe")?;
        command.stdin(lifeline_end).stderr(output_end).process_group(0);

        let (publisher, state) = watch::channel(State::default());
        let (events, inbox) = mpsc::channel();
        let keeper = Keeper {
            state: Arc::new(publisher),
            events: events.clone(),
            inbox,
            deadline: job.time_limit.map(|limit| Instant::now() + limit),
            memory_limit: job.memory_limit,
            scratch,
        };
        // A thread of its own, because bubblewrap dies with the thread that started it.
        let (report, started) = mpsc::channel();
        thread::spawn(move || {
            let spawned = start(&mut command);
            drop(command);
            match spawned {
                Ok(child) => {
                    report.send(Ok(())).ok();
                    keeper.keep(child, output);
                }
                Err(error) => drop(report.send(Err(error))),
            }
        });
        started
            .recv()
            .context("starting a job")?
            .context(format_args!("starting {}", job.command[0].display()))?;
        Ok(Self { state, events, lifeline, _doors: doors })
    }

    pub fn output(&self) -> String {
        self.output_since(0)
    }

    /// How many bytes the job has printed so far.
    pub fn printed(&self) -> usize {
        self.state.borrow().printed
    }

    pub fn output_since(&self, printed: usize) -> String {
        self.state.borrow().since(printed).into_owned()
    }

    /// Waits until the job has printed `words`. It is an error if the job ends without them.
    pub async fn wait_for(&self, words: &str) -> Result<()> {
        self.wait_for_since(0, words).await
    }

    pub async fn wait_for_since(&self, printed: usize, words: &str) -> Result<()> {
        let has_words = |state: &State| state.since(printed).contains(words);
        let mut state = self.state.clone();
        let settled = state.wait_for(|state| state.ending.is_some() || has_words(state)).await;
        if settled.is_ok_and(|state| has_words(&state)) {
            return Ok(());
        }
        let output = self.output();
        Err(Error::internal(format_args!("A program ended early:\n{}", text::tail(output.trim(), 2000))))
    }

    /// Waits until none of the job's processes is left.
    pub async fn wait(&self) -> Outcome {
        let mut state = self.state.clone();
        let ending = state.wait_for(|state| state.ending.is_some()).await.ok().and_then(|state| state.ending);
        Outcome { ending: ending.unwrap_or(Ending::Failure), output: self.output() }
    }

    /// Sends a signal, such as `INT`, to the job's program if it still runs.
    pub fn signal(&self, name: &str) {
        (&self.lifeline).write_all(format!("{name}\n").as_bytes()).ok();
    }

    /// Ends the job, and waits until it is gone.
    pub async fn stop(&self) -> Outcome {
        self.events.send(Event::Abandoned).ok();
        self.wait().await
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.events.send(Event::Abandoned).ok();
    }
}

/// Watches one job from its start to its end. It needs no async runtime, so a job can outlive one.
struct Keeper {
    state: Arc<watch::Sender<State>>,
    events: Sender<Event>,
    inbox: Receiver<Event>,
    deadline: Option<Instant>,
    memory_limit: u64,
    scratch: TempDir,
}

impl Keeper {
    fn keep(self, mut child: Child, output: PipeReader) {
        let leader = Pid::from_child(&child);
        let drained = self.collect(output);
        let events = self.events.clone();
        thread::spawn(move || {
            // Leaves the child unreaped, so that its id is still ours when we kill its group.
            let exit = || waitid(WaitId::Pid(leader), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
            rustix::io::retry_on_intr(exit).ok();
            events.send(Event::Exited).ok();
        });

        let broken_limit = self.watch(leader);
        kill_process_group(leader, Signal::KILL).ok();
        for stray in usage::living_in(self.scratch.path()) {
            kill_process(stray, Signal::KILL).ok();
        }
        let succeeded = child.wait().is_ok_and(|status| status.success());
        drained.recv_timeout(LAST_WORDS).ok();
        let ending = broken_limit.unwrap_or(if succeeded { Ending::Success } else { Ending::Failure });
        self.state.send_modify(|state| state.ending = Some(ending));
    }

    /// Returns when the job should be no more, with the limit that it broke, if any.
    fn watch(&self, leader: Pid) -> Option<Ending> {
        loop {
            match self.inbox.recv_timeout(INSPECT_EVERY) {
                Ok(Event::Exited | Event::Abandoned) | Err(RecvTimeoutError::Disconnected) => return None,
                Ok(Event::Flooded) => return Some(Ending::TooMuchOutput),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Some(Ending::OutOfTime);
            }
            if usage::memory(leader) > self.memory_limit {
                return Some(Ending::OutOfMemory);
            }
        }
    }

    /// Publishes output as it comes. The channel closes once no process holds the pipe any more.
    fn collect(&self, mut output: PipeReader) -> Receiver<()> {
        let (state, events) = (self.state.clone(), self.events.clone());
        let limit = if self.deadline.is_some() { MAX_OUTPUT } else { usize::MAX };
        let (open, drained) = mpsc::channel();
        thread::spawn(move || {
            let _open = open;
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                state.send_modify(|state| {
                    state.printed += length;
                    state.output.extend_from_slice(&buffer[..length]);
                    if state.output.len() > 2 * KEPT_OUTPUT {
                        state.output.drain(..KEPT_OUTPUT);
                    }
                });
                if state.borrow().printed > limit {
                    events.send(Event::Flooded).ok();
                }
            }
        });
        drained
    }
}
