//! Fetching from servers on the loopback address.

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
fn serve(answers: Vec<impl AsRef<[u8]> + Send + 'static>) -> (String, Receiver<String>) {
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
            match answer.as_ref() {
                bytes if bytes == SILENCE.as_bytes() => stream.read_to_end(&mut Vec::new()).map(drop).ok(),
                bytes => stream.write_all(bytes).ok(),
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

fn asking_to_wait(status: u16, seconds: u32) -> String {
    answer(status, 0, "").replace("Connection", &format!("Retry-After: {seconds}\r\nConnection"))
}

#[test]
fn a_wait_that_is_asked_for_is_made_unless_it_is_long() {
    let (address, _) = serve(vec![asking_to_wait(403, 1), answer(200, PAPER.len(), PAPER)]);
    let started = std::time::Instant::now();
    fetch(&address, tempfile::tempdir().unwrap().path()).unwrap();
    assert!(started.elapsed() >= Duration::from_secs(1));

    let (address, requests) = serve(vec![asking_to_wait(429, 3600); 2]);
    assert!(failure(&address).contains("asks for a wait of 3600 seconds"));
    assert_eq!(requests.try_iter().count(), 1);
}

#[test]
fn many_files_come_as_one_archive_and_each_is_checked() {
    let mut pins = "owner/repo/commit/data/\n".to_owned();
    let mut archive =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    let mut add = |name: String, content: &str| {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, format!("repo-commit/{name}"), content.as_bytes()).unwrap();
    };
    add("unpinned.txt".into(), "Not wanted.");
    for number in 100..160 {
        let content = number.to_string();
        pins += &format!("{} 3 {number}.txt\n", crate::digest::sha256(content.as_bytes()));
        add(format!("data/{number}.txt"), if number == 107 { "bad" } else { &content });
    }
    let packed = archive.into_inner().unwrap().finish().unwrap();
    let whole = [answer(200, packed.len(), "").as_bytes(), &packed].concat();
    let cut = whole[..whole.len() - packed.len() / 2].to_vec();
    let (address, requests) = serve(vec![cut, whole, answer(200, 3, "107").into()]);

    let out = tempfile::tempdir().unwrap();
    let set = DataSet { name: "many", pins: &pins, build: |_, _| Ok(Fetched::default()) };
    let fetcher =
        Fetcher { mirror: address.as_str().into(), first_pause: Duration::ZERO, ..Fetcher::default() };
    let mut done = Vec::new();
    assert_eq!(fetcher.fetch_set(&set, out.path(), |at| done.push(at.done)).unwrap().new_files, 60);
    assert!(done.into_iter().eq(1..=60));
    let paths = ["archive/commit.tar.gz", "archive/commit.tar.gz", "commit/data/107.txt"];
    assert!(requests.try_iter().eq(paths.map(|path| format!("GET /base/owner/repo/{path} HTTP/1.1"))));
    let kept = out.path().join("sources/owner/repo/commit");
    assert_eq!(fs::read_to_string(kept.join("data/107.txt")).unwrap(), "107");
    assert_eq!([&kept, &kept.join("data")].map(|folder| fs::read_dir(folder).unwrap().count()), [1, 60]);
}

#[test]
fn the_full_texts_take_four_requests() {
    let pins = parse_pins(DATA_SETS[1].pins);
    let archives = archive::Wanted::among(&Vec::from_iter(&pins));
    let urls =
        Vec::from_iter(archives.iter().map(|wanted| http::archive_url(settings::ORIGIN, &wanted.path)));
    assert_eq!(
        urls[0],
        "https://github.com/HuieL/AutoReview/archive/a52d54489fd981f1d448f85518c51018716d547e.tar.gz"
    );
    let alone =
        pins.iter().filter(|pin| !pin.path.starts_with("HuieL/") && !pin.path.starts_with("SakanaAI/"));
    assert_eq!([urls.len(), alone.count()], [2, 2]);
}
