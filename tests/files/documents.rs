//! A tiny model of documents for each kind of target, a checkpoint, and MHCNN and a flat network on their own.

use std::path::PathBuf;
use std::time::Duration;

use mhcnn::{
    Classifier, Document, Field, Flat, FlatConfig, FlatKind, Hierarchy, HierarchyConfig, Join, Lexicon,
    Mhcnn, MhcnnConfig, ParamSource, Target, Tokenizer, TrainConfig, Trainer,
};
use paper_train::CheckpointFile;
use paperlens::{Paper, Section};

use crate::damage::assert_survives_damage;
use crate::saved::{assert_as_when_saved, corpus, cpu, path_of, saved};

const KINDS: [&str; 3] = ["classes", "labels", "number"];
const NOTES: [(&str, &str, &str); 6] = [
    ("Snails?!", "They didn't eat the Kale [5]. We did 😀", "Garden"),
    ("Tides", "The tide turns twice. Kelp, e.g. this one, dries.", "Sea"),
    ("Café snails", "蜗牛吃菜。They eat 3.5 leaves!", "garden"),
    ("Why kelp?", "", "Sea"),
    ("", "The comet is back. We did see it.", "Sky"),
    ("Comet tides", "It turns. It is back! Why?", "Sky"),
];

fn documents() -> Vec<Document> {
    let document = |(index, (title, body, tag)): (usize, (&str, &str, &str))| {
        let words = Document::new().with_text("title", title).with_text("body", body);
        words
            .with_names("tags", [tag, "Note"])
            .with_numbers("size", [index as f64, 10.0 / (1.0 + index as f64)])
    };
    NOTES.into_iter().enumerate().map(document).collect()
}

fn training() -> TrainConfig {
    TrainConfig::default().with_epochs(4).with_batch_size(3).with_learning_rate(0.02).with_validate_every(8)
}

fn fit(kind: &str, trainer: Trainer) -> Hierarchy {
    let target = |index: usize| match kind {
        "classes" => Target::from(["a", "b", "c"][index % 3]),
        "labels" => ["x", "y"][..index % 3].to_vec().into(),
        _ => (index as f64 * 1.5).into(),
    };
    let data = Vec::from_iter(documents().into_iter().zip((0..).map(target)));
    let fields =
        [Field::sentence("title"), Field::text("body"), Field::names("tags"), Field::numbers("size", 2)];
    let join = if kind == "labels" { Join::Pooled } else { Join::SideBySide };
    let mut config =
        HierarchyConfig::new(fields).with_embedding(3).with_filters(2).with_widths([1, 2]).with_join(join);
    // The run must repeat whatever the defaults become.
    if let Ok(first) = Hierarchy::load(path_of(&format!("hierarchy-{kind}.safetensors")), &cpu()) {
        config = first.config().clone();
    }
    Hierarchy::new(&config, &data, 0, &cpu()).unwrap().fit(&data, &data, trainer).unwrap().0
}

fn model_file(kind: &str) -> PathBuf {
    saved(&format!("hierarchy-{kind}.safetensors"), |path| {
        fit(kind, Trainer::new(&training())).save(path).unwrap()
    })
}

fn answers(model: &Hierarchy) -> Result<Vec<f64>, mhcnn::HierarchyError> {
    let numbers = |prediction: mhcnn::Prediction| match prediction.target {
        Target::Number(number) => vec![number],
        _ => prediction.probabilities,
    };
    Ok(model.predict(&documents())?.into_iter().flat_map(numbers).collect())
}

#[test]
fn each_saved_model_of_documents_gives_the_answers_that_it_gave() {
    for path in KINDS.map(model_file) {
        assert_as_when_saved(&path, &answers(&Hierarchy::load(&path, &cpu()).unwrap()).unwrap(), 1e-5);
    }
}

#[test]
fn the_saved_checkpoint_of_documents_still_ends_in_the_saved_model() {
    let model = model_file("classes");
    let checkpoint = saved("hierarchy-classes.checkpoint", |path| {
        let latest = tempfile::NamedTempFile::new().unwrap();
        let mut file = CheckpointFile::at(latest.path()).every(Duration::ZERO);
        let keep = |progress: paper_train::Progress| {
            if progress.step == 4 {
                std::fs::copy(&latest, path).unwrap();
            }
        };
        fit("classes", Trainer::new(&training()).with_checkpoints(&mut file).with_progress(keep));
    });
    let checkpoint = CheckpointFile::at(checkpoint).read().unwrap().unwrap();
    assert_eq!(checkpoint.step(), 3);
    let resumed = fit("classes", Trainer::new(&training()).resuming(checkpoint));
    // Another processor rounds otherwise, so the bits may differ.
    assert_as_when_saved(&model, &answers(&resumed).unwrap(), 1e-3);
}

#[test]
fn a_damaged_model_of_documents_is_refused_or_answers_in_bounded_memory() {
    for path in KINDS.map(model_file) {
        assert_survives_damage(&path, |path| {
            Hierarchy::load(path, &cpu()).inspect(|model| drop(answers(model))).is_ok()
        });
    }
}

#[test]
fn an_mhcnn_of_the_general_tokeniser_and_a_flat_network_give_what_they_gave() {
    let mut papers = corpus().into_papers();
    papers.truncate(3);
    papers.push(Paper::new("marks").with_text(Section::Title, "Why?! Don't 😀"));

    let path = saved("mhcnn-alone.safetensors", |path| {
        let config = MhcnnConfig::paper().with_embedding(3).with_filters(3).with_embedding_deviation(2.0);
        let lexicon = Lexicon::with_tokenizer(&papers, &Section::ALL, &config, Tokenizer::General);
        Mhcnn::build(&config, lexicon, ParamSource::seeded(1, &cpu())).unwrap().save(path).unwrap();
    });
    let model = Mhcnn::load(&path, &cpu()).unwrap();
    let encoded = Vec::from_iter(papers.iter().map(|paper| model.encode(paper)));
    assert_eq!(model.lexicon().tokenizer, Tokenizer::General);
    assert_as_when_saved(&path, &model.log_odds(&encoded), 1e-5);

    let path = saved("flat-alone.safetensors", |path| {
        let config = FlatConfig::new(FlatKind::Cnn).with_embedding(3).with_filters(2);
        Flat::new(&config, &papers, 1, &cpu()).unwrap().save(path).unwrap();
    });
    let model = Flat::load(&path, &cpu()).unwrap();
    assert_as_when_saved(
        &path,
        &model.log_odds(&Vec::from_iter(papers.iter().map(|paper| model.encode(paper)))),
        1e-5,
    );
}
