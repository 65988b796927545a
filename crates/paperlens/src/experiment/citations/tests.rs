use paper_corpus::scisumm::Facet;

use super::{Data, Design, Experiment, Part, Report};
use crate::DeviceChoice;
use crate::experiment::{Shard, Tally};

fn design(part: Part) -> Design {
    Design { parts: vec![part], rounds: vec![0], epochs: Some(1), ..Design::default() }
}

fn run(data: &Data, design: Design, folder: &std::path::Path, shard: Shard) -> (Tally, Report) {
    let experiment = Experiment::new(data, design, folder).unwrap();
    let tally = experiment.train(shard, &DeviceChoice::Cpu.open().unwrap(), |_| ()).unwrap();
    (tally, experiment.report().unwrap())
}

#[test]
fn rounds_test_each_topic_once_and_keep_the_parts_apart() {
    let data = Data::synthetic(0);
    let ids = |topics: &[paper_corpus::scisumm::Topic]| {
        Vec::from_iter(topics.iter().map(|topic| topic.reference.id.clone()))
    };
    let mut tested = Vec::new();
    for split in (0..5).map(|round| data.split(Some(round), true)) {
        assert_eq!([&split.train, &split.validation, &split.test].map(Vec::len), [14, 2, 4]);
        tested.extend(ids(&split.test));
    }
    tested.sort();
    tested.dedup();
    assert_eq!(tested.len(), 20);
    assert_eq!(ids(&data.split(None, true).validation), ["synthetic-9", "synthetic-19"]);
    let by_citance = data.split(Some(4), false);
    let numbers =
        |topic: &paper_corpus::scisumm::Topic| Vec::from_iter(topic.citances.iter().map(|one| one.number));
    // The second topic's citances are the ninth to the sixteenth.
    assert_eq!(
        [&by_citance.train[1], &by_citance.validation[1], &by_citance.test[0]].map(numbers),
        [vec![4, 5, 6, 7, 8], vec![3], vec![1, 2]]
    );
    assert_eq!(data.msrp_split().map(|part| part.len()), [525, 75]);
}

#[test]
fn shards_fill_table_1_and_a_second_call_trains_nothing() {
    let data = Data::synthetic(0);
    let folder = tempfile::tempdir().unwrap();
    let (tally, report) = run(&data, design(Part::Table1), folder.path(), Shard::new(1, 2).unwrap());
    assert_eq!((tally.trained, tally.missing, report.table1.len(), report.missing.len()), (6, 6, 6, 6));
    assert!(report.to_string().contains("is left out: 1 run missing"));

    run(&data, design(Part::Table1), folder.path(), Shard::new(2, 2).unwrap());
    let (tally, report) = run(&data, design(Part::Table1), folder.path(), Shard::WHOLE);
    assert_eq!((tally.trained, tally.reused, report.table1.len()), (0, 12, 12));
    // A fifth of 160 citances, each with one cited sentence and one other.
    let last = &report.table1[11];
    assert_eq!((&*last.label, last.test.count, last.published), ("N1, ASCII, transfer", 64, Some(0.558)));
    assert_eq!((last.test.majority.value, last.always_yes_f1), (0.5, 2.0 / 3.0));
    assert!(report.to_markdown().contains("Synthetic data") && report.to_markdown().contains("changed to 1"));

    let (tally, _) =
        run(&Data::synthetic(1), design(Part::Table1), folder.path(), Shard::new(1, 12).unwrap());
    assert_eq!((tally.trained, tally.missing), (1, 11));
}

#[test]
fn nbsvm_finds_the_planted_cues_beside_always_method() {
    let data = Data::synthetic(0);
    let folder = tempfile::tempdir().unwrap();
    let design = Design { parts: vec![Part::Facets], ..Design::default() };
    let (_, report) = run(&data, design, folder.path(), Shard::WHOLE);
    let citances = data.training.iter().flat_map(|topic| &topic.citances);
    let methods = citances.filter(|citance| citance.answer.facets == [Facet::Method]).count() as f64;
    let method = &report.facets[2];
    let all = &report.facets[5];
    assert_eq!((method.support as f64, all.support), (methods, 160));
    // Each of the other citances costs one false alarm and one miss, of five decisions.
    assert!((all.always_method_accuracy.value - (1.0 - 2.0 * (160.0 - methods) / 800.0)).abs() < 1e-12);
    assert!((method.always_method_f1.value - 2.0 * methods / (160.0 + methods)).abs() < 1e-12);
    assert!(all.f1.value > all.always_method_f1.value + 0.05, "{report}");
}

#[test]
fn lexical_systems_beat_the_opening_on_the_test_set() {
    let folder = tempfile::tempdir().unwrap();
    let (tally, report) = run(&Data::synthetic(0), design(Part::Official), folder.path(), Shard::WHOLE);
    assert_eq!((tally.trained, tally.failed), (7, 0));
    let [opening, bm25, linker] = [4, 5, 6].map(|row| report.official[row].task1a);
    // Two sentences for one cited: F1 is at most 2/3.
    assert!(
        opening.high < 0.2 && bm25.low > 0.4 && bm25.high <= 2.0 / 3.0 && linker.low > opening.high,
        "{report}"
    );
}

#[test]
fn a_missing_folder_and_a_bad_design_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let message = Data::read(folder.path()).unwrap_err().to_string();
    assert!(message.contains("data fetch scisumm") && message.starts_with(folder.path().to_str().unwrap()));
    let fault = |design: Design| design.check().unwrap_err().to_string();
    assert!(fault(Design { parts: vec![], ..Design::default() }).contains("parts"));
    assert!(fault(Design { rounds: vec![5], ..Design::default() }).contains("rounds"));
    assert!(fault(Design { epochs: Some(0), ..Design::default() }).contains("epochs"));
}

/// A setting that is new, and is serialised even at its old value, would orphan every run on users' disks.
#[test]
fn stored_runs_of_the_first_release_keep_their_names() {
    let data = Data::synthetic(0);
    let experiment = Experiment::new(&data, Design::default(), "unused").unwrap();
    let rows = experiment.design.rows();
    let names = [0, 12, 13, 16, 21].map(|row| experiment.runs_of(&rows[row]).unwrap()[0].key.file_name());
    assert_eq!(
        Vec::from_iter(names),
        [
            "table1-round0-seed0-a082a349585e50cf.json",
            "nbsvm-round0-seed0-94c55a2505c99d50.json",
            "msrp-round0-seed0-3f1f39eb54f64c0b.json",
            "paper-run-round0-seed0-b4657c36c6851576.json",
            "bm25-round0-seed0-01b18ba4c6e887bc.json"
        ]
    );
}
