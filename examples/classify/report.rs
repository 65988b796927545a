//! Progress and results, as text or as JSON.

use mhcnn::Quality;
use paper_train::metrics::Estimate;
use paper_train::{History, Progress};
use serde_json::{Value, json};

use crate::data::Data;

pub fn progress(progress: Progress) {
    let Some(validation) = progress.validation else { return };
    // An RMSE is scored with a minus sign, in the training numbers' standard deviations.
    let score = validation.score.unwrap_or_default();
    let measure = if score < 0.0 { "relative RMSE" } else { "accuracy" };
    eprintln!(
        "update {}: loss {:.3}, validation {measure} {:.3}",
        progress.step,
        validation.train_loss,
        score.abs()
    );
}

pub fn print(data: &Data, history: &History, model: &Quality, baselines: &[(&str, Quality)], as_json: bool) {
    if as_json {
        let mut line = as_object(model);
        line["baselines"] =
            Value::from_iter(baselines.iter().map(|(name, quality)| (*name, as_object(quality))));
        line["rows"] =
            json!({"train": data.train.len(), "validation": data.validation.len(), "test": data.test.len()});
        line["kept_update"] = history.best_step.into();
        line["synthetic"] = data.is_synthetic.into();
        println!("{line}");
        return;
    }
    let source = if data.is_synthetic { " of synthetic data" } else { "" };
    println!("On {} test rows{source}, with 95% intervals:", data.test.len());
    let baselines = baselines.iter().map(|(name, quality)| (*name, quality));
    for (name, quality) in [("model", model)].into_iter().chain(baselines) {
        let cells =
            Vec::from_iter(measures(quality).iter().map(|(measure, value)| format!("{measure} {value}")));
        println!("{name:<16}{}", cells.join("  "));
    }
}

fn measures(quality: &Quality) -> Vec<(&'static str, Estimate)> {
    match quality {
        Quality::Classes(of) => vec![("accuracy", of.accuracy), ("macro_f1", of.macro_f1)],
        Quality::Numbers(of) => {
            let kappa = of.weighted_kappa.map(|kappa| ("weighted_kappa", kappa));
            [("spearman", of.spearman), ("rmse", of.rmse)].into_iter().chain(kappa).collect()
        }
        _ => Vec::new(),
    }
}

fn as_object(quality: &Quality) -> Value {
    let mut object = json!({"intervals": {}});
    for (name, estimate) in measures(quality) {
        object[name] = estimate.value.into();
        object["intervals"][name] = json!([estimate.low, estimate.high]);
    }
    object
}
