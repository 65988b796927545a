//! Trains MatchPyramid to order each query's candidates, and reports it beside BM25 and a random order:
//!
//! ```sh
//! cargo run --release --example rank -- --train train.csv --validation validation.csv --test test.csv
//! ```
//!
//! The files have the columns `query`, `candidate` and `label` (0 or 1). Without them it runs on synthetic
//! data. See docs/ranking.md.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use matchpyramid::{MatchPyramid, MatchPyramidConfig, Query, Tokenizer, Trainer};
use paper_corpus::table::Table;
use paper_train::DeviceChoice;
use paper_train::metrics::{MetricError, RankingEvaluation};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use text_baselines::Bm25Settings;

/// Trains a ranker on CSV files with the columns query, candidate and label (0 or 1), or on synthetic data
#[derive(Parser)]
struct Arguments {
    /// The rows to learn from
    #[arg(long, value_name = "FILE", requires = "validation")]
    train: Option<PathBuf>,
    /// The rows that choose the model to keep
    #[arg(long, value_name = "FILE", requires = "test")]
    validation: Option<PathBuf>,
    /// The rows to report on
    #[arg(long, value_name = "FILE", requires = "train")]
    test: Option<PathBuf>,
    /// Decides the first weights and the order of training
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the scores as one line of JSON
    #[arg(long)]
    json: bool,
    /// Save the ranker, in a new file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Where to compute: auto, cpu, ndarray or wgpu
    #[arg(long, default_value_t)]
    device: DeviceChoice,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    if let Some(path) = arguments.out.as_ref().filter(|path| path.exists()) {
        return Err(format!("{}: it exists already; give `--out` a new file", path.display()).into());
    }
    let [train, validation, test] = match (&arguments.train, &arguments.validation, &arguments.test) {
        (Some(train), Some(validation), Some(test)) => [read(train)?, read(validation)?, read(test)?],
        _ => [generate(400, 0), generate(100, 1), generate(200, 2)],
    };

    let device = arguments.device.open()?;
    let mut contenders = vec![MatchPyramidConfig::ranking()];
    // Vectors for more words need much data, and only many validation queries can show that they help.
    if validation.len() >= 500 {
        contenders.push(MatchPyramidConfig::ranking().with_word_vocabulary(5000));
    }
    let mut trained = Vec::new();
    for config in &contenders {
        let model = MatchPyramid::for_queries(config, &train, arguments.seed, &device)?;
        let trainer = Trainer::new(&model.ranking_schedule(&train, &validation)).with_seed(arguments.seed);
        let (model, _history) = model.train_on_queries(&train, &validation, trainer)?;
        let validated =
            evaluate(&validation, |query| model.score_candidates(query.text(), query.candidates()))?;
        trained.push((model, validated));
    }
    let best = trained.into_iter().max_by(|(_, a), (_, b)| a.map.value.total_cmp(&b.map.value));
    let (model, validated) = best.expect("there is a contender");
    if let Some(path) = &arguments.out {
        model.save(path)?;
    }

    let tested = evaluate(&test, |query| model.score_candidates(query.text(), query.candidates()))?;
    let bm25 = evaluate(&test, bm25_of(&test))?;
    // Tied candidates count as the mean over their orders.
    let random = evaluate(&test, |query| vec![0.0; query.candidates().len()])?;

    let synthetic = arguments.test.is_none();
    let mut out = std::io::stdout().lock();
    if arguments.json {
        let mut line = to_json(&tested);
        line["bm25"] = to_json(&bm25);
        line["random"] = to_json(&random);
        line["validation"] = to_json(&validated);
        line["synthetic"] = synthetic.into();
        return Ok(writeln!(out, "{line}")?);
    }
    let kind = if synthetic { "synthetic test" } else { "test" };
    writeln!(out, "On {} {kind} queries with both labels ({} left out),", tested.count, tested.left_out)?;
    writeln!(out, "with 95% intervals:\n{:14}{:22}{:22}NDCG", "", "MAP", "MRR")?;
    for (name, scores) in [("MatchPyramid", tested), ("BM25", bm25), ("Random order", random)] {
        writeln!(out, "{name:14}{}  {}  {}", scores.map, scores.mrr, scores.ndcg)?;
    }
    Ok(())
}

