//! LaTeX through the public `Reader`, from bytes to sentences, on one thread.
//!
//! If `PAPERLENS_LATEX` names a folder of projects, the papers are those of them that are whole in one
//! file, so that every byte counted is read. Otherwise the paper is synthetic.

mod memory;

use std::hint::black_box;
use std::path::Path;
use std::{env, fs};

use criterion::{BenchmarkId, Criterion, Throughput};
use paper_corpus::Reader;

const SECTIONS: [usize; 3] = [100, 1_000, 10_000];

const PREAMBLE: &str = r"\documentclass{article}
\newcommand{\tool}{\textsc{SlowCount}\xspace}
\newcommand{\norm}[1]{\left\lVert#1\right\rVert}
\title{Counting Garden Snails with \tool}
\author{Ada Example\thanks{Corresponding author.} \and Bo Sample\\ Example University}
\begin{document}
\maketitle
\begin{abstract}We count garden snails after light rain.\end{abstract}
";
const SECTION: &str = r"\section{Counting by Plot}\label{sec:plots}
Earlier surveys looked only at stone walls~\citep{first,second}, where \emph{most} shells are empty.
% A comment that is left out.
\tool searches each of the $n$ plots twice before dawn, as Figure~\ref{fig:plots} shows. The caf\'e
count $c_i$ misses about 40\% of the animals, and so we minimise
\begin{equation} L(\theta) = \sum_{i=1}^{n} \norm{c_i - f_\theta(x_i)}^2 \end{equation}
over all plots. Damp corners hold most of the snails, while the lawn holds nearly none of them.

\begin{figure}[t]\centering\includegraphics[width=\linewidth]{plots}\caption{The plots.}\end{figure}
\iffalse An older paragraph that is switched off. \fi
";

fn synthetic_paper(sections: usize) -> Vec<u8> {
    [PREAMBLE, &SECTION.repeat(sections), r"\end{document}"].concat().into_bytes()
}

fn real_papers(projects: &Path) -> Vec<Vec<u8>> {
    let entries =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = entries(projects).flat_map(|paper| entries(&paper));
    let texts = files.filter_map(|file| fs::read_to_string(file).ok());
    let is_whole = |text: &String| {
        let has = |command| text.lines().any(|line| line.trim_start().starts_with(command));
        has(r"\begin{abstract}") && has(r"\end{document}") && !has(r"\input")
    };
    let papers: Vec<_> = texts.filter(is_whole).map(String::into_bytes).collect();
    assert!(!papers.is_empty(), "{} holds no paper that is whole in one file", projects.display());
    papers
}

fn read(paper: &[u8]) {
    black_box(Reader::default().read_bytes("paper.tex", paper).expect("the paper is valid"));
}

fn throughput(criterion: &mut Criterion) {
    let (name, papers) = match env::var_os("PAPERLENS_LATEX") {
        Some(projects) => ("real", real_papers(Path::new(&projects))),
        None => ("synthetic", vec![synthetic_paper(SECTIONS[0])]),
    };
    let mut group = criterion.benchmark_group("latex");
    group.throughput(Throughput::BytesDecimal(papers.iter().map(|paper| paper.len() as u64).sum()));
    group.bench_function(BenchmarkId::new(name, format!("{} papers", papers.len())), |bencher| {
        bencher.iter(|| papers.iter().for_each(|paper| read(paper)));
    });
}

fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("synthetic sections");
    group.sample_size(10);
    for sections in SECTIONS {
        let paper = synthetic_paper(sections);
        group.throughput(Throughput::BytesDecimal(paper.len() as u64));
        group.bench_function(BenchmarkId::from_parameter(sections), |bencher| bencher.iter(|| read(&paper)));
    }
}

fn main() {
    if memory::probe(|sections| read(&synthetic_paper(sections))) {
        return;
    }
    let mut criterion = Criterion::default().configure_from_args();
    throughput(&mut criterion);
    scaling(&mut criterion);
    criterion.final_summary();
    memory::report("synthetic sections", &SECTIONS);
}
