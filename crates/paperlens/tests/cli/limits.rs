//! Work that memory cannot hold is refused before it is begun.

use crate::planted::Desk;

#[test]
fn a_network_too_large_is_refused() {
    let desk = Desk::new();
    let widths = Vec::from_iter(1..=16);
    desk.write("big.toml", format!("[mhcnn]\nembedding = 2048\nfilters = 2048\nwidths = {widths:?}\n"));
    for kind in ["mhcnn", "stacked"] {
        let call = format!("train --data corpus.jsonl --kind {kind} --config big.toml --out model");
        desk.refuses(&call, 1, &["parameters, over the limit of 1073741824", "`filters`"]);
    }
    assert_eq!(desk.files(), ["big.toml", "corpus.jsonl"]);
}

#[cfg(all(target_os = "linux", not(feature = "wgpu")))]
#[test]
fn a_network_too_large_for_this_process_is_refused() {
    let desk = Desk::new();
    desk.write(
        "big.toml",
        format!("[flat]\nembedding = 2048\nfilters = 2048\nwidths = {:?}\n", Vec::from_iter(1..=16)),
    );
    let call = "train --data corpus.jsonl --kind cnn --config big.toml --out model";
    let run = desk.run_after("export RAYON_NUM_THREADS=2; ulimit -v 4000000", call).code(1);
    assert!(crate::planted::stderr(&run).contains("GB of memory"));
}

#[test]
fn vectors_with_no_line_end_are_refused() {
    let desk = Desk::new();
    desk.write("vectors.txt", "snail 1 ".repeat(200_000));
    desk.write("mine.toml", "vectors = \"vectors.txt\"\n");
    desk.refuses(
        "train --data corpus.jsonl --config mine.toml --out model",
        1,
        &["vectors.txt:1: a line may have"],
    );
}

#[test]
fn too_many_citances_of_a_long_paper_are_refused() {
    let desk = Desk::new();
    desk.write("long.md", format!("# Snails\n\n## Introduction\n\n{}", "We go. ".repeat(10_000)));
    desk.write("many.txt", "Snails go.\n".repeat(10_000));
    for command in ["link", "summarize"] {
        desk.refuses(
            &format!("cite {command} long.md --citances many.txt"),
            1,
            &["over the limit of 100000000 pairs"],
        );
    }
}
