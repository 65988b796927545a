//! The readers of CL-SciSumm and MSRP, and the pair builders.

use std::path::PathBuf;

use paper_corpus::scisumm::{self, Answer, Citance, Facet, Negatives, Reference, Sentence, Topic};
use paper_corpus::{Repaired, Section, SentencePair, msrp};

use crate::{Scratch, sample};

pub const XML: &str = r#"<PAPER>
<S sid="0">Tide Tables</S>
<ABSTRACT>
  <S sid="">Tides repeat.</S>
</ABSTRACT>
<SECTION title="1 Introduction" number = "1">
  <S sid ="1" ssid = "1">We call it &amp;quot;ebb&amp;quot; if h &lt; 0.</S>
  <SUBSECTION>1.1 Waves.</SUBSECTION>
  <S sid ="2" ssid = "2">We fit a
     sine wave.</S>
</SECTION>
<SECTION title="Acknowledgements"><S sid="3">We thank the moon.</S><S sid="4"/></SECTION>
</PAPER>"#;

pub const RECORDS: &str = "\
Citance Number: 1 | Reference Article:  T1.xml | Citing Article:  A.xml | Citation Marker:  Moon, 2001 | \
Citation Text: <S sid =\"9\">They model p(h | t).</S><S sid =\"10\">It&apos;s good.</S> | \
Reference Offset:  ['1','2'] | Reference Text: <S>…</S> | Discourse Facet: ['Results_Citation','Aim_Citation'] |

Citation Number: 2 | Citing Article: B | Citation Text: <S sid =\"3\">Sines fit. | \
Reference Offset: ['2' 77'] | Discourse Facet: Method citation | Annotator: X |
";

pub const TABLE: &str = "Citance Number,Citing Article,Citation Text,Citation Text Clean,Reference Offset\n\
    4,A,Si nes fit,\"Sines fit, they say\",\n9,B,Tides repeat,,\n";

pub const MSRP: &str = "\u{feff}Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\r\n\
    1\t1\t2\t\"Go, he said.\tHe said \"go\".\r\n0\t3\t4\tYes.\tNo.\r\n";

fn repairs<T>(read: &Repaired<T>) -> Vec<String> {
    read.repairs.iter().map(ToString::to_string).collect()
}

#[test]
fn reference_xml_is_repaired_aloud() {
    let read = Reference::read_bytes("T1.xml", XML.as_bytes()).unwrap();
    let expected = [
        Sentence::new(0, "Tide Tables", Section::Title),
        Sentence::new(5, "Tides repeat.", Section::Abstract),
        Sentence::new(1, "We call it \"ebb\" if h < 0.", Section::Introduction),
        Sentence::new(2, "We fit a sine wave.", Section::Introduction),
        Sentence::new(3, "We thank the moon.", None),
    ];
    assert_eq!(read.value, Reference::new("T1", expected));
    let expected = [
        "T1.xml: the text is escaped twice, and was unescaped twice",
        "T1.xml:4: the sid `` is no new number, and became 5",
        "T1.xml:12: sentence 4 has no text, and was left out",
    ];
    assert_eq!(repairs(&read), expected);

    let read = Reference::read_bytes("a.xml", b"<PAPER><S sid='1'>Caf\xE9\x92s</S></PAPER>").unwrap();
    assert_eq!((&*read.value.sentences[0].text, read.repairs.len()), ("Café’s", 1));
}

