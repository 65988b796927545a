//! Any table with a header, and the data sets that are written as tables.

use paper_corpus::table::Table;
use paper_corpus::{Split, iclr, trec, wikiqa};

use crate::Scratch;

/// The header and the rows, with `|` between cells and `/` between rows; or the error.
fn read(content: impl AsRef<[u8]>) -> String {
    let scratch = Scratch::new();
    match Table::read(scratch.write("t.csv", content)) {
        Ok(table) => {
            let rows = table.rows().iter().map(|row| row.cells().join("|"));
            [table.headers().join("|")].into_iter().chain(rows).collect::<Vec<_>>().join("/")
        }
        Err(error) => scratch.short(error),
    }
}

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    let clean = "text,label\n\"Naïve, \"\"slow\"\"\nfilm\",bad\nIt’s fine; go,good\n";
    let semicolons = "text;label\n\"Naïve, \"\"slow\"\"\nfilm\";bad\n\"It’s fine; go\";good\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let texts = [
        clean.to_owned(),
        semicolons.to_owned(),
        format!("sep=;\n{semicolons}"),
        clean.replace(",label", "\tlabel").replace(",bad", "\tbad").replace(",good", "\tgood"),
        clean.replace(",label", " , \"label\""),
        clean.replace("bad\n", "bad\n\n,\n \n").replace("label\n", "label\n\n"),
        clean.replace("bad\n", "bad\n\u{feff}text,label\n"),
        clean.replace("label\n", "label,,\n").replace("bad\n", "bad,,\n"),
        clean.replace('\n', "\r"),
        format!("\n\n{}", clean.trim_end()),
        format!("Reviews\nOf films\n\n{clean}"),
        format!("Reviews,\n{clean}"),
        format!("# Reviews\n{clean}"),
        format!("```csv\n{clean}```\n"),
        clean.replace('ï', "i\u{308}").replace(' ', "\u{a0}").replace("good", "\x1b[32mgood\x1b[0m"),
        windows.clone(),
    ];
    let encoded = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(clean).0.into_owned(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let expected = "text|label/Naïve, \"slow\"\nfilm|bad/It’s fine; go|good";
        assert_eq!(read(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn unusual_tables_keep_every_cell() {
    assert_eq!(read("text\n\"a, b\"\nc; d\ntext\ne\tf\n"), "text/a, b/c; d/text/e\tf");
    assert_eq!(read(",text\n0,a\n1,\n"), "|text/0|a/1|");
    assert_eq!(read("\"long\nname\",b\n1,2\n"), "long\nname|b/1|2");
    assert_eq!(read("text, if any;label\na;1\nb;2\n"), "text, if any|label/a|1/b|2");
    assert_eq!(read("text\tlabel\n\" so\t1\nbad \"\t0\n"), "text|label/\" so|1/bad \"|0");
    assert_eq!(read("a,b\n"), "a|b");
}

#[test]
fn a_fault_names_its_line() {
    let late_stray = [b"a,b\n\xC3\xA9,1\n", &b"x,1\n".repeat(50_000)[..], b"\xE9,1\n"].concat();
    let cases: [(&[u8], &str); 11] = [
        (b"a,b,\n1,2,3\n", "t.csv:2: this row has a value past column 2"),
        (b"a,b,a\n1,2,3\n", "t.csv:1: two columns are called \"a\""),
        (b"a,b\n\"1\n\",2\n3\n", "t.csv:4: the header has 2 columns and this row has 1"),
        (
            b"a,b\n1,2,3\n",
            "t.csv:2: the header has 2 columns and this row has 3; quote any cell that holds ','",
        ),
        (b"a,b\n1,2\n\"3,4\n5,6\n", "t.csv:3: a quoted cell is not closed"),
        (b"a,b\n\"1 \"2\" 3\",4\n", "t.csv:2: a quoted cell is not closed"),
        (&late_stray, "t.csv:50003: the text is UTF-8 in places and not in others"),
        (b"a,b\n\xE9,1\n\xC3\xA9,2\n", "t.csv:1: the text is UTF-8 in places"),
        (b"a\0,\0b\0\n\0", "t.csv: this is a binary file, or UTF-16 without a byte-order mark"),
        (b"{\"a\": 1, \"b\": 2}\n", "t.csv: this is JSON"),
        (b" \n", "t.csv: the file is empty"),
    ];
    for (content, expected) in cases {
        let message = read(content);
        assert!(message.starts_with(expected), "{message:.200}");
    }
}

#[test]
fn a_column_is_found_by_its_name() {
    let scratch = Scratch::new();
    let table = Table::read(scratch.write("t.csv", b"Text,x,X\nCaf\xE9,1,2\n")).unwrap();
    assert_eq!(["text", "x", "X"].map(|name| table.column(name).unwrap()), [0, 1, 2]);
    let missing = scratch.short(table.column("label").unwrap_err());
    assert_eq!(missing, "t.csv:1: there is no column `label`; the columns are `Text`, `x`, `X`");
    assert!(table.warning().unwrap().ends_with("was read as Windows-1252"));
}

/// The SHA-256 of "who is flo ?" starts with e540c21c, which is 0 modulo 10.
#[test]
fn trec_sets_aside_a_question_with_its_repeats() {
    let scratch = Scratch::new();
    scratch.write("raw/TREC.train.all", "3 Who is Flo ?\n5 When , exactly ?\n3 WHO is Flo ?\n");
    scratch.write("raw/TREC.test.all", "4 Where ?\n");
    trec::tables(scratch.path("raw")).unwrap().write(scratch.path("trec")).unwrap();
    let written = |name| std::fs::read_to_string(scratch.path(name)).unwrap();
    assert_eq!(written("trec/train.csv"), "text,label\n\"When , exactly ?\",number\n");
    assert_eq!(written("trec/validation.csv"), "text,label\nWho is Flo ?,human\nWHO is Flo ?,human\n");
    assert_eq!(written("trec/test.csv"), "text,label\nWhere ?,location\n");
    scratch.write("raw/TREC.test.all", "6 Where ?\n");
    assert!(
        scratch.short(trec::tables(scratch.path("raw")).unwrap_err()).starts_with("raw/TREC.test.all:1: ")
    );
}

#[test]
fn wikiqa_is_read_in_both_layouts() {
    let scratch = Scratch::new();
    scratch.write("WikiQA-train.txt", "why ?\t\"So\t1\n");
    scratch.write("WikiQA-dev.tsv", "QuestionID\tQuestion\nQ1\thow\tD1\tTides\tD1-0\tSlowly.\t0\n");
    scratch.write("WikiQA-test.txt", "");
    let tables = wikiqa::tables(scratch.path("")).unwrap();
    assert_eq!(tables.rows(Split::Train).collect::<Vec<_>>(), [["why ?", "\"So", "1"]]);
    assert_eq!(tables.rows(Split::Validation).collect::<Vec<_>>(), [["how", "Slowly.", "0"]]);
    scratch.write("WikiQA-test.txt", "why ?\tSo\tyes\n");
    assert!(scratch.short(wikiqa::tables(scratch.path("")).unwrap_err()).starts_with("WikiQA-test.txt:1: "));
}

/// The SHA-256 of "p3" starts with 43bb00d0, which is 2 modulo 10.
#[test]
fn an_area_labels_the_papers_of_its_file() {
    let scratch = Scratch::new();
    let summary = ["tides"; 30].join(" ");
    let paper = |id, text| {
        format!("## It&#x27;s wet\n\nOpenReview: https://openreview.net/forum?id={id}\n\n{text}\n\n")
    };
    let papers = paper("p3", &*summary) + &paper("short", "Withdrawn.");
    scratch.write("topics/sea.md", format!("# ICLR 2025: sea &amp; sky\n\n2\n\n{papers}"));
    let tables = iclr::areas(scratch.path("")).unwrap();
    assert_eq!(
        tables.rows(Split::Validation).collect::<Vec<_>>(),
        [["p3", "It's wet", &summary, "sea & sky"]]
    );
    assert_eq!(tables.rows(Split::Train).chain(tables.rows(Split::Test)).count(), 0);
}
