#[cfg(feature = "fetch")]
mod over_http;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use paper_corpus::Corpus;
use paper_corpus::table::Table;

use super::catalogue::{DATA_SETS, DataSet};
use super::pin::parse_pins;
use super::*;

const PAPER: &str = "{\"id\":\"p\",\"title\":\"Snails\",\"accepted\":true}\n";
const PATH: &str = "owner/repo/commit/one paper.jsonl";

/// Fetches a data set of one file.
fn fetch(mirror: &str, out: &Path) -> Result<Fetched, FetchError> {
    let sha256 = crate::digest::sha256(PAPER.as_bytes());
    let pins = format!("owner/repo/commit/\n{sha256} {} one paper.jsonl\n", PAPER.len());
    let set = DataSet {
        name: "tiny",
        pins: &pins,
        build: |sources, stem| catalogue::write_corpus(&Corpus::read(sources.join(PATH))?, stem),
    };
    let fetcher = Fetcher {
        mirror: mirror.into(),
        attempts: 4,
        first_pause: Duration::from_millis(1),
        timeout: Duration::from_secs(2),
    };
    let mut reports = Vec::new();
    let fetched = fetcher.fetch_set(&set, out, |progress| reports.push(progress))?;
    assert_eq!(reports, [Progress { done: 1, total: 1 }]);
    Ok(fetched)
}

fn failure(mirror: &str) -> String {
    let out = tempfile::tempdir().unwrap();
    let message = fetch(mirror, out.path()).unwrap_err().to_string();
    assert_eq!(fs::read_dir(&out).unwrap().count(), 0, "a failed fetch left files");
    message
}

fn folder_with(content: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    paper_corpus::write_atomically(folder.path().join(PATH), |file| file.write_all(content.as_bytes()))
        .unwrap();
    folder
}

#[test]
fn every_pin_is_read() {
    let sizes = DATA_SETS.map(|set| (set.name, parse_pins(set.pins).len()));
    assert_eq!(
        sizes,
        [
            ("iclr-abstracts", 8),
            ("iclr-fulltext", 1997),
            ("iclr-large", 13460),
            ("scisumm", 392),
            ("msrp", 3),
            ("citation-integrity", 22),
            ("trec", 2),
            ("wikiqa", 3),
            ("iclr-areas", 21)
        ]
    );
    assert_eq!(
        crate::digest::sha256(b"abc"),
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
}

#[test]
fn a_folder_is_laid_out_as_its_repository() {
    let (sources, out) = (folder_with(PAPER), tempfile::tempdir().unwrap());
    let pins = format!(
        "owner/repo/commit/\n{} {} one paper.jsonl",
        crate::digest::sha256(PAPER.as_bytes()),
        PAPER.len()
    );
    let folder = catalogue::copy_files(&pins, sources.path(), &out.path().join("tiny")).unwrap().path;
    assert_eq!(fs::read_to_string(folder.join("one paper.jsonl")).unwrap(), PAPER);
}

#[test]
fn an_unknown_name_lists_the_known_ones() {
    let fetcher = Fetcher { mirror: "no-such-folder".into(), ..Fetcher::default() };
    let message = fetcher.fetch("iclr", "unused", |_| {}).unwrap_err().to_string();
    assert_eq!(
        message,
        "unknown data set `iclr`; expected one of iclr-abstracts, iclr-fulltext, iclr-large, scisumm, msrp, citation-integrity, trec, wikiqa, iclr-areas"
    );
}

#[test]
fn only_missing_or_damaged_files_are_fetched() {
    let (mirror, out) = (folder_with(PAPER), tempfile::tempdir().unwrap());
    let (mirror, out) = (mirror.path().to_str().unwrap(), out.path());
    let first = Fetched {
        path: out.join("tiny.jsonl"),
        papers: 1,
        accepted: 1,
        rows: None,
        new_files: 1,
        kept_files: 0,
    };
    assert_eq!(fetch(mirror, out).unwrap(), first);
    assert_eq!(Corpus::read(&first.path).unwrap().papers()[0].title, "Snails");
    assert_eq!(fetch("no-such-folder", out).unwrap().kept_files, 1);
    fs::write(out.join("sources").join(PATH), "damaged").unwrap();
    assert_eq!(fetch(mirror, out).unwrap(), first);
}

#[test]
fn a_file_of_the_users_is_not_replaced() {
    let mirror = folder_with(PAPER);
    let out = tempfile::tempdir().unwrap();
    let mine = PAPER.replace("\"p\"", "\"mine\"");
    fs::write(out.path().join("tiny.jsonl"), &mine).unwrap();
    let message = fetch(mirror.path().to_str().unwrap(), out.path()).unwrap_err().to_string();
    assert!(message.contains("tiny.jsonl: this file is not the data set's"), "{message}");
    assert_eq!(fs::read_to_string(out.path().join("tiny.jsonl")).unwrap(), mine);
}

#[test]
fn a_wrong_folder_is_refused() {
    assert!(failure("no-such-folder").starts_with("no-such-folder: the mirror is neither a folder"));
    let changed = folder_with(&PAPER.replace("Snails", "Slugs!"));
    assert!(failure(changed.path().to_str().unwrap()).contains("one paper.jsonl: its SHA-256 is "));
}

/// A data set in the folder that `paperlens data fetch NAME --out FOLDER` filled.
fn fetched(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PAPERLENS_DATA").expect("PAPERLENS_DATA is not set")).join(name)
}

/// The sizes are those that TREC and WikiQA are published with, and the counts at the head of the areas' files
/// less 11 short abstracts.
#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_real_tables_are_whole() {
    let read = |name: &str| {
        ["train", "validation", "test"]
            .map(|part| Table::read(fetched(&format!("{name}/{part}.csv"))).unwrap())
    };
    let labels = |tables: &[Table]| {
        let rows = tables.iter().flat_map(Table::rows);
        rows.map(|row| row.cells().last().unwrap().clone()).collect::<Vec<_>>()
    };
    let classes = |tables: &[Table]| std::collections::BTreeSet::from_iter(labels(tables)).len();
    let trec = read("trec");
    assert_eq!([labels(&trec[..2]).len(), labels(&trec[2..]).len(), classes(&trec)], [5452, 500, 6]);
    let areas = read("iclr-areas");
    assert_eq!([labels(&areas).len(), classes(&areas)], [11_672 - 11, 21]);
    let answers = read("wikiqa").map(|table| labels(&[table]).iter().filter(|label| *label == "1").count());
    assert_eq!(answers, [1040, 140, 293]);
}

