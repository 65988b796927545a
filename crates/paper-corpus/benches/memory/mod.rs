//! Peak memory by the size of a synthetic paper. A peak never falls, so each size needs a process of its own.

use std::process::Command;
use std::{env, fs};

/// Set in a child process, to the size of the paper that it reads.
const SIZE: &str = "PAPERLENS_BENCH_SIZE";

/// The peak resident memory of this process in KiB, which only Linux tells in a file.
fn peak() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}

/// In a child of [`report`], prints what making and reading a paper adds to the peak. Elsewhere it is false.
pub fn probe(make_and_read: impl Fn(usize)) -> bool {
    let Some(size) = env::var(SIZE).ok().and_then(|size| size.parse().ok()) else { return false };
    make_and_read(1);
    let before = peak();
    make_and_read(size);
    match before.zip(peak()) {
        Some((before, after)) => println!("{} KiB of peak memory", after - before),
        None => println!("peak memory is not known here"),
    }
    true
}

pub fn report(name: &str, sizes: &[usize]) {
    for size in sizes {
        let program = env::current_exe().expect("the benchmark knows its path");
        let child = Command::new(program).env(SIZE, size.to_string()).output().expect("the benchmark starts");
        print!("{name}/{size}: {}", String::from_utf8_lossy(&child.stdout));
    }
}
