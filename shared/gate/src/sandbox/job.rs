//! A program to run, and all that it may touch.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    net::TcpListener,
    path::{Path, PathBuf},
    time::Duration,
};

use super::Destination;
use crate::Program;

/// What every program needs of the system. None of it holds a user's files.
const SYSTEM: [&str; 22] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/etc/alternatives",
    "/etc/group",
    "/etc/hosts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/resolv.conf",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
];
/// The parts of an installation that running it needs; its `etc` may hold a registry token.
const INSTALLATION: [&str; 7] = ["bin", "lib", "lib64", "libexec", "share", "ssl", "node_modules"];
const DEFAULT_MEMORY: u64 = 6 << 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Network {
    /// The job's own processes, and the doors that it was given.
    #[default]
    Closed,
    /// Any host, but none of this machine's socket files. For package managers with scripts off.
    Internet,
    /// As outside. For servers that we chose ourselves.
    Host,
}

pub(super) struct Mount {
    pub(super) outside: PathBuf,
    pub(super) inside: PathBuf,
    pub(super) writable: bool,
}

pub struct Job {
    pub(super) command: Vec<OsString>,
    pub(super) env: BTreeMap<String, OsString>,
    pub(super) path: Vec<PathBuf>,
    pub(super) dir: PathBuf,
    pub(super) mounts: Vec<Mount>,
    pub(super) network: Network,
    pub(super) exits: Vec<(u16, Destination)>,
    pub(super) entrance: Option<TcpListener>,
    pub(super) time_limit: Option<Duration>,
    pub(super) memory_limit: u64,
}

impl Job {
    pub fn new(program: impl Into<OsString>) -> Self {
        let job = Self {
            command: vec![program.into()],
            env: BTreeMap::new(),
            path: Vec::new(),
            dir: "/".into(),
            mounts: Vec::new(),
            network: Network::default(),
            exits: Vec::new(),
            entrance: None,
            time_limit: None,
            memory_limit: DEFAULT_MEMORY,
        };
        SYSTEM.into_iter().fold(job, Self::read)
    }

    pub fn shell(script: &str) -> Self {
        Self::new("/bin/sh").args(["-c", script])
    }

    pub fn arg(self, argument: impl Into<OsString>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn env(self, name: &str, value: impl Into<OsString>) -> Self {
        self.envs([(name, value)])
    }

    pub fn envs(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<String>, impl Into<OsString>)>,
    ) -> Self {
        self.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub fn dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), ..self }
    }

    /// Makes an installed program readable, and puts it on `PATH`.
    pub fn uses(self, program: &Program) -> Self {
        INSTALLATION
            .into_iter()
            .fold(self, |job, part| job.read(program.root.join(part)))
            .on_path(&program.bin)
    }

    pub fn on_path(mut self, dir: impl Into<PathBuf>) -> Self {
        self.path.push(dir.into());
        self
    }

    /// Makes a file or folder readable, if it exists.
    pub fn read(self, path: impl AsRef<Path>) -> Self {
        self.mount(path.as_ref(), path.as_ref(), false)
    }

    pub fn write(self, path: impl AsRef<Path>) -> Self {
        self.mount(path.as_ref(), path.as_ref(), true)
    }

    /// The two paths may differ only in a sandbox that [has mounts](super::Sandbox::has_mounts).
    pub(crate) fn mount(mut self, outside: &Path, inside: &Path, writable: bool) -> Self {
        self.mounts.push(Mount { outside: outside.into(), inside: inside.into(), writable });
        self
    }

    pub fn network(self, network: Network) -> Self {
        Self { network, ..self }
    }

    /// Takes the connections that the job's Node programs make to `127.0.0.1:port` to `destination`.
    pub fn reach(mut self, port: u16, destination: Destination) -> Self {
        self.exits.push((port, destination));
        self
    }

    /// Takes the connections that arrive at `listener` to the job's Node server on port `$PORT`.
    pub fn serve(self, listener: TcpListener) -> Self {
        Self { entrance: Some(listener), ..self }
    }

    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// In bytes, for all of the job's processes together.
    pub fn memory_limit(self, memory_limit: u64) -> Self {
        Self { memory_limit, ..self }
    }

    /// Has every Node process of the job load `script` first, from a folder that it may read.
    pub(crate) fn preload(mut self, script: &Path) -> Self {
        self.env.entry("NODE_OPTIONS".into()).or_default().push(format!(" --require {script:?}"));
        self
    }
}
