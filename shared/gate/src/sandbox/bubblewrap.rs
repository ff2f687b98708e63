//! The usual sandbox: namespaces of its own, in which nothing exists but what the job names.

use std::{collections::BTreeSet, ffi::OsString, path::Path};

use super::{Job, Network};

const ISOLATION: &str =
    "--die-with-parent --new-session --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try";
/// The two folders that live in memory hold 256 MiB each.
const BASE_MOUNTS: &str = "--proc /proc --dev /dev --perms 1777 --size 268435456 --tmpfs /dev/shm \
                           --perms 1777 --size 268435456 --tmpfs /tmp";
/// Root keeps just enough to enter the guest's folder, and to become the guest.
const AS_ROOT: &str = "--cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID --cap-add CAP_DAC_OVERRIDE";

/// The words that go before the program.
pub(super) fn command_line(bwrap: &Path, job: &Job, as_root: bool) -> Vec<OsString> {
    let user = if as_root { AS_ROOT } else { "--unshare-user" };
    let network = if job.network == Network::Closed { "--unshare-net" } else { "" };
    let mut line = vec![bwrap.into()];
    line.extend(
        [ISOLATION, user, network, BASE_MOUNTS].into_iter().flat_map(str::split_whitespace).map(Into::into),
    );
    // Left to itself, bubblewrap makes the folders above a mount private to root.
    let parents: BTreeSet<&Path> = job.mounts.iter().filter_map(|mount| mount.inside.parent()).collect();
    line.extend(parents.into_iter().flat_map(|parent| ["--dir".into(), parent.into()]));
    for mount in &job.mounts {
        let option = if mount.writable { "--bind" } else { "--ro-bind-try" };
        line.extend([option.into(), (&mount.outside).into(), (&mount.inside).into()]);
    }
    line.extend(["--remount-ro".into(), "/".into(), "--chdir".into(), (&job.dir).into(), "--".into()]);
    line
}
