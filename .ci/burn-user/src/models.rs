//! Our models under our `Trainer`, and then through burn's records and our own files.

use burn::module::Module;
use burn::tensor::Device;
use matchpyramid::{MatchPyramid, MatchPyramidConfig};
use mhcnn::{Mhcnn, MhcnnConfig};
use paper_text::Paper;
use paper_train::{Classifier, Labelled, TrainConfig, Trainer};

use crate::checks::{Outcome, assert_agree, assert_ran};

const PAIRS: [(&str, &str, bool); 4] = [
    ("Snails eat lettuce.", "Lettuce is what snails eat.", true),
    ("Snails eat lettuce.", "Rain is due on Monday.", false),
    ("It will rain on Monday.", "Rain is due on Monday.", true),
    ("It will rain on Monday.", "Lettuce is what snails eat.", false),
];

/// Four updates, and one validation after the last.
fn training() -> TrainConfig {
    let mut config = TrainConfig::default();
    config.epochs = 4;
    config.batch_size = PAIRS.len();
    config.learning_rate = 0.01;
    config
}

pub fn check_matchpyramid(gpu: &Device, cpu: &Device) -> Outcome {
    let mut config = MatchPyramidConfig::pang();
    config.embedding = 4;
    config.hidden = 4;
    let pairs = PAIRS.map(|(left, right, _)| (left, right));
    let train = |device| -> Outcome<MatchPyramid> {
        let model = MatchPyramid::new(&config, &pairs, 0, device)?;
        Ok(model.train_to_classify(&PAIRS, &PAIRS, Trainer::new(&training()))?.0)
    };
    let trained = train(gpu)?;
    let scores = trained.scores(&pairs);
    assert_ran(&["compare", "convolve", "find_maxima", "sum_patches", "sum_squares", "step"]);
    assert_agree("MatchPyramid trained on the GPU and on the CPU", &scores, &train(cpu)?.scores(&pairs));

    let folder = tempfile::tempdir()?;
    let record = folder.path().join("record.bpk");
    let file = folder.path().join("model.safetensors");
    trained.save_file(&record)?;
    MatchPyramid::new(&config, &pairs, 1, gpu)?.load_file(&record).save(&file)?;
    assert_eq!(MatchPyramid::load(&file, gpu)?.scores(&pairs), scores, "after burn's record and our file");
    assert_agree("MatchPyramid's file on the CPU", &MatchPyramid::load(&file, cpu)?.scores(&pairs), &scores);
    Ok(())
}

pub fn check_mhcnn(gpu: &Device, cpu: &Device) -> Outcome {
    let mut config = MhcnnConfig::paper();
    config.embedding = 4;
    config.filters = 4;
    let labels = PAIRS.map(|(_, _, label)| label);
    let papers = PAIRS.map(|(title, sentence, _)| {
        let mut paper = Paper::new("example");
        paper.title = title.into();
        paper.r#abstract = vec![sentence.into(), title.into()];
        paper
    });
    let new = |seed, device| Mhcnn::new(&config, &papers.each_ref(), seed, device);
    let encode = |model: &Mhcnn| papers.each_ref().map(|paper| model.encode(paper));
    let log_odds = |model: &Mhcnn| model.log_odds(&encode(model));
    let train = |device| -> Outcome<Mhcnn> {
        let model = new(0, device)?;
        let examples = encode(&model);
        let data = || Labelled::new(&examples[..], &labels[..]);
        Ok(Trainer::new(&training()).fit(model, data(), data())?.0)
    };
    let trained = train(gpu)?;
    let scores = log_odds(&trained);
    assert_agree("MHCNN trained on the GPU and on the CPU", &scores, &log_odds(&train(cpu)?));

    let folder = tempfile::tempdir()?;
    let file = folder.path().join("model.safetensors");
    new(1, gpu)?.load_record(trained.into_record()).save(&file)?;
    assert_eq!(log_odds(&Mhcnn::load(&file, gpu)?), scores, "after burn's record and our file");
    assert_agree("MHCNN's file on the CPU", &log_odds(&Mhcnn::load(&file, cpu)?), &scores);
    Ok(())
}
