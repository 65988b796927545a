//! Which shaders ran, and whether two devices agree.

use std::sync::Mutex;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The shaders compiled so far, as CubeCL logs them. It compiles one when it is first launched.
struct Shaders(Mutex<Vec<String>>);

static SHADERS: Shaders = Shaders(Mutex::new(Vec::new()));

impl log::Log for Shaders {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("cubecl_wgpu")
    }

    fn log(&self, record: &log::Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let message = record.args().to_string();
        let entry_point =
            message.split("compiling WGSL module `").nth(1).and_then(|rest| rest.split('`').next());
        if let Some((name, _hash)) = entry_point.and_then(|entry| entry.rsplit_once('_')) {
            self.0.lock().unwrap().push(name.to_owned());
        }
    }

    fn flush(&self) {}
}

pub fn log_shaders() {
    log::set_logger(&SHADERS).expect("there is no other logger");
    log::set_max_level(log::LevelFilter::Trace);
}

#[track_caller]
pub fn assert_ran(kernels: &[&str]) {
    let compiled = SHADERS.0.lock().unwrap().clone();
    for kernel in kernels {
        assert!(compiled.iter().any(|name| name == kernel), "`{kernel}` is not among {compiled:?}");
    }
    println!("ran: {}", kernels.join(", "));
}

/// Each value is within a thousandth of the largest expected one.
#[track_caller]
pub fn assert_agree(what: &str, actual: &[f64], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len(), "{what}");
    let largest = expected.iter().fold(0.0, |most, value| value.abs().max(most));
    let close = |(actual, expected): (&f64, &f64)| (actual - expected).abs() < 1e-3 * largest;
    assert!(actual.iter().zip(expected).all(close), "{what}: {actual:?} is not {expected:?}");
    println!("agree: {what}");
}