#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_large_corpus_has_its_sources_papers() {
    let corpus = Corpus::read(fetched("iclr-large.jsonl")).unwrap();
    // Counted in the sources. A few abstracts are too short once their links are gone.
    let years = [
        (2017..=2021, 7527, 2584),
        (2022..=2022, 2619, 1094),
        (2024..=2024, 7401, 2260),
        (2025..=2025, 11_661, 3703),
        (2026..=2026, 13_425, 4110),
    ];
    for (years, all, accepted) in years {
        let papers = corpus.papers().iter().filter(|paper| years.contains(&paper.year.unwrap()));
        assert!((all - 3..=all).contains(&papers.clone().count()), "{years:?}");
        assert_eq!(papers.filter(|paper| paper.accepted == Some(true)).count(), accepted, "{years:?}");
    }
}

#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_real_corpora_are_whole_and_clean() {
    let [abstracts, corpus] =
        ["iclr-abstracts.jsonl", "iclr-fulltext.jsonl"].map(|name| Corpus::read(fetched(name)).unwrap());
    let sizes = [&abstracts, &corpus].map(|corpus| {
        (corpus.papers().len(), corpus.papers().iter().filter(|paper| paper.accepted == Some(true)).count())
    });
    assert_eq!(sizes, [(7528, 2584), (1460, 611)]);
    assert!(corpus.papers().iter().all(|paper| paper.score.is_some()));
    let introduced = corpus.papers().iter().filter(|paper| !paper.introduction.is_empty()).count();
    assert!(introduced * 100 >= 1460 * 97, "{introduced} have an introduction");
    let giveaways = [
        "anonymous authors",
        "double-blind review",
        "as a conference paper",
        "acknowledgments",
        "acknowledgements",
        "we thank",
        "would like to thank",
        "work was supported",
        "arxiv preprint",
        "<url>",
    ];
    for paper in corpus.papers() {
        let text = paper_corpus::Section::ALL
            .map(|section| paper.section(section).join(" "))
            .join(" ")
            .to_lowercase();
        assert_eq!(giveaways.iter().find(|phrase| text.contains(*phrase)), None, "{}", paper.id);
        assert!(paper.year == Some(2017) || paper.authors.is_empty(), "{}", paper.id);
    }
}
