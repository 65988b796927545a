//! Rates one paper with the built-in model: `cargo run --example rate_paper -- PATH`.

use clap::Parser;
use paperlens::{DeviceChoice, Rater, Reader, report};

#[derive(Parser)]
struct Arguments {
    #[arg(default_value = "samples/paper.tex")]
    paper: std::path::PathBuf,
    /// Where to compute: auto, cpu, ndarray or wgpu
    #[arg(long, default_value_t)]
    device: DeviceChoice,
}

fn main() -> paperlens::Result<()> {
    let arguments = Arguments::parse();
    let paper = Reader::default().read_paper(arguments.paper)?.paper;
    let rater = Rater::built_in(&arguments.device.open()?)?;
    let rating = rater.rate(&paper)?;
    println!("{}\nProbability of acceptance: {:.2}", paper.title, rating.probability);
    println!("{}", report::quality(&rater));
    rating.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}
