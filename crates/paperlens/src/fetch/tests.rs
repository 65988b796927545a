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
            ("iclr-fulltext", 1996),
            ("scisumm", 392),
            ("msrp", 3),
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
        "unknown data set `iclr`; expected one of iclr-abstracts, iclr-fulltext, scisumm, msrp, trec, wikiqa, iclr-areas"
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
fn a_wrong_folder_is_refused() {
    assert!(failure("no-such-folder").starts_with("no-such-folder: the mirror is neither a folder"));
    let changed = folder_with(&PAPER.replace("Snails", "Slugs!"));
    assert!(failure(changed.path().to_str().unwrap()).contains("one paper.jsonl: its SHA-256 is "));
}

#[cfg(feature = "fetch")]
mod over_http {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpListener;
    use std::sync::mpsc::{self, Receiver};

    use super::*;

    /// An answer that never comes.
    const SILENCE: &str = "silence";

    fn answer(status: u16, length: usize, body: &str) -> String {
        format!("HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")
    }

    /// A loopback server that gives these answers in turn: its address, and the requests' first lines.
    fn serve(answers: Vec<String>) -> (String, Receiver<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/base/", listener.local_addr().unwrap());
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            for (answer, stream) in answers.into_iter().zip(listener.incoming()) {
                let mut stream = stream.unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                sender.send(head[0].clone()).ok();
                // The client may hang up first.
                match &*answer {
                    SILENCE => stream.read_to_end(&mut Vec::new()).map(drop).ok(),
                    _ => stream.write_all(answer.as_bytes()).ok(),
                };
            }
        });
        (address, requests)
    }

    #[test]
    fn passing_faults_are_retried() {
        let (good, truncated) = (answer(200, PAPER.len(), PAPER), answer(200, PAPER.len(), &PAPER[..9]));
        let faults = [
            [String::new(), answer(503, 0, ""), truncated],
            [answer(429, 0, ""), SILENCE.into(), answer(200, 2, "no")],
        ];
        for faults in faults {
            let (address, requests) = serve([&faults[..], std::slice::from_ref(&good)].concat());
            assert_eq!(fetch(&address, tempfile::tempdir().unwrap().path()).unwrap().new_files, 1);
            let expected = "GET /base/owner/repo/commit/one%20paper.jsonl HTTP/1.1";
            assert_eq!(requests.try_iter().collect::<Vec<_>>(), [expected; 4]);
        }
    }

    #[test]
    fn lasting_faults_name_the_file_and_the_cause() {
        for (answer, cause, attempts) in [
            (answer(404, 0, ""), "the server answered 404", 1),
            (answer(500, 0, ""), "the server answered 500 (attempts: 4)", 4),
            (answer(200, PAPER.len(), &PAPER.to_uppercase()), "its SHA-256 is ", 4),
            (answer(200, PAPER.len(), &PAPER[..9]), "the download broke off", 4),
            (answer(200, 1 << 40, &PAPER.repeat(9)), "it is larger than the pinned 44 bytes", 4),
        ] {
            let (address, requests) = serve(vec![answer; attempts]);
            let message = failure(&address);
            assert!(
                message.starts_with(&format!("{address}owner/repo/commit/one%20paper.jsonl: {cause}")),
                "{message}"
            );
            assert_eq!(requests.try_iter().count(), attempts);
        }
    }

    /// Without a provider of cryptography the client would panic before it sent a byte.
    #[test]
    fn https_opens_with_a_tls_handshake() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("https://{}", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let mut start = [0; 6];
            listener.accept().unwrap().0.read_exact(&mut start).ok().map(|()| start)
        });
        let message = failure(&address);
        match server.join().unwrap() {
            // RFC 8446: a record of type 22 and version 3.x, whose message is of type 1, ClientHello.
            Some(start) => assert_eq!([start[0], start[1], start[5]], [22, 3, 1]),
            None => assert!(!tls::is_supported(), "{message}"),
        }
    }

    #[test]
    fn a_processor_that_cannot_do_tls_still_does_http() {
        let pins = format!("o/\n{} {} p", crate::digest::sha256(PAPER.as_bytes()), PAPER.len());
        let get =
            |address: &str| http::Server::new(address, &Fetcher::default(), false).get(&parse_pins(&pins)[0]);
        assert_eq!(get(&serve(vec![answer(200, PAPER.len(), PAPER)]).0).unwrap(), PAPER.as_bytes());

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let secure = format!("https://{}", listener.local_addr().unwrap());
        let redirect = format!("HTTP/1.1 302 X\r\nLocation: {secure}\r\nContent-Length: 0\r\n\r\n");
        for address in [serve(vec![redirect]).0, secure] {
            let message = get(&address).unwrap_err().to_string();
            assert!(message.contains("this processor lacks") && message.contains("--mirror"), "{message}");
        }
    }

    #[test]
    fn offline_names_the_mirror_option() {
        let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let message = failure(&format!("http://{closed}"));
        assert!(
            message.starts_with(&format!("cannot reach http://{closed}: ")) && message.contains("--mirror"),
            "{message}"
        );
    }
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
fn the_real_corpora_are_whole_and_clean() {
    let [abstracts, corpus] =
        ["iclr-abstracts.jsonl", "iclr-fulltext.jsonl"].map(|name| Corpus::read(fetched(name)).unwrap());
    let sizes = [&abstracts, &corpus].map(|corpus| {
        (corpus.papers().len(), corpus.papers().iter().filter(|paper| paper.accepted == Some(true)).count())
    });
    assert_eq!(sizes, [(7528, 2584), (1460, 611)]);
    // As version 0.1.0 built them. Stored runs and models name their corpus by this hash.
    assert_eq!(abstracts.hash(), "af7d1d99357876351db9df3ddb3b30383120f672c5b622588671bfa5f71477aa");
    assert_eq!(corpus.hash(), "c0baf02af6460c89e1362127ab7cc1ae2d03baa7b4849d46949d8184abc82f34");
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
