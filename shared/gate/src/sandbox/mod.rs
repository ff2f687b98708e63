//! Runs programs where they can reach only what their [`Job`] names.

mod bubblewrap;
mod doors;
mod job;
#[cfg(target_os = "linux")]
mod landlock;
mod process;
mod usage;

use std::{
    env,
    ffi::OsString,
    os::unix::fs::lchown,
    path::{Path, PathBuf},
    process::Command,
};

use shopwright_protocol::{Context, Error, Result};
use walkdir::WalkDir;

use self::doors::Doors;
pub use self::{
    doors::Destination,
    job::{Job, Network},
    process::{Ending, Outcome, Process},
};
use crate::toolchain::{Toolchain, which};

/// Whom jobs run as when we are root: `nobody`.
const GUEST: u32 = 65534;
const MAX_NEW_THREADS: u64 = 2048;
/// 4 GiB, in the 512-byte blocks that `ulimit` counts.
const MAX_FILE_BLOCKS: u64 = 8 << 20;

/// Every job starts as this script. Its standard input is a lifeline: each line names a signal for
/// the program, and its closing, which our own death brings about too, ends the job. Its standard
/// output is the socket that a server accepts on, which moves to descriptor 3.
const LAUNCHER: &str = r#"
ulimit -c 0; ulimit -f "$2" 2>/dev/null; { ulimit -u "$1" || ulimit -p "$1"; } 2>/dev/null; shift 2
exec 3<&1 4<&0 </dev/null >&2
(while read -r signal <&4; do kill -s "$signal" $$; done; kill -s KILL 0) >/dev/null 2>&1 3<&- &
exec "$@" 4<&-
"#;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Walls {
    Bubblewrap(PathBuf),
    Landlock,
    Unconfined,
}

#[derive(Clone, Debug)]
pub struct Sandbox {
    walls: Walls,
    toolchain: Toolchain,
}

impl Sandbox {
    /// The sandbox that `SHOPWRIGHT_SANDBOX` names, or else the best that works here.
    pub async fn detect(toolchain: &Toolchain) -> Result<Self> {
        if let Some(name) = env::var("SHOPWRIGHT_SANDBOX").ok().filter(|name| !name.is_empty()) {
            return Self::named(toolchain, &name).await;
        }
        match Self::named(toolchain, "bubblewrap").await {
            Ok(sandbox) => Ok(sandbox),
            Err(first) => Self::named(toolchain, "landlock").await.map_err(|second| Error {
                message: format!("{}\n{}", first.message, second.message),
                ..second
            }),
        }
    }

    /// `bubblewrap` or `landlock`, once it has been seen to work.
    pub async fn named(toolchain: &Toolchain, name: &str) -> Result<Self> {
        let with = |walls| Self { walls, toolchain: toolchain.clone() }.proven();
        match name {
            _ if !cfg!(target_os = "linux") => Err(no_sandbox(name, "it needs Linux")),
            "landlock" => with(Walls::Landlock).await,
            "bubblewrap" => {
                if let Some(machines_own) = which("bwrap")
                    && let Ok(sandbox) = with(Walls::Bubblewrap(machines_own)).await
                {
                    return Ok(sandbox);
                }
                with(Walls::Bubblewrap(toolchain.bubblewrap().await?.path("bwrap"))).await
            }
            _ => Err(Error::invalid("bad_setting", format_args!("There is no sandbox named {name:?}."))
                .hint("Set SHOPWRIGHT_SANDBOX to bubblewrap or landlock, or leave it unset.")),
        }
    }

    /// No walls at all. Only for a machine that is itself one project's sandbox: the builder Lambda.
    pub fn unconfined(toolchain: &Toolchain) -> Self {
        Self { walls: Walls::Unconfined, toolchain: toolchain.clone() }
    }

    async fn proven(self) -> Result<Self> {
        self.toolchain.area("scratch")?;
        match self.run(Job::shell("true")).await {
            Ok(outcome) if outcome.succeeded() => Ok(self),
            Ok(outcome) => Err(no_sandbox(self.name(), outcome.output.trim())),
            Err(error) => Err(no_sandbox(self.name(), &error.message)),
        }
    }

