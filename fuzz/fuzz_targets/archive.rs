//! gzip, tar and zip, and the choice of a root and its includes among their members.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    paper_corpus_fuzz::read("paper.tar", bytes);
    if let Some(tar) = with_checksums(bytes) {
        paper_corpus_fuzz::read("paper.tar", &tar);
    }
});

/// Mends the checksums of tar headers, which a mutated name or size would otherwise never pass.
fn with_checksums(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut tar = bytes.to_vec();
    for header in tar.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    (tar != bytes).then_some(tar)
}
