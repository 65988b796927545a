//! What is trained, and what is found again.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::Section;

fn run_files(out: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        fs::read_dir(out.join("runs")).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

fn trained_and_reused(corpus: &Corpus, design: &Design, out: &Path) -> (usize, usize) {
    let Trained { tally, complaints, .. } = train(corpus, design, Shard::WHOLE, out);
    assert_eq!((complaints, tally.missing), (vec![], 0));
    (tally.trained, tally.reused)
}

#[test]
fn a_table_continues_and_trains_nothing_twice() {
    let corpus = corpus();
    let out = tempfile::tempdir().unwrap();
    let mut design = design(Table::Models, &["random", "mnb", "bagging"]);
    assert_eq!(trained_and_reused(&corpus, &design, out.path()), (3, 0));
    assert_eq!(trained_and_reused(&corpus, &design, out.path()), (0, 3));
    design.rounds = vec![1, 0, 1];
    assert_eq!(trained_and_reused(&corpus, &design, out.path()), (3, 3));
    // Naive Bayes uses no seed.
    design.seeds = 2;
    assert_eq!(trained_and_reused(&corpus, &design, out.path()), (4, 6));
}

#[test]
fn tables_share_their_common_rows() {
    let corpus = corpus();
    let out = tempfile::tempdir().unwrap();
    let counts = |table, rows| trained_and_reused(&corpus, &design(table, rows), out.path());
    assert_eq!(counts(Table::Models, &["cnn", "mhcnn"]), (2, 0));
    assert_eq!(counts(Table::Ablations, &["mhcnn", "no-attention", "no-modules"]), (1, 2));
    assert_eq!(counts(Table::Sections, &["full", "no-title"]), (1, 1));
}

#[test]
fn only_a_change_that_matters_trains_again() {
    let out = tempfile::tempdir().unwrap();
    let mut design = design(Table::Models, &["mnb", "mhcnn"]);
    assert_eq!(trained_and_reused(&corpus(), &design, out.path()), (2, 0));
    let renamed = edited(|_, _| {});
    assert_eq!(trained_and_reused(&renamed, &design, out.path()), (0, 2));
    let changed = edited(|index, paper| paper.title.extend((index == 7).then_some('s')));
    assert_eq!(trained_and_reused(&changed, &design, out.path()), (2, 0));
    design.rows.iter_mut().for_each(|row| row.config.train.learning_rate *= 2.0);
    assert_eq!(trained_and_reused(&corpus(), &design, out.path()), (1, 1));
}

#[test]
fn shards_merge_to_the_report_of_one_call() {
    let mut design = design(Table::Ablations, &["mhcnn", "no-attention"]);
    design.rounds = vec![0, 2];
    design.seeds = 2;
    let corpus = corpus();
    let [whole, shared, apart] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let shard = |number, out: &Path| train(&corpus, &design, Shard::new(number, 3).unwrap(), out).tally;

    let at_once = std::thread::scope(|scope| {
        let shard = &shard;
        let out = shared.path();
        [1, 2].map(|number| scope.spawn(move || shard(number, out))).map(|job| job.join().unwrap().trained)
    });
    assert_eq!(at_once, [3, 3]);
    assert_eq!(shard(3, apart.path()), Tally { trained: 2, missing: 6, ..Tally::default() });
    for file in run_files(apart.path()) {
        fs::copy(&file, shared.path().join("runs").join(file.file_name().unwrap())).unwrap();
    }

    let merged = train(&corpus, &design, Shard::WHOLE, shared.path());
    assert_eq!(merged.tally, Tally { reused: 8, ..Tally::default() });
    assert_eq!(merged.report, train(&corpus, &design, Shard::WHOLE, whole.path()).report);
}

#[test]
fn a_damaged_run_is_named_and_trained_again() {
    let corpus = corpus();
    let out = tempfile::tempdir().unwrap();
    let design = design(Table::Models, &["random", "mnb"]);
    let first = train(&corpus, &design, Shard::WHOLE, out.path());
    let files = run_files(out.path());
    let [own, other] = [0, 1].map(|index| fs::read_to_string(&files[index]).unwrap());
    for (content, cause) in [
        (String::new(), "EOF"),
        (own[..own.len() / 2].to_owned(), "EOF"),
        (own.replacen("true", "false", 1), "checksum"),
        (other, "another run"),
    ] {
        fs::write(&files[0], content).unwrap();
        let Trained { tally, complaints, report } = train(&corpus, &design, Shard::WHOLE, out.path());
        assert_eq!((tally.trained, complaints.len(), &report), (1, 1, &first.report));
        let complaint = &complaints[0];
        assert!(
            complaint.starts_with(files[0].to_str().unwrap()) && complaint.contains(cause),
            "{complaint}"
        );
    }
}

#[test]
fn a_failed_run_is_named_and_the_others_go_on() {
    let out = tempfile::tempdir().unwrap();
    let mut design = design(Table::Ablations, &["mhcnn", "no-attention"]);
    design.rows[0].config.vectors = Some(out.path().join("absent.vec"));
    let Trained { tally, complaints, report } = train(&corpus(), &design, Shard::WHOLE, out.path());
    assert_eq!(tally, Tally { trained: 1, reused: 0, failed: 1, missing: 1 });
    assert!(complaints[0].starts_with("mhcnn, round 0, seed 0: ") && complaints[0].contains("absent.vec"));
    assert_eq!(report.rows[0].outcome, Outcome::Incomplete { missing: 1 });
    assert_eq!(report.rows[1].measured().unwrap().decline, None);
    assert!(report.to_markdown().contains("from the row \"mhcnn\", which has no figures"));
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_training() {
    let corpus = corpus();
    let file = tempfile::NamedTempFile::new().unwrap();
    let experiment = Experiment::new(&corpus, design(Table::Models, &["random"]), file.path()).unwrap();
    let mut events = 0;
    let error =
        experiment.train(Shard::WHOLE, &DeviceChoice::Auto.open().unwrap(), |_| events += 1).unwrap_err();
    assert!(error.to_string().starts_with(file.path().to_str().unwrap()), "{error}");
    assert_eq!(events, 0);
}

#[test]
fn a_section_that_the_corpus_lacks_is_not_applicable() {
    let corpus = edited(|index, paper| {
        paper.methods.clear();
        paper.authors.truncate(index % 4 / 3);
        paper.split = Some(fixed_split(index));
    });
    let out = tempfile::tempdir().unwrap();
    let design = design(Table::Sections, &["full", "no-authors", "no-methods"]);
    let Trained { tally, report, .. } = train(&corpus, &design, Shard::WHOLE, out.path());
    assert_eq!((tally.trained, &report.rows[2].outcome), (2, &Outcome::NotApplicable));
    let markdown = report.to_markdown();
    for text in
        ["| Without methods | n/a |", "no training paper has the section: methods.", ": authors 25.0%."]
    {
        assert!(markdown.contains(text), "{markdown}");
    }
    assert!(report.to_svg().contains("not applicable"));
}

#[test]
fn a_row_with_nothing_to_read_is_not_applicable() {
    let titles =
        edited(|_, paper| Section::ALL[1..].iter().for_each(|&section| paper.set_section(section, vec![])));
    let out = tempfile::tempdir().unwrap();
    let trained = train(&titles, &design(Table::Sections, &["no-title"]), Shard::WHOLE, out.path());
    assert_eq!((trained.tally, &trained.report.rows[0].outcome), (Tally::default(), &Outcome::NotApplicable));
    assert!(trained.report.notes[0].ends_with("nothing is left to read: no-title."));
}

#[test]
fn a_fixed_split_has_one_round() {
    let corpus = edited(|index, paper| paper.split = Some(fixed_split(index)));
    let out = tempfile::tempdir().unwrap();
    let mut design = design(Table::Models, &["random"]);
    design.rounds = vec![1, 2, 3];
    let Trained { tally, report, .. } = train(&corpus, &design, Shard::WHOLE, out.path());
    assert_eq!(tally.trained, 1);
    assert!(report.to_string().contains("20 of 100 papers; one round (the corpus has a fixed split)"));
}

fn fixed_split(index: usize) -> paper_corpus::Split {
    match index {
        0..60 => paper_corpus::Split::Train,
        60..80 => paper_corpus::Split::Validation,
        _ => paper_corpus::Split::Test,
    }
}

/// A setting that is new, and is serialised even at its old value, would orphan every run on users' disks.
#[test]
fn stored_runs_of_the_first_release_keep_their_names() {
    let corpus = corpus();
    let mut design = Design::new(Table::Models);
    design.rows.retain(|row| ["random", "svm", "cnn", "mhcnn", "stacked"].contains(&&*row.name));
    design.rows[4].config = crate::RaterConfig::first_preset(crate::RaterKind::Stacked);
    let experiment = Experiment::new(&corpus, design.clone(), "unused").unwrap();
    let names = design.rows.iter().map(|row| experiment.runs_of(row).unwrap()[0].key.file_name());
    assert_eq!(
        Vec::from_iter(names),
        [
            "random-round0-seed0-6ed4d19f0cf75a6d.json",
            "svm-round0-seed0-9d46f1df0b74c814.json",
            "cnn-round0-seed0-681790f80ba00fcf.json",
            "mhcnn-round0-seed0-a1fb6a0374f9444d.json",
            "stacked-round0-seed0-3eab4ce3b91f2e87.json"
        ]
    );
}

#[test]
fn a_stored_run_has_the_fields_of_the_first_release() {
    let out = tempfile::tempdir().unwrap();
    train(&corpus(), &design(Table::Models, &["random"]), Shard::WHOLE, out.path());
    let file: serde_json::Value =
        serde_json::from_slice(&fs::read(&run_files(out.path())[0]).unwrap()).unwrap();
    let mut fields = Vec::from_iter(file["run"].as_object().unwrap().keys());
    fields.sort();
    assert_eq!(
        fields,
        ["best_step", "corpus", "ids", "key", "labels", "predictions", "training_seconds", "validation"]
    );
}

#[test]
fn one_year_is_reported_from_the_same_runs() {
    let mut papers = corpus().into_papers();
    papers.iter_mut().take(60).for_each(|paper| paper.year = Some(2031));
    let corpus = Corpus::new("dated", papers).unwrap();
    let mut design = Design::new(Table::Models);
    design.rows.truncate(1);
    design.rounds = vec![0];
    let out = tempfile::tempdir().unwrap();
    trained_and_reused(&corpus, &design, out.path());
    let experiment = || Experiment::new(&corpus, design.clone(), out.path()).unwrap();
    let report = experiment().with_test_year(2031).unwrap().report().unwrap();
    let expected = corpus.papers()[..60].iter().filter(|paper| paper.fold() < 2).count();
    let crate::experiment::Outcome::Measured(measured) = &report.rows[0].outcome else { panic!("{report}") };
    assert_eq!((measured.test.count, report.corpus.as_str()), (expected, "dated-2031"));
    assert!(experiment().with_test_year(1999).is_err());
}