fn read(path: &Path) -> Result<Vec<Query>, Box<dyn Error>> {
    let table = Table::read(path)?;
    if let Some(warning) = table.warning() {
        eprintln!("warning: {warning}");
    }
    let query = table.column("query")?;
    let candidate = table.column("candidate")?;
    let label = table.column("label")?;
    let mut rows = Vec::new();
    for row in table.rows() {
        let cells = row.cells();
        let Ok(relevance @ (0.0 | 1.0)) = cells[label].parse::<f64>() else {
            return Err(
                format!("{}: the label must be 0 or 1, but is {:?}", row.place(), cells[label]).into()
            );
        };
        if cells[query].is_empty() {
            return Err(format!("{}: the query is empty; each row must repeat its query", row.place()).into());
        }
        rows.push((&cells[query], &cells[candidate], relevance));
    }
    let queries = Query::group(rows);
    if !queries.iter().any(|query| query.relevance().contains(&0.0) && query.relevance().contains(&1.0)) {
        return Err(format!("{}: no query has candidates of both labels, 0 and 1", path.display()).into());
    }
    Ok(queries)
}

fn evaluate(
    queries: &[Query],
    score: impl FnMut(&Query) -> Vec<f64>,
) -> Result<RankingEvaluation, MetricError> {
    let scores = Vec::from_iter(queries.iter().map(score));
    let relevance = Vec::from_iter(queries.iter().map(|query| query.relevance().to_vec()));
    RankingEvaluation::of(&scores, &relevance)
}

/// Scores each of `queries` in turn, with all their candidates as the collection.
fn bm25_of(queries: &[Query]) -> impl FnMut(&Query) -> Vec<f64> {
    let index =
        Bm25Settings::default().index(queries.iter().flat_map(Query::candidates).map(|text| stems(text)));
    let mut end = 0;
    move |query| {
        let start = end;
        end += query.candidates().len();
        index.scores(stems(query.text()))[start..end].to_vec()
    }
}

fn stems(text: &str) -> Vec<String> {
    let words = Tokenizer::General.tokens(text).filter(|token| token.text.contains(char::is_alphanumeric));
    words.map(|word| Tokenizer::General.stem(&word.text).into_owned()).collect()
}

fn to_json(scores: &RankingEvaluation) -> serde_json::Value {
    let mut fields = json!({ "queries": scores.count, "left_out": scores.left_out });
    for (name, estimate) in [("map", scores.map), ("mrr", scores.mrr), ("ndcg", scores.ndcg)] {
        fields[name] = estimate.value.into();
        fields[format!("{name}_interval")] = json!([estimate.low, estimate.high]);
    }
    fields
}

/// Queries of three made-up words. The answer holds them as a phrase, and each other candidate holds two or
/// three of them anywhere, so counting words is not enough.
fn generate(count: usize, seed: u64) -> Vec<Query> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let words = |count, rng: &mut ChaCha8Rng| {
        Vec::from_iter((0..count).map(|_| format!("w{}", rng.random_range(0..2000))))
    };
    let query = |_| {
        let phrase = words(3, rng);
        let mut candidates = Vec::new();
        for is_answer in [true, false, false, false, false, false] {
            let mut text = words(rng.random_range(6..12), rng);
            if is_answer {
                text.push(phrase.join(" "));
            } else {
                text.extend_from_slice(&phrase[rng.random_range(0..2)..]);
            }
            text.shuffle(rng);
            candidates.push((text.join(" "), f64::from(is_answer)));
        }
        Query::new(phrase.join(" "), candidates)
    };
    (0..count).map(query).collect()
}
