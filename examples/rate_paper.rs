//! Rates one paper with the built-in model: `cargo run --example rate_paper -- PATH`.

use paperlens::{DeviceChoice, Rater, Reader, report};

fn main() -> paperlens::Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("samples/paper.tex".into());
    let paper = Reader::default().read_paper(path)?.paper;
    let rater = Rater::built_in(&DeviceChoice::Auto.open()?)?;
    let rating = rater.rate(&paper)?;
    println!("{}\nProbability of acceptance: {:.2}", paper.title, rating.probability);
    println!("{}", report::quality(&rater));
    rating.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}
