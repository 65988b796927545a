use super::{document, flat, read_folder, write_files};
use crate::Limits;
use crate::read::latex;
use crate::read::project::Project;

fn body_of(main: &str, others: &[(&str, &str)]) -> String {
    let main = document(main);
    let outline =
        read_folder(&[&[("main.tex", main.as_str())], others].concat(), &Limits::default()).unwrap();
    assert_eq!(outline.warnings, [""; 0]);
    flat(&outline)
}

#[test]
fn every_way_to_include_is_followed() {
    let files = [("a.tex", "A"), ("d/b.tex", "B"), ("d/c d.txt", "C")];
    for (main, body) in [
        (r"\input a \input{d/b.tex}", "A B"),
        (r#"\def\dir{d}\input{\dir/b}\input\dir/b \input{"d/c d.txt"}"#, "B B C"),
        (r"\input{D/B}\input{d/../a}", "B A"),
        (r"\def\input@path{{e/}{d/}}\input{b}", "B"),
        (r"\includeonly{d/b}\include{a}\include{d/b}", "B"),
        (r"\InputIfFileExists{a}{x}{y}\InputIfFileExists{z}{x}{y}", "xA y"),
        (r"\newcommand{\part@}[1]{\input{d/#1}}\part@{b}", "B"),
    ] {
        assert_eq!(body_of(main, &files), body, "{main}");
    }
}

#[test]
fn imports_and_subfiles_have_their_own_folder() {
    let part = "\\documentclass[../main]{subfiles}\\title{No}\\begin{document}P\\input{x}\\end{document}junk";
    let files = [
        ("x.tex", "top"),
        ("d/x.tex", "X"),
        ("d/a.tex", r"\input{x}\subimport{e/}{y}"),
        ("d/e/y.tex", "Y"),
        ("d/p.tex", part),
    ];
    assert_eq!(body_of(r"\import{d/}{a} \subfile{d/p} \input{x}", &files), "X Y PX top");
}

#[test]
fn endinput_ends_the_file_after_its_line() {
    assert_eq!(
        body_of(r"\input{a}\input{b}", &[("a.tex", "a\\endinput b\nc"), ("b.tex", "d\\endinput\ne")]),
        "ab d"
    );
}

#[test]
fn a_local_package_gives_its_macros_and_nothing_else() {
    let package =
        r"junk \newcommand{\net}{Net}\def\And{and}\def\small{\@setsize 9pt}\def\inner{\@foo 3pt}\title{No}{";
    assert_eq!(body_of(r"\usepackage[x]{url,mine}\net\small\inner", &[("mine.sty", package)]), "Net");
}

#[test]
fn cycles_and_missing_files_cost_a_warning() {
    let files = [("main.tex", &*document(r"\input{a}\input{gone}z")), ("a.tex", r"a\input{./a.tex}")];
    let outline = read_folder(&files, &Limits::default()).unwrap();
    assert_eq!(flat(&outline), "a z");
    let expected = [
        "a.tex:1: `a.tex` includes itself; the cycle is cut here",
        "main.tex:3: the included file `gone` is missing",
    ];
    assert_eq!(outline.warnings, expected);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_paper_is_read() {
    let outer = tempfile::tempdir().unwrap();
    let (paper, outside) = (outer.path().join("paper"), outer.path().join("outside.tex"));
    let includes = format!(
        r"a\input{{../outside}}\input{{{}}}\input{{link}}\import{{up/}}{{outside}}",
        outside.display()
    );
    write_files(outer.path(), &[("outside.tex", "private"), ("paper/main.tex", &document(&includes))]);
    std::os::unix::fs::symlink(&outside, paper.join("link.tex")).unwrap();
    std::os::unix::fs::symlink(outer.path(), paper.join("up")).unwrap();
    let limits = Limits::default();
    for path in [paper.join("main.tex"), paper] {
        let outline = latex::outline(&Project::open(path, &limits).unwrap(), &limits).unwrap();
        assert_eq!(flat(&outline), "a");
        assert_eq!(
            outline.warnings.iter().filter(|warning| warning.contains("is outside the paper")).count(),
            4
        );
    }
}

fn paper(title: &str, paragraphs: usize) -> String {
    let text = "Some words of prose.\n\n".repeat(paragraphs);
    document(&format!(r"\title{{{title}}}\begin{{abstract}}x\end{{abstract}}\section{{A}}{text}"))
}

#[test]
fn the_root_is_the_file_that_reads_most_like_the_paper() {
    let real = paper("Snails", 20);
    let slides = paper("Talk", 99).replace("article", "beamer");
    for others in [
        &[("main.tex", &*paper("Formatting Instructions for Authors", 99))][..],
        &[("supp.tex", &paper("More Snails", 99))],
        &[("main.tex", &slides)],
        &[("main.tex", &paper("A Kit", 99).replace("prose", r"\LaTeX"))],
        &[("main.tex", &paper("Stub", 1))],
        &[("._z.tex", &paper("Clutter", 99))],
        &[("b.tex", &paper("Draft", 25)), ("z.bbl", "")],
        &[("b.tex", &paper("Other", 99)), ("00README.XXX", "z.tex toplevelfile\n")],
        &[
            ("b.tex", &paper("Other", 99)),
            ("00README.json", r#"{"sources":[{"usage":"toplevel","filename":"z.tex"}]}"#),
        ],
    ] {
        let outline =
            read_folder(&[&[("z.tex", real.as_str())], others].concat(), &Limits::default()).unwrap();
        assert_eq!(outline.title, "Snails", "{}", others[0].0);
    }
}

#[test]
fn a_root_may_get_its_class_from_an_included_file() {
    let files = [
        ("head.tex", r"\documentclass{article}\title{T}"),
        ("z.tex", r"\input{head}\begin{document}a\end{document}"),
    ];
    let outline = read_folder(&files, &Limits::default()).unwrap();
    assert_eq!((outline.title.as_str(), flat(&outline).as_str()), ("T", "a"));
}

#[test]
fn a_close_rival_is_named_and_no_root_is_an_error() {
    let outline =
        read_folder(&[("a.tex", &paper("A", 20)), ("b.tex", &paper("B", 21))], &Limits::default()).unwrap();
    assert_eq!(outline.warnings, ["`b.tex` is read as the paper, though `a.tex` could be it too"]);
    let error = read_folder(&[("notes.tex", "words")], &Limits::default()).unwrap_err();
    assert!(error.to_string().contains("holds no LaTeX paper"), "{error}");
}
