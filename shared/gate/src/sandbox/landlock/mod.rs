//! The sandbox for machines that block user namespaces. Landlock decides which files and ports a job
//! may open, seccomp closes the ways round it, and [`loopback`] keeps its sockets off the network.

mod kernel;
mod loopback;
mod seccomp;

use std::{error::Error, os::fd::OwnedFd, sync::mpsc, thread};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use self::loopback::Loopback;
use super::{Job, Network, process::Start};

/// Linux 6.7, the first with rules for TCP.
const REQUIRED: ABI = ABI::V4;
/// Linux 6.12, which also keeps a job's signals to itself.
const WANTED: ABI = ABI::V6;
/// Landlock itself keeps a job from other processes' memory and variables in `/proc`.
const READABLE: [&str; 5] =
    ["/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup", "/dev/random", "/dev/urandom"];
const WRITABLE: [&str; 2] = ["/dev/null", "/dev/zero"];

pub(super) fn confine(job: &Job, doors: &[u16]) -> Result<Start, Box<dyn Error>> {
    let closed = job.network == Network::Closed;
    let loopback = closed.then(Loopback::reserve).transpose()?;
    let ports = loopback.as_ref().map(|loopback| [loopback.ports(), doors].concat());
    let rules = rules(job, ports)?.ok_or("this kernel has no Landlock")?;
    let filters = seccomp::restrictions(job.network)?;

    // Started here, since the thread that spawns the job passes its filter on to its own threads.
    let (hand_over, requests) = mpsc::channel();
    if let Some(loopback) = loopback {
        thread::spawn(move || requests.recv().map(|requests| loopback.serve(&requests)));
    }
    Ok(Box::new(move |command| {
        if closed {
            hand_over.send(kernel::Requests::divert(&seccomp::socket_calls())?).ok();
        }
        kernel::restrict_on_exec(command, rules, filters);
        command.spawn()
    }))
}

/// With `ports`, the job can connect to those alone, and bind none.
fn rules(job: &Job, ports: Option<Vec<u16>>) -> Result<Option<OwnedFd>, RulesetError> {
    let mut handled = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(REQUIRED))?;
    if ports.is_some() {
        handled = handled.handle_access(AccessNet::from_all(REQUIRED))?;
    }
    let paths = |writable| {
        job.mounts.iter().filter(move |mount| mount.writable == writable).map(|mount| &mount.outside)
    };
    let (read, write) = (AccessFs::from_read(WANTED), AccessFs::from_all(WANTED));
    // PostgreSQL keeps its shared memory there.
    let shared_memory = (job.network == Network::Host).then_some("/dev/shm");
    let connections = ports.into_iter().flatten().map(|port| Ok(NetPort::new(port, AccessNet::ConnectTcp)));
    let rules = handled
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(write)?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(READABLE, read))?
        .add_rules(path_beneath_rules(WRITABLE.into_iter().chain(shared_memory), write))?
        .add_rules(path_beneath_rules(paths(false), read))?
        .add_rules(path_beneath_rules(paths(true), write))?
        .add_rules::<_, _, _, RulesetError>(connections)?;
    Ok(rules.into())
}
