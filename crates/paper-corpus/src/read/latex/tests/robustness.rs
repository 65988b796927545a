use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{document, flat, read, read_folder, read_with};
use crate::read::latex::tables::Tables;
use crate::segment::outline::Outline;
use crate::{Error, Limits, Result};

fn limit_of(result: Result<Outline>) -> Option<&'static str> {
    match result {
        Ok(_) => None,
        Err(Error::Limit { name, .. }) => Some(name),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn text_is_limited_with_each_include_counted() {
    let limits = Limits { text_bytes: 1000, ..Limits::default() };
    assert_eq!(limit_of(read_with(&"a".repeat(1000), &limits)), None);
    assert_eq!(limit_of(read_with(&"a".repeat(1001), &limits)), Some("text_bytes"));
    let part = "a".repeat(400);
    let including = |times| {
        read_folder(&[("main.tex", &document(&r"\input{a}".repeat(times))), ("a.tex", &part)], &limits)
    };
    assert_eq!([2, 3].map(|times| limit_of(including(times))), [None, Some("text_bytes")]);
    assert_eq!(
        limit_of(read_folder(&[("main.tex", &document(&part.repeat(3)))], &limits)),
        Some("text_bytes")
    );
}

#[test]
fn includes_nest_32_deep() {
    let chain = |depth: usize| {
        let mut files: Vec<_> =
            (1..depth).map(|n| (format!("{n}.tex"), format!(r"\input{{{}}}", n + 1))).collect();
        files.extend([("main.tex".into(), document(r"\input{1}")), (format!("{depth}.tex"), "end".into())]);
        read_folder(
            &files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(),
            &Limits::default(),
        )
    };
    assert_eq!(flat(&chain(32).unwrap()), "end");
    assert_eq!(limit_of(chain(33)), Some("include_depth"));
}

#[test]
fn groups_nest_256_deep() {
    for (open, close) in [("{", "}"), (r"\begin{quote}", r"\end{quote}"), (r"\label{", "}")] {
        let nested =
            |depth| read_with(&format!("{}a{}", open.repeat(depth), close.repeat(depth)), &Limits::default());
        assert_eq!([256, 257].map(|depth| limit_of(nested(depth))), [None, Some("group_depth")], "{open}");
    }
}

#[test]
fn expansion_has_a_budget() {
    let doubling: String = ('a'..='y')
        .zip('b'..)
        .map(|(inner, outer)| format!(r"\def\x{outer}{{\x{inner}\x{inner}}}"))
        .collect();
    let limits = Limits { expansion_bytes: 100_000, ..Limits::default() };
    let using = |name| read_with(&format!(r"\def\xa{{ha}}{doubling}{name}"), &limits);
    assert_eq!(flat(&using(r"\xc").unwrap()), "hahahaha");
    assert_eq!(limit_of(using(r"\xz")), Some("expansion_bytes"));
}

#[test]
fn a_runaway_macro_costs_only_a_warning() {
    for definition in [
        r"\def\x{\x}",
        r"\def\x{ha \x}",
        r"\def\x{\x\x ha}",
        r"\def\x{\y}\def\y{\x}",
        r"\def\x{{{{\x}}}}",
        r"\def\x{\y{ha}}\def\y#1{\y{#1#1}}",
        r"\def\x{\'{\x}}",
        r"\def\x{\edef\y{\x}}",
        r"\def\x{\csname x\endcsname}",
        r"\def\x{\ifthenelse{1=1}{\x}{}}",
        r"\def\x{\def\y{\x}\y}",
        r"\def\x{\begin{e}}\newenvironment{e}{\begin{e}}{}",
    ] {
        let outline = read(&document(&format!(r"{definition}\def\keep#1{{#1}}\keep{{a \x b}} \x c")));
        assert_eq!(flat(&outline), "a b c", "{definition}");
        assert!(outline.warnings[0].contains("expands without end"), "{definition}: {:?}", outline.warnings);
    }
}

/// Searching ahead counts against the expansion budget, so rereading the input for each opener would spend it.
#[test]
fn unbalanced_input_is_read_in_linear_time() {
    let limits = Limits { expansion_bytes: 1 << 20, ..Limits::default() };
    for piece in [
        "}",
        "$ ",
        "$$ ",
        "[",
        r"\item[",
        r"\cite[a ",
        r"\x[{}",
        r"\fi",
        r"\ifforeign ",
        r"\end{a}",
        r"\verb|a",
    ] {
        assert_eq!(limit_of(read_with(&piece.repeat(20_000), &limits)), None, "{piece}");
    }
    for piece in ["{", r"\label{", r"\section{", r"\begin{a}"] {
        assert_eq!(limit_of(read_with(&piece.repeat(20_000), &limits)), Some("group_depth"), "{piece}");
    }
    assert_eq!(limit_of(read_with(&r"\csname a".repeat(20_000), &limits)), Some("expansion_bytes"));
}

#[test]
fn chains_of_commands_do_not_overflow_the_stack() {
    for piece in [
        r"\expandafter",
        r"\expandafter\if",
        r"\if",
        r"\ifnum",
        r"\'",
        r"\unless",
        r"\ifnum\csname",
        r"\author",
    ] {
        let limit = limit_of(read_with(
            &piece.repeat(20_000),
            &Limits { expansion_bytes: 1 << 20, ..Limits::default() },
        ));
        assert!(matches!(limit, None | Some("expansion_bytes")), "{piece}");
    }
}

/// Every command and environment of the tables, and the syntax between them.
fn soup() -> impl Strategy<Value = String> {
    let tables = Tables::shared();
    let commands = tables.meanings.keys().map(|name| format!("\\{name}"));
    let environments = tables
        .environments
        .keys()
        .flat_map(|name| [format!("\\begin{{{name}}}"), format!("\\end{{{name}}}")]);
    let mut known: Vec<_> = commands.chain(environments).collect();
    known.sort();
    let syntax = [
        "{",
        "}",
        "{",
        "}",
        "[",
        "]",
        "$",
        "#1",
        "#",
        "%",
        "\n",
        "\n\n",
        " ",
        "\\",
        "é",
        "a",
        "1",
        "=",
        "*",
        "|",
        r"\x",
        r"\def\x",
        r"\def\x#1",
        r"\fi",
        r"\else",
        r"\author{",
        r"\title{",
        r"\section{",
        r"\maketitle",
    ];
    let piece =
        prop_oneof![prop::sample::select(known), prop::sample::select(syntax.map(String::from).to_vec())];
    prop::collection::vec(piece, 0..80).prop_map(|pieces| pieces.concat())
}

/// Any input gives an outline free of the scanner's own marks, or an error that names a limit.
fn assert_clean(source: &str) {
    let limits = Limits { expansion_bytes: 1 << 18, ..Limits::default() };
    match read_with(source, &limits) {
        Ok(outline) => {
            let all = [
                flat(&outline),
                outline.title,
                outline.authors.concat(),
                outline.abstract_paragraphs.concat(),
            ];
            assert!(!all.concat().contains(|c| c < '\t'), "{all:?}");
        }
        Err(Error::Invalid { cause, .. }) => assert!(cause.contains("a binary file"), "{cause}"),
        Err(error) => assert!(matches!(error, Error::Limit { .. }), "{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_text_is_read(characters in prop::collection::vec(any::<char>(), 0..200)) {
        assert_clean(&document(&String::from_iter(characters)));
    }

    #[test]
    fn arbitrary_commands_are_read(preamble in soup(), body in soup()) {
        assert_clean(&format!("{preamble}{}", document(&body)));
    }

    #[test]
    fn a_mutated_paper_is_read(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..30_usize, soup()), 1..4)) {
        let mut paper = include_str!("../../../../tests/data/latex/thanks-and-affiliations/main.tex").to_owned();
        for (index, removed, inserted) in edits {
            let start = paper.floor_char_boundary(index.index(paper.len() + 1));
            paper.replace_range(start..paper.floor_char_boundary(start + removed), &inserted[..inserted.floor_char_boundary(40)]);
        }
        assert_clean(&paper);
    }
}
