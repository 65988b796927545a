//! Times an encoder on a file with one text on each line. `peers/encoder_torch.py` does the same in Python.
//!
//! `cargo run --release --example encode -- MODEL_FOLDER TEXTS`

use std::error::Error;
use std::time::Instant;

use burn::tensor::Device;
use text_encoder::{Encoder, Kernels};

const REPEATS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [folder, file] = &arguments[..] else { return Err("usage: encode MODEL_FOLDER TEXTS".into()) };
    let content = std::fs::read_to_string(file).map_err(|cause| format!("{}: {cause}", file.display()))?;
    let texts = Vec::from_iter(content.lines());
    for kernels in [Kernels::Auto, Kernels::Portable] {
        let encoder =
            Encoder::load_with(folder, &Device::flex(), kernels).map_err(|cause| cause.to_string())?;
        let mut seconds = f64::INFINITY;
        let mut tokens = 0;
        for _ in 0..REPEATS {
            let started = Instant::now();
            tokens = encoder.encode(&texts)?.tokens.values().len();
            seconds = seconds.min(started.elapsed().as_secs_f64());
        }
        println!("{kernels:?}: {} texts, {tokens} tokens, {seconds:.2} s at best", texts.len());
    }
    Ok(())
}
