//! MatchPyramid's two presets on MSRP's training pairs, as `peers/matchpyramid_torch.py` times them.

use std::path::Path;

use burn::tensor::Device;
use matchpyramid::{Classifier, MatchPyramid, MatchPyramidConfig, TrainConfig, Trainer};
use paper_corpus::{SentencePair, msrp, stem, tokens};
use serde_json::{Value, json};

use crate::{Outcome, median_seconds};

/// Pairs a second, and under `workload` the settings and the word ids that the peer needs.
pub fn measure(folder: &Path, device: &Device) -> Outcome<Value> {
    let pairs = msrp::read_training(folder)?.value;
    let labelled: Vec<_> = pairs.iter().map(SentencePair::as_tuple).collect();
    let sentences: Vec<_> = labelled.iter().map(|&(left, right, _)| (left, right)).collect();
    let mut training = TrainConfig::default();
    (training.epochs, training.validate_every) = (4, usize::MAX);

    let (mut result, count) = (json!({}), pairs.len() as f64);
    for (name, config) in [("iiith", MatchPyramidConfig::iiith()), ("pang", MatchPyramidConfig::pang())] {
        let model = MatchPyramid::new(&config, &sentences, 0, device)?;
        let (model, history) = model.train_to_classify(&labelled, &labelled, Trainer::new(&training))?;
        let encoded: Vec<_> = sentences.iter().map(|(left, right)| model.encode(left, right)).collect();
        result[name] = json!({
            "train": count * training.epochs as f64 / history.update_time.as_secs_f64(),
            "score": count / median_seconds(3, || model.log_odds(&encoded)),
            "score_from_text": count / median_seconds(3, || model.scores(&sentences)),
        });

        let id = |word: &str| model.vocabulary().id(&if config.stem { stem(word) } else { word.into() });
        let ids = |text| Vec::from_iter(tokens(text).take(config.max_words).map(|token| id(&token.text)));
        let pairs =
            Vec::from_iter(labelled.iter().map(|&(left, right, label)| (ids(left), ids(right), label)));
        let rows = model.vocabulary().len() + config.spare_vectors;
        result["workload"][name] = json!({ "config": config, "rows": rows, "pairs": pairs });
    }
    Ok(result)
}
