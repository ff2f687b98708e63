//! Measuring and printing.

use std::time::Instant;

use shopwright_tests::Served;

/// What the work gave, and how many milliseconds it took.
pub(crate) async fn timed<T>(work: impl Future<Output = T>) -> (T, f64) {
    let started = Instant::now();
    (work.await, millis_since(started))
}

pub(crate) fn millis_since(instant: Instant) -> f64 {
    instant.elapsed().as_secs_f64() * 1000.0
}

pub(crate) fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * share) as usize).min(sorted.len() - 1)]
}

/// Prints the median and the range, and how many times less than the peer's figure the median is.
pub(crate) fn report(measure: &str, unit: &str, samples: &[f64], peer: Option<f64>) {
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
pub(crate) fn cpu(server: &Served) -> f64 {
    const MILLIS_PER_TICK: f64 = 10.0;
    let stat = process_file(server, "stat");
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
    fields.skip(11).take(4).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() * MILLIS_PER_TICK
}

pub(crate) fn peak_mebibytes(server: &Served) -> f64 {
    let status = process_file(server, "status");
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    kibibytes.unwrap().parse::<f64>().unwrap() / 1024.0
}
