//! `paperlens train`

use paper_train::ModelFile;
use paperlens::{Paper, RaterKind};

use crate::planted::{Desk, papers, stdout, tiny_settings};

const TRAIN: &str = "train --data corpus.jsonl --out model";

#[test]
fn json_has_the_promised_keys() {
    let result = Desk::new().train("mhcnn", "--test");
    assert!(result["train_tokens_per_s"].as_f64().unwrap() > 0.0);
    assert!(result["best_step"].as_u64().unwrap() > 0);
    for part in ["validation", "test"] {
        assert!(result[part]["auc"].as_f64().unwrap() > 0.9, "{result}");
    }
}

#[test]
fn a_person_gets_the_scores_and_a_missing_folder_is_made() {
    let desk = Desk::new();
    let run = desk.run("train --data corpus.jsonl --kind mnb --out new/model --epochs 2").success();
    let text = stdout(&run.stderr("warning: --epochs has no effect on the kind `mnb`\n"));
    assert!(
        text.contains("new/model") && text.contains("validation papers") && text.contains("AUC"),
        "{text}"
    );
    assert_eq!(desk.load("new/model").record().data.corpus, "corpus");
}

#[test]
fn the_seed_decides_the_weights() {
    let (desk, paper) = (Desk::new(), &papers()[0]);
    let [first, again, other] = ["--seed 1", "--seed 1", "--seed 2"].map(|seed| {
        desk.train("mhcnn", seed);
        (desk.read("model"), desk.load("model").rate(paper).unwrap().probability)
    });
    assert!(first == again);
    assert_ne!(first.1, other.1);
}

#[test]
fn options_win_over_the_settings_file_and_that_over_the_preset() {
    let desk = Desk::new();
    desk.write(
        "mine.toml",
        format!("kind = \"cnn\"\nseed = 3\nround = 1\n{}", tiny_settings("cnn".parse().unwrap())),
    );
    desk.run(&format!("{TRAIN} --config mine.toml --round 2 --epochs 1")).success();
    let rater = desk.load("model");
    let config = rater.config();
    assert_eq!((config.kind().name(), config.seed, config.round, config.train.epochs), ("cnn", 3, 2, 1));
    assert_eq!((config.flat.filters, &config.flat.widths[..]), (8, &[3, 4, 5][..]));
}

#[test]
fn pretrained_vectors_reach_the_model() {
    let desk = Desk::new();
    desk.write("vectors.txt", "snails 0.25 -0.5 0.75\nunused 1 1 1\n");
    for (kind, group) in [("mhcnn", "mhcnn"), ("lstm", "flat")] {
        desk.write("mine.toml", "vectors = \"vectors.txt\"\n[train]\nepochs = 1\nlearning_rate = 1e-20\n");
        desk.run(&format!("{TRAIN} --kind {kind} --config mine.toml")).success();
        let weights = ModelFile::from_bytes(&desk.read("model")).unwrap().take_tensors(group);
        let table = &weights[mhcnn::WORD_VECTORS];
        assert_eq!(table.shape()[1], 3);
        assert!(
            table.iter::<f32>().collect::<Vec<_>>().chunks(3).any(|row| row == [0.25, -0.5, 0.75]),
            "{kind}"
        );
    }
    desk.write("vectors.txt", "snails 1 2\nrain 1\n");
    desk.refuses(&format!("{TRAIN} --config mine.toml"), 1, &["vectors.txt:2", "2 numbers"]);
    desk.write("vectors.txt", format!("snails{}", " 1".repeat(100_000)));
    desk.refuses(&format!("{TRAIN} --config mine.toml"), 1, &["vectors.txt:1", "has 100000"]);
}

#[test]
fn vectors_are_found_beside_the_settings_file() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("setup")).unwrap();
    desk.write("vectors.txt", "snails 1 2 3 4 5\n");
    desk.write("setup/vectors.txt", "snails 1 2 3\n");
    for (vectors, dimension) in
        [std::path::PathBuf::from("vectors.txt"), desk.path("vectors.txt")].iter().zip([3, 5])
    {
        desk.write("setup/mine.toml", format!("vectors = '{}'\n", vectors.display()));
        desk.run(&format!("{TRAIN} --kind mhcnn --epochs 1 --config setup/mine.toml")).success();
        let weights = ModelFile::read(desk.path("model")).unwrap().take_tensors("mhcnn");
        assert_eq!(weights[mhcnn::WORD_VECTORS].shape()[1], dimension);
    }
}

