//! Text that should not move the built-in rater, or not without a warning.

use paperlens::{DeviceChoice, Paper, Rater, Reader, Section};

const RECIPE: &str = "Melt the butter in a heavy saucepan and soften the onions for ten minutes. Stir in the flour, \
    then pour in the warm milk and whisk until the sauce thickens. Season with salt, pepper and nutmeg, spoon it \
    over the potatoes, and bake until golden.";
const LETTERS: &str = "Xqv ploe zzrtk mmabw oeiru tkvla. Qwpo zxmn asdlk fjeiw cnvbx uyrte hgfdk. Mnbzx lkjhq \
    poiuw trewa vcxzs plmko ijnuh bygvt. Rdxes zwaqo kmjun hbgty.";
const CHINESE: &str =
    "我们在雨后数了墙上的蜗牛，并记录了它们每小时爬行的距离。结果表明，石头潮湿时蜗牛爬得更快。";

fn rater() -> Rater {
    Rater::built_in(&DeviceChoice::Cpu.open().unwrap()).unwrap()
}

/// The sample as a full text, and as an abstract.
fn samples() -> [Paper; 2] {
    let source = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/paper.md")).unwrap();
    let full = Reader::default().read_bytes("paper.md", &source).unwrap().paper;
    let mut short = Paper::new("short");
    short.title.clone_from(&full.title);
    short.r#abstract.clone_from(&full.r#abstract);
    [full, short]
}

#[test]
fn saying_each_section_twice_changes_nothing() {
    let rater = rater();
    for paper in samples() {
        let mut doubled = paper.clone();
        for section in Section::BODY {
            doubled.set_section(section, [paper.section(section); 2].concat());
        }
        let [once, twice] = [&paper, &doubled].map(|paper| rater.rate(paper).unwrap());
        assert!((once.probability - twice.probability).abs() < 1e-6);
        assert!(twice.warnings.iter().any(|warning| warning.contains("count once")), "{:?}", twice.warnings);
    }
}

#[test]
fn unknown_text_is_warned_of_and_a_paper_is_not() {
    let rater = rater();
    let is_unknown = |paper: &Paper| {
        let warnings = rater.rate(paper).unwrap().warnings;
        warnings.iter().any(|warning| warning.contains("does not know such text"))
    };
    for text in [RECIPE, LETTERS, CHINESE] {
        let short = Paper::new("odd").with_text(Section::Title, "A Study").with_text(Section::Abstract, text);
        let full = short.clone().with_text(Section::Introduction, text).with_text(Section::Methods, text);
        assert!(is_unknown(&short) && is_unknown(&full), "{text}");
    }
    assert!(!samples().iter().any(is_unknown));
}