    pub fn name(&self) -> &'static str {
        match self.walls {
            Walls::Bubblewrap(_) => "bubblewrap",
            Walls::Landlock => "landlock",
            Walls::Unconfined => "unconfined",
        }
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.walls != Walls::Unconfined
    }

    /// Whether a job can be shown a folder at a path of our choosing.
    pub(crate) fn has_mounts(&self) -> bool {
        matches!(self.walls, Walls::Bubblewrap(_))
    }

    /// The user whom jobs run as, if that is not ours. Root would own the system's files even in a sandbox.
    pub(crate) fn guest(&self) -> Option<u32> {
        rustix::process::geteuid().is_root().then_some(GUEST)
    }

    /// Gives a folder that we filled to the user whom jobs run as.
    pub fn hand_over(&self, folder: &Path) -> Result<()> {
        let Some(guest) = self.guest() else { return Ok(()) };
        WalkDir::new(folder)
            .follow_root_links(false)
            .into_iter()
            .try_for_each(|entry| lchown(entry?.path(), Some(guest), Some(guest)))
            .context(format_args!("handing {} to the sandbox", folder.display()))
    }

    pub async fn run(&self, job: Job) -> Result<Outcome> {
        Ok(self.spawn(job)?.wait().await)
    }

    pub fn spawn(&self, job: Job) -> Result<Process> {
        let scratch = self.toolchain.scratch()?;
        self.hand_over(scratch.path())?;
        // A fixed path where possible: Turbopack does work again when any variable changes.
        let home = if self.has_mounts() { Path::new("/scratch") } else { scratch.path() };
        let path = job.path.iter().map(PathBuf::as_path).chain(["/usr/bin", "/bin"].map(Path::new));
        let path = env::join_paths(path).context("making the sandbox's PATH")?;
        let mut job = job.mount(scratch.path(), home, true);
        for (name, value) in [("HOME", home.as_os_str()), ("TMPDIR", home.as_os_str()), ("PATH", &path)] {
            job.env.entry(name.into()).or_insert_with(|| value.into());
        }
        let (job, mut doors) = Doors::open(job, self.has_mounts())?;

        let line = self.command_line(&job);
        let mut command = Command::new(&line[0]);
        command.args(&line[1..]).env_clear().envs(&job.env).stdout(doors.take_entrance());
        command.current_dir(if self.has_mounts() { Path::new("/") } else { &job.dir });
        let start: process::Start = match self.walls {
            #[cfg(target_os = "linux")]
            Walls::Landlock => landlock::confine(&job, doors.ports()).context("setting up Landlock")?,
            _ => Box::new(Command::spawn),
        };
        Process::start(command, start, &job, scratch, doors)
    }

    fn command_line(&self, job: &Job) -> Vec<OsString> {
        let mut line = match &self.walls {
            Walls::Bubblewrap(program) => bubblewrap::command_line(program, job, self.guest().is_some()),
            Walls::Landlock | Walls::Unconfined => Vec::new(),
        };
        if let Some(guest) = self.guest() {
            let (user, group) = (format!("--reuid={guest}"), format!("--regid={guest}"));
            line.extend(["/usr/bin/setpriv", &user, &group, "--clear-groups"].map(OsString::from));
            if !self.has_mounts() {
                // Lets the guest pass through root's folders to the cache. Landlock still decides what it opens.
                let pass = [
                    "--securebits=+no_setuid_fixup",
                    "--inh-caps=+dac_override",
                    "--ambient-caps=+dac_override",
                ];
                line.extend(pass.map(OsString::from));
            }
        }
        // The limit counts all of a user's threads, so it starts from those that the machine has now.
        let threads = (usage::threads_on_machine() + MAX_NEW_THREADS).to_string();
        let file_size = MAX_FILE_BLOCKS.to_string();
        line.extend(["/bin/sh", "-c", LAUNCHER, "sandbox", &threads, &file_size].map(OsString::from));
        line.extend(job.command.iter().cloned());
        line
    }
}

fn no_sandbox(name: &str, why: &str) -> Error {
    Error::invalid("no_sandbox", format_args!("The {name} sandbox does not work here: {why}")).hint(
        "Project code never runs without a sandbox. Use Linux 6.7 or later (on macOS and Windows, in a virtual \
         machine or a container), or allow unprivileged user namespaces for bubblewrap. As root, install setpriv.",
    )
}
