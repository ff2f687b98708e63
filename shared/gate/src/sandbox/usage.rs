//! What a job's processes use, read from `/proc`.

use std::{
    collections::HashSet,
    fs,
    os::unix::ffi::OsStrExt,
    path::Path,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rustix::process::Pid;

const PAGE_BYTES: u64 = 4096;
const FRESH_FOR: Duration = Duration::from_millis(900);

#[derive(Clone, Copy)]
struct Entry {
    id: i32,
    parent: i32,
    group: i32,
    pages: u64,
}

pub(super) fn threads_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split(['/', ' ']).nth(4).and_then(|count| count.parse().ok()).unwrap_or(0)
}

/// The resident memory of a process group and of all its descendants, in bytes.
pub(super) fn memory(leader: Pid) -> u64 {
    let mut others = all_processes();
    let (mut members, mut pages) = (HashSet::new(), 0);
    loop {
        let is_member =
            |entry: &mut Entry| entry.group == leader.as_raw_pid() || members.contains(&entry.parent);
        let found: Vec<Entry> = others.extract_if(.., is_member).collect();
        if found.is_empty() {
            return pages * PAGE_BYTES;
        }
        pages += found.iter().map(|entry| entry.pages).sum::<u64>();
        members.extend(found.iter().map(|entry| entry.id));
    }
}

/// The processes whose `HOME` is `home`. Each job has its own, so this finds those that left its group.
pub(super) fn living_in(home: &Path) -> impl Iterator<Item = Pid> {
    let wanted = [b"HOME=", home.as_os_str().as_bytes()].concat();
    let lives_there = move |id: &i32| {
        let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
        variables.split(|&byte| byte == 0).any(|variable| variable == wanted)
    };
    process_ids().filter(lives_there).filter_map(Pid::from_raw)
}

/// Every job asks once a second, and one look at `/proc` answers them all.
fn all_processes() -> Vec<Entry> {
    static LATEST: Mutex<Option<(Instant, Vec<Entry>)>> = Mutex::new(None);
    let mut latest = LATEST.lock();
    latest.take_if(|(taken, _)| taken.elapsed() > FRESH_FOR);
    latest.get_or_insert_with(|| (Instant::now(), process_ids().filter_map(entry).collect())).1.clone()
}

fn process_ids() -> impl Iterator<Item = i32> {
    fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

fn entry(id: i32) -> Option<Entry> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The fields follow the program's name, which may hold any byte, in parentheses.
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields: Vec<&str> = after_name.split_whitespace().collect();
    let field = |index: usize| fields.get(index)?.parse::<i32>().ok();
    Some(Entry { id, parent: field(1)?, group: field(2)?, pages: field(21)?.try_into().ok()? })
}
