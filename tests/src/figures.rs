//! Measuring and printing, for benchmarks.

use std::time::Instant;

use serde_json::Value;
use tokio::process::Command;

use crate::Served;

/// What the work gave, and how many milliseconds it took.
pub async fn timed<T>(work: impl Future<Output = T>) -> (T, f64) {
    let started = Instant::now();
    (work.await, millis_since(started))
}

pub fn millis_since(instant: Instant) -> f64 {
    instant.elapsed().as_secs_f64() * 1000.0
}

pub fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * share) as usize).min(sorted.len() - 1)]
}

/// Prints the median and the range, and how many times less than the peer's figure the median is.
pub fn report(measure: &str, unit: &str, samples: &[f64], peer: Option<f64>) {
    let [least, median, most] = [0.0, 0.5, 1.0].map(|share| percentile(samples, share));
    let range = if samples.len() > 1 {
        format!("({least:.1} to {most:.1}, n={})", samples.len())
    } else {
        String::new()
    };
    let ratio = peer.map(|peer| format!("peer {peer:.1} {unit}: {:.1}x", peer / median)).unwrap_or_default();
    println!("{measure:<56} {median:>9.1} {unit:<4}{range:<32}{ratio}");
}

fn process_file(server: &Served, name: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{name}", server.child.id().unwrap()))
        .expect("benchmarks need Linux")
}

/// User and system time of the server and of the children that it has waited for, in milliseconds.
pub fn cpu(server: &Served) -> f64 {
    const MILLIS_PER_TICK: f64 = 10.0;
    let stat = process_file(server, "stat");
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
    fields.skip(11).take(4).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() * MILLIS_PER_TICK
}

pub fn peak_mebibytes(server: &Served) -> f64 {
    let status = process_file(server, "status");
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    kibibytes.unwrap().parse::<f64>().unwrap() / 1024.0
}

/// Whether the command line names this benchmark, or none.
pub fn is_wanted(name: &str) -> bool {
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    chosen.is_empty() || chosen.iter().any(|chosen| chosen == name)
}

/// Gives the AI SDK's figures by name, if `SHOPWRIGHT_PEERS` is the folder of a harness whose `bench.mjs` takes
/// these arguments and prints them as JSON.
pub async fn peer(arguments: &[&str]) -> impl Fn(&str) -> Option<f64> + use<> {
    let mut figures = Value::Null;
    if let Some(folder) = std::env::var_os("SHOPWRIGHT_PEERS") {
        let output = Command::new("node").arg("bench.mjs").args(arguments).current_dir(folder).output().await;
        figures = serde_json::from_slice(&output.unwrap().stdout).expect("the peer prints its figures");
    }
    move |name| figures[name].to_string().trim_matches('"').split(' ').next()?.parse().ok()
}
