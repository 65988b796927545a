use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tar::EntryType;
use zip::write::SimpleFileOptions;

use super::{Project, is_archive, resolve};
use crate::read::latex;
use crate::segment::outline::Block;
use crate::{Error, Limits, Result};

type Files<'a> = &'a [(&'a str, &'a str)];

const PAPER: Files =
    &[("./p/main.tex", r"\begin{document}\input{s/a}\end{document}"), ("p/s/a.tex", "Snails.")];

/// Writes names as they are, which the builder's own methods refuse to.
fn tar_of(files: Files, links: Files) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    let regular = files.iter().map(|&(name, content)| (name, content, None));
    for (name, content, target) in regular.chain(links.iter().map(|&(name, target)| (name, "", Some(target))))
    {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        if let Some(target) = target {
            header.set_entry_type(EntryType::Symlink);
            header.set_link_name(target).unwrap();
        }
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip_of(files: Files, links: Files) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    for (name, target) in links {
        writer.add_symlink(*name, *target, SimpleFileOptions::default()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn archives(files: Files, links: Files) -> [Vec<u8>; 4] {
    let tar = tar_of(files, links);
    [gzip(&gzip(&tar)), gzip(&tar), tar, zip_of(files, links)]
}

fn open(bytes: &[u8], limits: &Limits) -> Result<Project> {
    Project::from_bytes("download", bytes, limits)
}

#[test]
fn archives_are_told_by_content() {
    let (limits, folder) = (Limits::default(), tempfile::tempdir().unwrap());
    let path = folder.path().join("misnamed.tex");
    for bytes in archives(PAPER, &[]).into_iter().chain([gzip(br"\begin{document}Snails.\end{document}")]) {
        assert!(is_archive(&bytes));
        std::fs::write(&path, &bytes).unwrap();
        for project in [open(&bytes, &limits), Project::open(&path, &limits)] {
            let outline = latex::outline(&project.unwrap(), &limits).unwrap();
            assert_eq!(outline.body, [Block::Paragraph("Snails.".into())]);
        }
    }
    assert!(!is_archive("PK is a name. ".repeat(99).as_bytes()));
}

#[test]
fn members_that_point_outside_are_not_read() {
    let files = [("main.tex", "a"), ("../up.tex", "b"), ("/root.tex", "c"), ("d/../../e.tex", "d")];
    for bytes in archives(&files, &[("link.tex", "../elsewhere.tex")]) {
        let project = open(&bytes, &Limits::default()).unwrap();
        assert_eq!(project.sources(), ["main.tex"]);
        assert_eq!(project.warnings().len(), 4);
    }
}

#[test]
fn paths_resolve_only_inside_the_paper() {
    assert_eq!(resolve("a/b", r"./../c//d\e").as_deref(), Some("a/c/d/e"));
    for path in ["../../x", "/x", r"\\host\x", "C:/x", "~/x", "|command", r"..\..\x"] {
        assert_eq!(resolve("a", path), None, "{path}");
    }
}

#[test]
fn archives_are_limited() {
    let limit_of = |bytes: &[u8], limits| match open(bytes, &limits)
        .and_then(|project| latex::outline(&project, &limits))
    {
        Err(Error::Limit { name, .. }) => name,
        other => other.map(|_| "none").unwrap(),
    };
    let large = "a".repeat(50_000);
    for bytes in archives(&[PAPER, &[("figure.png", &large), ("data.dat", &large)]].concat(), &[]) {
        assert_eq!(
            limit_of(&bytes, Limits { archive_members: 4, text_bytes: 99, ..Limits::default() }),
            "none"
        );
        assert_eq!(limit_of(&bytes, Limits { archive_members: 3, ..Limits::default() }), "archive_members");
        assert_eq!(
            limit_of(&bytes, Limits { unpacked_bytes: 90_000, ..Limits::default() }),
            "unpacked_bytes"
        );
        assert_eq!(limit_of(&bytes, Limits { text_bytes: 20, ..Limits::default() }), "text_bytes");
    }
    assert_eq!(
        limit_of(&gzip(large.as_bytes()), Limits { unpacked_bytes: 999, ..Limits::default() }),
        "unpacked_bytes"
    );
}

#[test]
fn a_bad_archive_names_its_cause() {
    let message = |bytes: &[u8]| open(bytes, &Limits::default()).unwrap_err().to_string();
    let text: String = (0..2000).map(|number| format!("{number} ")).collect();
    for bytes in archives(&[("main.tex", &text)], &[]) {
        assert!(
            message(&bytes[..bytes.len() / 2]).starts_with("download: the archive is damaged or cut short")
        );
    }
    assert!(message(&gzip(b"%PDF-1.5")).contains("pass the PDF"));
}

#[test]
fn line_ends_and_control_characters_are_cleaned() {
    let limits = Limits::default();
    let file = open(b"one\r\ntwo\rthree\x01\x03\tfour", &limits).unwrap().read("download", &limits).unwrap();
    assert_eq!(file.text, "one\ntwo\nthree\tfour");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_archive_is_read_or_named(
        kind in 0..4_usize,
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
    ) {
        let mut bytes = archives(PAPER, &[])[kind].clone();
        edits.into_iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = byte);
        let limits = Limits::default();
        if let Err(error) = open(&bytes, &limits).and_then(|project| latex::outline(&project, &limits)) {
            prop_assert!(error.to_string().starts_with("download: "));
        }
    }
}
