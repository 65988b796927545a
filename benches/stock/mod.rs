//! Our kernels beside burn's stock operations. They run in turns, so that a busy machine slows all alike.

use std::time::Instant;

use attn_cnn::{Kernels, Sequences};
use burn::tensor::{Device, Tensor};
use matchpyramid::{MatchPyramid, MatchPyramidConfig};
use paper_train::Adam;

use crate::workload::{Padded, Training, WordLevel, embedding, finish, read, spelled};

type Entrant<'a> = Box<dyn FnMut() -> f32 + 'a>;

const PATHS: [Kernels; 2] = [Kernels::Auto, Kernels::Portable];
/// MatchPyramid's batch.
const PAIRS: usize = 32;

/// Prints a table in Markdown.
pub fn compare(sentences: &Sequences<u32>, repeats: usize, device: &Device) {
    println!(
        "| Milliseconds | Ours | Stock, packed | Stock, padded | Ratio (range) |\n|---|--:|--:|--:|--:|"
    );
    let learning = device.clone().autodiff();
    for (name, device) in [("ACNN, forward", device), ("ACNN, with backward", &learning)] {
        let [ours, packed] = PATHS.map(|kernels| -> Entrant {
            let model = WordLevel::new(kernels, device);
            Box::new(move || finish(model.forward(sentences)))
        });
        let padded = Padded::new(sentences, device);
        race(name, repeats, [ours, packed, Box::new(move || finish(padded.forward()))]);
    }
    let mhcnn = |kernels| -> Entrant {
        let mut training = Training::of_sentences(sentences, kernels, &learning);
        Box::new(move || training.step())
    };
    race("MHCNN, training step", repeats, PATHS.map(mhcnn));
    for (name, config) in [("iiith", MatchPyramidConfig::iiith()), ("pang", MatchPyramidConfig::pang())] {
        let entrants = PATHS.map(|kernels| matchpyramid(&config, sentences, kernels, &learning));
        race(&format!("MatchPyramid `{name}`, training step"), repeats, entrants);
    }
    race("Clipping and Adam", repeats, [our_adam(&learning), stock_adam(&learning)]);
}

/// One row. The ratio is the faster stock form's time over ours, in each round. The first round is a warm-up.
fn race<const N: usize>(name: &str, repeats: usize, mut entrants: [Entrant; N]) {
    let time = |entrant: &mut Entrant| {
        let started = Instant::now();
        std::hint::black_box(entrant());
        1e3 * started.elapsed().as_secs_f64()
    };
    let rounds = Vec::from_iter((0..=repeats).map(|_| entrants.each_mut().map(time))).split_off(1);
    let sorted = |figure: &dyn Fn(&[f64; N]) -> f64| {
        let mut figures = Vec::from_iter(rounds.iter().map(figure));
        figures.sort_by(f64::total_cmp);
        figures
    };
    let cell =
        |at| if at < N { format!("{:.1}", sorted(&|round| round[at])[repeats / 2]) } else { String::new() };
    let ratios = sorted(&|round| round[1..].iter().copied().fold(f64::INFINITY, f64::min) / round[0]);
    let (least, median, most) = (ratios[0], ratios[repeats / 2], ratios[repeats - 1]);
    println!("| {name} | {} | {median:.1} ({least:.1} to {most:.1}) |", [0, 1, 2].map(cell).join(" | "));
}

fn matchpyramid(
    config: &MatchPyramidConfig,
    sentences: &Sequences<u32>,
    kernels: Kernels,
    device: &Device,
) -> Entrant<'static> {
    let texts: Vec<String> = sentences.iter().map(spelled).collect();
    let pairs: Vec<_> =
        texts.as_chunks().0.iter().map(|[left, right]| (left.as_str(), right.as_str())).collect();
    let model = MatchPyramid::new(config, &pairs, 0, device).expect("a preset").with_kernels(kernels);
    let examples = pairs.iter().take(PAIRS).map(|(left, right)| model.encode(left, right)).collect();
    let mut training = Training::new(model, examples);
    Box::new(move || training.step())
}

/// Both optimizers update the word table, and take its own values for its gradient.
fn our_adam(device: &Device) -> Entrant<'static> {
    let (mut table, mut adam) = (Some(embedding(device)), Adam::new(1e-3, 5.0));
    let unrelated = Tensor::<1>::ones([1], device).require_grad();
    Box::new(move || {
        let (before, mut gradients) =
            (table.take().expect("put back below"), (-unrelated.clone()).backward());
        before.weight.val().grad_replace(&mut gradients, before.weight.val().inner());
        let (after, norm) = adam.step(before, gradients);
        table = Some(after);
        read(norm)
    })
}

fn stock_adam(device: &Device) -> Entrant<'static> {
    let table = embedding(device).weight.val().inner();
    let mut state = Some([table.zeros_like(), table.zeros_like(), table]);
    Box::new(move || {
        let [mean, square, table] = state.take().expect("put back below");
        let norm = table.clone().square().sum().sqrt();
        let gradient = table.clone() * ((norm.clone() + 1e-6).recip() * 5.0).clamp_max(1.0).unsqueeze();
        let (mean, square) =
            (mean * 0.9 + gradient.clone() * 0.1, square * 0.999 + gradient.square() * 0.001);
        let table = table - mean.clone() * 1e-3 / (square.clone().sqrt() + 1e-8);
        state = Some([mean, square, table]);
        read(norm)
    })
}