#[test]
fn any_paper_is_a_reference() {
    let scratch = Scratch::new();
    let paper = crate::paper("paper.md", sample("paper.md"));
    let reference = Reference::read(scratch.write("paper.md", sample("paper.md"))).unwrap().value;
    assert_eq!(reference.sentences[0], Sentence::new(0, &paper.title, Section::Title));
    assert_eq!(reference.sentences[1], Sentence::new(1, &paper.r#abstract[0], Section::Abstract));
    assert_eq!(&reference.sentences.last().unwrap().text, paper.conclusion.last().unwrap());
}

#[test]
fn an_empty_or_cut_reference_is_refused() {
    let refusal = |text: &str| Reference::read_bytes("a.xml", text.as_bytes()).unwrap_err().to_string();
    assert_eq!(refusal("<PAPER><S sid='0'>Title</S></PAPER>"), "a.xml: the reference paper has no sentences");
    assert_eq!(refusal("<PAPER>\n<S sid='1'>Cut"), "a.xml:2: malformed XML: the file ends inside an element");
}

#[test]
fn annotation_records_are_repaired_aloud() {
    let read = scisumm::read_citances_bytes("T1.ann.txt", RECORDS.as_bytes()).unwrap();
    let [first, second] = &read.value[..] else { panic!("{read:?}") };
    assert_eq!((first.number, &*first.citing, &*first.marker), (1, "A", "Moon, 2001"));
    assert_eq!(first.text, "They model p(h | t). It's good.");
    assert_eq!(first.answer, Answer::new([1, 2], [Facet::Aim, Facet::Result]));
    assert_eq!((&*second.text, &second.answer), ("Sines fit.", &Answer::new([2, 77], [Facet::Method])));
    let expected = [
        "T1.ann.txt:1: a `|` that starts no field was kept as text",
        "T1.ann.txt:3: `Citation Number` was read as `Citance Number`",
        "T1.ann.txt:3: the offsets `['2' 77']` were read as [2, 77]",
        "T1.ann.txt:3: the facets `Method citation` were read as [method]",
    ];
    assert_eq!(repairs(&read), expected);
}

fn citances(name: &str, content: &str) -> Result<Vec<String>, String> {
    let read = scisumm::read_citances_bytes(name, content.as_bytes()).map_err(|error| error.to_string())?;
    Ok(read.value.into_iter().map(|citance| citance.text).collect())
}

#[test]
fn citances_come_as_tables_or_lines() {
    let files = [
        ("a.csv", TABLE),
        (
            "a.txt",
            "Citation Text: Sines fit, they say | Citance Number: 1\nCitance Number: 2 | Citation Text: Tides\nrepeat",
        ),
        ("a.txt", "Sines fit, they say\r\n\r\n  Tides repeat"),
        ("a.csv", "My notes\n\nid;Citance\n1;Sines fit, they say\n;\n2;Tides repeat\n"),
        ("a.csv", "citance\nSines fit, they say\n\"Tides repeat\"\n"),
        ("a.txt", "id\ttext\n1\tSines fit, they say\n2\tTides repeat\n"),
    ];
    for (name, content) in files {
        assert_eq!(citances(name, content).unwrap(), ["Sines fit, they say", "Tides repeat"], "{content}");
    }
    assert_eq!(citances("a.txt", "Speech, text, and images help.").unwrap().len(), 1);
}

#[test]
fn files_without_citances_are_refused() {
    let cases = [
        ("a.txt", " \n", "a.txt: there is no citance"),
        ("a.csv", "id,citance\n1,Sines fit\n2, ...\n", "a.csv:3: the citance is empty"),
        ("a.csv", "id,words\n1,Sines fit\n", "a.csv: no column is called"),
        ("a.csv", "id,citance\n1,\"Sines fit\n2,Tides\n", "a.csv:2: a quoted cell is not closed"),
        ("a.json", "[\"Sines fit\"]", "a.json: expected plain text"),
    ];
    for (name, content, expected) in cases {
        let message = citances(name, content).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn topics_are_found_in_a_clone_or_their_own_folder() {
    let scratch = Scratch::new();
    for (set, annotation, content) in [("Training", "T1.ann.txt", RECORDS), ("Test", "T1.csv", TABLE)] {
        scratch.write(&format!("data/{set}-Set-2018/T1/Reference_XML/T1.xml"), XML);
        scratch.write(&format!("data/{set}-Set-2018/T1/annotation/{annotation}"), content);
    }
    scratch.write("data/Training-Set-2018/T1/summary/T1.human.txt", "Tides.\n");
    scratch.write("data/Training-Set-2018/T1/summary/T1.abstract.txt", "Not this.");
    scratch.write("data/Test-Set-2018-Gold/Task2/T1_ada.human.txt", "Waves.");
    for folder in ["", "data", "data/Training-Set-2018"] {
        let read = scisumm::read_training(scratch.path(folder)).unwrap();
        assert_eq!(read.value[0].citances[1].answer.sids, [2]);
        assert_eq!(read.value[0].summaries, ["Tides."]);
        assert_eq!(read.repairs.last().unwrap().what, "citance 2 cites sentence 77, which the paper lacks");
    }
    let test = scisumm::read_test(scratch.path("")).unwrap().value;
    assert_eq!((test[0].citances[1].number, &*test[0].summaries[0]), (9, "Waves."));

    let refusal = |folder| scratch.short(scisumm::read_training(scratch.path(folder)).unwrap_err());
    assert!(refusal("missing").starts_with("missing: "));
    assert!(refusal("data/Test-Set-2018-Gold").contains("there is no topic"));
}

#[test]
fn msrp_quotes_are_text() {
    let scratch = Scratch::new();
    scratch.write("dataset/msr-paraphrase-corpus/msr_paraphrase_test.txt", MSRP);
    let expected = [
        SentencePair::new("\"Go, he said.", "He said \"go\".", true),
        SentencePair::new("Yes.", "No.", false),
    ];
    assert_eq!(msrp::read_test(scratch.path("")).unwrap().value, expected);
    let refusal = |text: &str| msrp::read_bytes("p", text.as_bytes()).unwrap_err().to_string();
    assert_eq!(refusal("\nyes\t1\t2\ta\tb"), "p:2: the label is `yes`, not 0 or 1");
    assert_eq!(refusal("1\t1\t2\ta"), "p:1: expected 5 cells between tabs, but found 4");
    assert_eq!(refusal(""), "p: there is no sentence pair");
}

#[test]
fn negatives_are_neighbours_or_come_from_the_opening() {
    use Section::{Abstract, Introduction, Methods, Title};
    let sections = [Title, Abstract, Introduction, Methods, Methods, Methods];
    let sentences = (0..).zip(sections).map(|(sid, section)| Sentence::new(sid, sid.to_string(), section));
    let citance = Citance::new(1, "c").with_answer(Answer::new([1, 4], []));
    let topics = [Topic::new(Reference::new("t", sentences), [citance])];
    let spelled = |negatives| -> String {
        let pairs = scisumm::pairs(&topics, negatives, 0);
        pairs.iter().flat_map(|pair| [if pair.matches { "+" } else { "-" }, &pair.right]).collect()
    };
    assert_eq!(spelled(Negatives::N1), "+1-2+4-2");
    assert_eq!(spelled(Negatives::N2), "+1-0-2+4-3-5");
    assert_eq!(spelled(Negatives::N4), "+1-0-2-3+4-2-3-5");
}

/// A data set in the folder that `paperlens data fetch NAME --out FOLDER` filled.
pub fn fetched(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PAPERLENS_DATA").expect("PAPERLENS_DATA is not set")).join(name)
}

#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_real_topics_are_whole() {
    let folder = fetched("scisumm");
    let [training, test] = [scisumm::read_training(&folder).unwrap(), scisumm::read_test(&folder).unwrap()];
    let sizes = |topics: &[Topic]| {
        let sum = |count: fn(&Topic) -> usize| topics.iter().map(count).sum();
        [topics.len(), sum(|topic| topic.citances.len()), sum(|topic| topic.summaries.len())]
    };
    assert_eq!([sizes(&training.value), sizes(&test.value)], [[40, 753, 37], [20, 339, 62]]);
    for citance in training.value.iter().flat_map(|topic| &topic.citances) {
        let Answer { sids, facets, .. } = &citance.answer;
        assert!(!sids.is_empty() && !facets.is_empty() && !citance.text.contains("ssid"), "{citance:?}");
    }
    let count = |what: &str| {
        let all = training.repairs.iter().chain(&test.repairs);
        all.filter(|repair| repair.to_string().contains(what)).count()
    };
    let faults =
        [".xml: the text is not valid", "escaped twice", "the sid ``", "Citation Number", "the offsets"];
    assert_eq!(faults.map(count), [9, 8, 6, 1, 3]);
}

#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_real_paraphrases_are_whole() {
    let folder = fetched("msrp");
    let sizes = [msrp::read_training(&folder), msrp::read_test(&folder)].map(|read| {
        let pairs = read.unwrap().value;
        (pairs.len(), pairs.iter().filter(|pair| pair.matches).count())
    });
    assert_eq!(sizes, [(4076, 2753), (1725, 1147)]);
}
