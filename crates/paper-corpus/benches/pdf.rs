//! PDF through the public `Reader`, from bytes to sentences, on one thread. An element is a page.
//!
//! If `PAPERLENS_PDF` names a folder whose subfolders each hold a `paper.pdf`, those are timed too.

mod memory;
#[path = "../tests/reading/pdf/typesetter.rs"]
mod typesetter;
#[path = "../tests/reading/pdf/writer.rs"]
mod writer;

use std::hint::black_box;
use std::{env, fs};

use criterion::{BenchmarkId, Criterion, Throughput};
use paper_corpus::Reader;
use typesetter::{ABSTRACT, Style, typeset};

/// About 10, 100 and 1,000 pages.
const PARAGRAPHS: [usize; 3] = [60, 600, 6_000];

fn synthetic_paper(paragraphs: usize) -> Vec<u8> {
    let style = Style {
        columns: 2,
        size: 10.0,
        is_justified: true,
        numbers_headings: true,
        numbers_lines: true,
        has_clutter: true,
        is_drawn_backwards: false,
    };
    let paragraph = [ABSTRACT; 3].join(" ");
    typeset(
        &["Introduction", "Method", "Conclusion"].map(|name| (name, vec![paragraph.clone(); paragraphs / 3])),
        &style,
    )
}

fn pages(paper: &[u8]) -> u64 {
    pdfboss_core::Document::load(paper.to_vec()).expect("the paper is valid").flattened_page_count() as u64
}

fn read(paper: &[u8]) {
    black_box(Reader::default().read_bytes("paper.pdf", paper).expect("the paper is valid"));
}

fn main() {
    if memory::probe(|paragraphs| read(&synthetic_paper(paragraphs))) {
        return;
    }
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("pdf");
    group.sample_size(10);
    if let Some(folder) = env::var_os("PAPERLENS_PDF") {
        let folders = fs::read_dir(folder).expect("PAPERLENS_PDF is a folder").flatten();
        let papers: Vec<_> =
            folders.filter_map(|entry| fs::read(entry.path().join("paper.pdf")).ok()).collect();
        let pages = papers.iter().map(|paper| pages(paper)).sum();
        group.throughput(Throughput::Elements(pages));
        group.bench_function(BenchmarkId::new("real", format!("{pages} pages")), |bencher| {
            bencher.iter(|| papers.iter().for_each(|paper| read(paper)));
        });
    }
    for paper in PARAGRAPHS.map(synthetic_paper) {
        let pages = pages(&paper);
        group.throughput(Throughput::Elements(pages));
        group.bench_function(BenchmarkId::new("synthetic", format!("{pages} pages")), |bencher| {
            bencher.iter(|| read(&paper))
        });
    }
    group.finish();
    criterion.final_summary();
    memory::report("synthetic paragraphs", &PARAGRAPHS);
}