#[test]
fn a_bad_corpus_is_named_by_place_and_cause() {
    let desk = Desk::new();
    let good = String::from_utf8(desk.read("corpus.jsonl")).unwrap();
    let all_refuse = |parts: &[&str]| {
        desk.refuses(TRAIN, 1, parts);
        desk.refuses("evaluate --data corpus.jsonl", 1, parts);
    };
    desk.write("corpus.jsonl", good.replace(r#"{"id":"p2","#, r#"{"id":"p2" "#));
    all_refuse(&["corpus.jsonl:3", "expected"]);

    let mut unlabelled = papers();
    unlabelled.iter_mut().for_each(|paper| paper.accepted = None);
    desk.write_papers("corpus.jsonl", &unlabelled);
    all_refuse(&["corpus.jsonl:1", "`p0` has no label"]);

    let accepted: Vec<Paper> = papers().into_iter().step_by(2).collect();
    desk.write_papers("corpus.jsonl", &accepted);
    all_refuse(&["corpus.jsonl", "only one class"]);

    desk.refuses("train --data absent.jsonl --out model", 1, &["absent.jsonl"]);
    assert_eq!(desk.files(), ["corpus.jsonl"]);
}

#[test]
fn a_bad_setting_is_named_by_file_and_line() {
    let cases = [
        ("mhcnn", "[mhcnn]\nfilter = 8", "no `filter`; expected one of"),
        ("mhcnn", "[mhcnn]\nfilters = \"many\"", "`mhcnn.filters`: invalid type"),
        ("mhcnn", "[mhcnn]\nfilters = -1", "`mhcnn.filters`: invalid value"),
        ("mhcnn", "[mhcnn]\ndropout = 1.5", "`dropout` must be at least 0 and less than 1"),
        ("mhcnn", "[mhcnn]\ndropout = nan", "`mhcnn.dropout`: NaN is not a finite number"),
        ("mhcnn", "[mhcnn]\nembedding = 1_000_000_000", "`embedding` must be at most"),
        ("mhcnn", "[mhcnn]\nfilters = 9223372036854775807", "`filters` must be at most"),
        ("mhcnn", "[mhcnn]\nwidths = [3, 100000]", "`widths` must be at most"),
        ("mhcnn", "[mhcnn]\nmax_authors = 1_000_000_000", "`max_authors` must be at most"),
        ("mhcnn", "[train]\nlearning_rate = inf", "inf is not a finite number"),
        ("mhcnn", "[train]\nepochs = 9223372036854775807", "`epochs` must be at most"),
        ("mhcnn", "[train]\nepochs = 0\nbatch_size = 0", "`epochs` must be at least 1"),
        ("mhcnn", "[train]\nepochs: 3", "expected `=`"),
        ("mhcnn", "seed = 1\nsections = [\"appendix\"]", "appendix"),
        ("mhcnn", "seed = 1\nkind = \"svm\"", "`svm`, but `mhcnn` was asked for"),
        ("mhcnn", "[train]\nselect = \"rmse\"", "`select` must be `accuracy` or `auc`"),
        ("mhcnn", "seed = 1\nmembers = [\"mhcnn\"]", "`mhcnn` has no `members`"),
        ("stacked", "seed = 1\nmembers = [\"ngrams\"]", "unknown stack member `ngrams`; expected any of"),
        ("svm", "seed = 1\ntokenizer = \"general\"", "papers-1 and general-1"),
        ("lstm", "[flat]\nhidden = 1_000_000", "`hidden` must be at most"),
        ("svm", "[tfidf]\nmax_features = nan", "not a finite number"),
        ("svm", "[train]\nepochs = 3", "`svm` has no `train`"),
    ];
    let desk = Desk::new();
    for (kind, settings, cause) in cases {
        desk.write("bad.toml", settings);
        desk.refuses(&format!("{TRAIN} --kind {kind} --config bad.toml"), 1, &["bad.toml:2: ", cause]);
    }
}

#[test]
fn settings_choose_the_members_and_the_tokeniser() {
    let desk = Desk::new();
    desk.write("mine.toml", "members = [\"n-grams\"]\ntokenizer = \"general-1\"\nseed = 3\n");
    desk.run(&format!("{TRAIN} --config mine.toml")).success();
    let rater = desk.load("model");
    assert_eq!((rater.config().tokenizer, rater.record().best_step()), (paperlens::Tokenizer::General, None));
    let [rigorous, sketchy] = [0, 1].map(|at| rater.rate(&papers()[at]).unwrap());
    assert!(
        rigorous.probability > 0.5 && sketchy.probability < 0.5 && rigorous.explanation.members.len() == 1
    );
}

#[test]
fn a_limit_larger_than_any_corpus_means_no_limit() {
    let limits = ["word_vocabulary", "author_vocabulary", "max_words", "max_sentences"];
    let huge =
        |names: &[&str]| names.iter().map(|name| format!("{name} = {}\n", i64::MAX)).collect::<String>();
    let desk = Desk::new();
    let train = huge(&["batch_size", "validate_every", "patience"]);
    desk.write("huge.toml", format!("[train]\n{train}[mhcnn]\n{}", huge(&limits)));
    desk.run(&format!("{TRAIN} --config huge.toml --epochs 1")).success();
    assert_eq!(desk.load("model").record().cut, paperlens::Cut::default());
}

#[test]
fn a_diverging_run_stops_and_keeps_the_old_model() {
    let desk = Desk::new();
    desk.run(&format!("{TRAIN} --kind mnb")).success();
    let old = desk.read("model");
    desk.write("wild.toml", tiny_settings(RaterKind::Mhcnn).replace("0.03", "1e38"));
    for kind in ["mhcnn", "stacked"] {
        desk.refuses(
            &format!("{TRAIN} --kind {kind} --config wild.toml"),
            1,
            &["step ", "lower `learning_rate`"],
        );
    }
    assert_eq!(desk.read("model"), old);
    assert_eq!(desk.files(), ["corpus.jsonl", "model", "wild.toml"]);
}

#[cfg(not(feature = "wgpu"))]
#[test]
fn an_unavailable_device_names_the_feature() {
    let desk = Desk::new();
    for call in [TRAIN, "evaluate --data corpus.jsonl", "rate corpus.jsonl"] {
        desk.refuses(&format!("{call} --device wgpu"), 1, &["`wgpu` is not available", "--features wgpu"]);
    }
}

#[cfg(unix)]
#[test]
fn a_failed_save_leaves_the_old_file_and_no_litter() {
    let desk = Desk::new();
    for call in ["train --data corpus.jsonl --kind knn --out old", "rate corpus.jsonl --html old"] {
        desk.run(call).success();
        let old = desk.read("old");
        let run = |limit| desk.run_after(limit, call);
        // The system kills a process at the limit, unless that ignores the signal.
        run("ulimit -c 0; ulimit -f 1").interrupted();
        let message = crate::planted::stderr(&run("trap '' XFSZ; ulimit -f 1").code(1));
        assert!(message.contains("error: old: File too large"), "{message}");
        assert_eq!(desk.read("old"), old);
        assert_eq!(desk.files(), ["corpus.jsonl", "old"]);
        std::fs::remove_file(desk.path("old")).unwrap();
    }
}

#[test]
fn wrong_calls_exit_with_two() {
    let desk = Desk::new();
    let nothing_left = paperlens::Section::ALL.map(|section| format!("--without {section}")).join(" ");
    let cases = [
        ("--kind forest", "unknown kind `forest`"),
        ("--without appendix", "unknown section `appendix`"),
        ("--round 5", "--round"),
        ("--epochs 0", "at least 1"),
        ("--epochs 18446744073709551615", "at most"),
        ("--device tpu", "unknown device `tpu`"),
        (&nothing_left, "at least one section"),
    ];
    for (more, cause) in cases {
        desk.refuses(&format!("{TRAIN} {more}"), 2, &[cause]);
    }
    desk.refuses("train --data corpus.jsonl", 2, &["--out"]);
    desk.refuses("train --data corpus.jsonl --out models/", 2, &["it is a folder"]);
    desk.refuses("train --data corpus.jsonl --out ./corpus.jsonl", 2, &["would replace an input"]);
    assert_eq!(desk.files(), ["corpus.jsonl"]);
}
