//! The library behind `train`, `evaluate` and `rate`, for every kind of rater.

use paperlens::report::HtmlReport;
use paperlens::{
    Corpus, DeviceChoice, Paper, Precision, Rater, RaterConfig, RaterKind, Rating, Reader, Section,
};

use crate::planted::{Desk, SAMPLE, papers, trained};

#[test]
fn every_kind_learns_the_planted_signal_and_survives_its_file() {
    let (desk, corpus) = (Desk::new(), Corpus::new("planted", papers()).unwrap());
    let test = corpus.round(0).unwrap().test;
    for kind in RaterKind::all() {
        let config = desk.tiny_config(kind);
        let rater = trained(&config);
        let auc = rater.evaluate(&test).unwrap().auc.value;
        assert_eq!(auc > 0.9, kind != RaterKind::Random, "{kind}: AUC {auc}");

        rater.save(desk.path("model")).unwrap();
        let loaded = desk.load("model");
        assert_eq!(loaded.config().kind(), kind);
        assert_eq!(loaded.probabilities(&test).unwrap(), rater.probabilities(&test).unwrap(), "{kind}");

        trained(&config).save(desk.path("again")).unwrap();
        assert!(desk.read("model") == desk.read("again"), "{kind}: one seed gave two files");

        ratings_agree_however_they_are_asked_for(
            &loaded,
            &corpus.papers().iter().take(40).collect::<Vec<_>>(),
        );
        the_page_gives_the_probability(&loaded, test[0]);
    }
}

fn ratings_agree_however_they_are_asked_for(rater: &Rater, papers: &[&Paper]) {
    let (kind, together) = (rater.config().kind(), rater.rate_all(papers));
    assert_eq!(together.len(), papers.len());
    for ((paper, in_batch), plain) in papers.iter().zip(together).zip(rater.probabilities(papers).unwrap()) {
        let (alone, in_batch) = (rater.rate(paper).unwrap(), in_batch.unwrap());
        assert_eq!((&alone.id, &in_batch.id), (&paper.id, &paper.id));
        let shares: f64 = alone.explanation.members.iter().map(|member| member.log_odds).sum();
        let explained = 1.0 / (1.0 + (-alone.explanation.baseline - shares).exp());
        for other in [in_batch.probability, plain, explained] {
            assert!((alone.probability - other).abs() < 1e-5, "{kind}: {} and {other}", alone.probability);
        }
        // All but the make-up's share is traced to sections, by the models that trace any.
        let traced: f64 = alone.explanation.sections.values().map(|section| section.log_odds).sum();
        let make_up = alone.explanation.members.iter().find(|member| member.name == "make-up");
        let expected = shares - make_up.map_or(0.0, |member| member.log_odds);
        assert!(
            alone.sections.is_empty() || (traced - expected).abs() < 1e-4,
            "{kind}: {traced} and {expected}"
        );
    }
}

fn the_page_gives_the_probability(rater: &Rater, paper: &Paper) {
    let (kind, mut rating) = (rater.config().kind(), rater.rate(paper).unwrap());
    rating.probability = 0.372;
    let mut page = HtmlReport::new(Vec::new(), rater).unwrap();
    page.add(paper, &rating).unwrap();
    let page = String::from_utf8(page.finish().unwrap()).unwrap();
    assert!(page.contains("<b>37%</b> probability of acceptance"), "{kind}");
    let explains = matches!(kind, RaterKind::Stacked | RaterKind::Mhcnn | RaterKind::MhcnnTuned);
    assert_eq!(page.contains(r#"<p class="sentence"#), explains, "{kind}");
    assert_eq!(page.contains("gives only a probability"), !explains, "{kind}");
}

#[test]
fn a_hidden_section_is_neither_learned_nor_read() {
    let (desk, papers) = (Desk::new(), papers());
    let mut swapped = papers[0].clone();
    swapped.r#abstract = papers[1].r#abstract.clone();
    for kind in ["stacked", "mhcnn", "cnn", "logistic"] {
        let gap = |more| {
            desk.train(kind, more);
            let both = desk.load("model").probabilities(&[&papers[0], &swapped]).unwrap();
            (both[0] - both[1], String::from_utf8_lossy(&desk.read("model")).to_lowercase())
        };
        let (seen, file) = gap("");
        assert!(seen > 0.05 && file.contains("placeholder"), "{kind}: {seen}");
        let (hidden, file) = gap("--without abstract,title --without authors");
        assert!(hidden.abs() < 1e-6, "{kind}: {hidden}");
        for word in ["rigorous", "placeholder", "specimen"] {
            assert!(!file.contains(word), "{kind}: the file holds `{word}`");
        }
    }
}

#[test]
fn half_precision_is_measured_as_it_is_saved() {
    let (desk, papers) = (Desk::new(), papers());
    let mut config = desk.tiny_config(RaterKind::Stacked);
    config.precision = Precision::F16;
    let rater = trained(&config);
    rater.save(desk.path("model")).unwrap();
    assert_eq!(desk.load("model").probabilities(&papers).unwrap(), rater.probabilities(&papers).unwrap());
}

#[test]
fn a_string_is_rated_as_its_file_is() {
    let rater = Rater::built_in(&DeviceChoice::Auto.open().unwrap()).unwrap();
    for format in ["tex", "txt", "md", "tei.xml"] {
        let path = SAMPLE.replace("paper.tex", &format!("paper.{format}"));
        let of_file = rater.rate(&Reader::default().read_paper(&path).unwrap().paper).unwrap();
        let of_text = rater.rate_text(&std::fs::read_to_string(path).unwrap()).unwrap();
        assert_eq!(of_text.explanation, of_file.explanation, "{format}");
    }
    assert_eq!(rater.rate_text(" ").unwrap_err().to_string(), "text: the file is empty");
}

#[test]
fn threads_share_a_loaded_rater() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Rater, RaterConfig, Rating, Corpus, Reader, paperlens::Error)>();
    shareable::<(mhcnn::Mhcnn, mhcnn::Flat, text_baselines::Model, text_baselines::TfIdf)>();

    let (desk, papers) = (Desk::new(), papers());
    for kind in ["stacked", "mhcnn", "c-lstm", "knn"] {
        desk.train(kind, "");
        let rater = desk.load("model");
        let rate = |papers: &[Paper]| Vec::from_iter(papers.iter().map(|paper| rater.rate(paper).unwrap()));
        let together = std::thread::scope(|scope| {
            let threads = Vec::from_iter(papers.chunks(40).map(|own| scope.spawn(|| rate(own))));
            Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap()))
        });
        assert!(together == rate(&papers), "{kind}");
        let traced = together[0].sections.contains_key(&Section::Abstract);
        assert_eq!(traced, ["stacked", "mhcnn"].contains(&kind));
    }
}
