//! `paperlens rate`

use paperlens::Paper;

use crate::planted::{Desk, SAMPLE, json_lines, papers, stderr, stdout};

#[test]
fn the_built_in_model_rates_the_sample_and_states_its_quality() {
    let run = crate::paperlens().args(["rate", SAMPLE]).assert().success();
    assert!(stdout(&run).contains("probability of acceptance: 0."));
    let notes = stderr(&run);
    assert!(notes.contains("its AUC is 0.") && !notes.contains("warning"), "{notes}");

    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/models/rater.safetensors");
    assert!(std::fs::metadata(file).unwrap().len() <= 5_000_000);
}

#[test]
fn the_same_paper_gets_nearly_the_same_rating_in_every_format() {
    let paths =
        ["tex", "txt", "md", "tei.xml"].map(|format| SAMPLE.replace("paper.tex", &format!("paper.{format}")));
    let ratings = json_lines(&crate::paperlens().args(["rate", "--json"]).args(paths).assert().success());
    let probabilities: Vec<f64> =
        ratings.iter().map(|rating| rating["probability"].as_f64().unwrap()).collect();
    assert_eq!(probabilities.len(), 4);
    assert!(probabilities.iter().all(|other| (other - probabilities[0]).abs() < 0.03), "{probabilities:?}");
}

#[test]
fn json_has_the_promised_keys() {
    let rating =
        json_lines(&crate::paperlens().args(["rate", SAMPLE, "--json"]).assert().success()).remove(0);
    assert!(rating["id"].as_str().unwrap().contains("paper"));
    assert!((0.01..0.99).contains(&rating["probability"].as_f64().unwrap()));
    let sections = rating["sections"].as_object().unwrap();
    // The built-in model is blind.
    assert!(sections.contains_key("related_work") && !sections.contains_key("authors"), "{rating}");
    assert!((sections.values().map(|weight| weight.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-5);
}

#[test]
fn an_abstract_goes_to_its_own_model_and_a_model_of_full_texts_warns_of_it() {
    let desk = Desk::new();
    let mut paper = papers().remove(0);
    paper.conclusion.clear();
    desk.write_papers("short.jsonl", &[paper]);
    let run = desk.run("rate short.jsonl --json").success();
    assert_eq!(json_lines(&run)[0]["model"], "built-in-abstracts");
    assert!(!stderr(&run).contains("trained on full texts"));

    desk.write("full.safetensors", include_bytes!("../../models/rater.safetensors"));
    let run = desk.run("rate short.jsonl --model full.safetensors --json --html page.html").success();
    let page = String::from_utf8(desk.read("page.html")).unwrap();
    for output in [stderr(&run), json_lines(&run)[0]["warnings"].to_string(), page] {
        assert!(output.contains("trained on full texts"), "{output}");
    }
}

#[test]
fn csv_keeps_formulas_as_text() {
    let (desk, mut papers) = (Desk::new(), papers());
    papers[0].id = "=1+1".into();
    papers[0].title = "@SUM(A1), \"quoted\"".into();
    papers[1].id = "-2+3".into();
    papers[1].title = "+ more".into();
    desk.write_papers("two.jsonl", &papers[..2]);
    let table = stdout(&desk.run("rate two.jsonl --csv").success());
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    assert_eq!(
        reader.headers().unwrap().iter().take(4).collect::<Vec<_>>(),
        ["id", "title", "probability", "title_weight"]
    );
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let cells: Vec<_> = rows.iter().map(|row| [&row[0], &row[1]]).collect();
    assert_eq!(cells, [["'=1+1", "'@SUM(A1), \"quoted\""], ["'-2+3", "'+ more"]]);

    let ratings = json_lines(&desk.run("rate two.jsonl --json").success());
    assert!((rows[1][2].parse::<f64>().unwrap() - ratings[1]["probability"].as_f64().unwrap()).abs() < 1e-6);
}

#[test]
fn bad_papers_are_named_and_the_rest_are_rated() {
    let (desk, papers) = (Desk::new(), papers());
    desk.train("mhcnn", "--without title");
    let mut bare = Paper::new("bare");
    bare.title = "Only a Title".into();
    desk.write_papers("bare.jsonl", &[bare]);
    desk.write_papers("last.jsonl", &papers[..1]);
    desk.write("broken.jsonl", "{\"id\": \"broken\", \n");
    for (bad, cause) in
        [("absent.tex", "absent.tex"), ("bare.jsonl", "`bare` has no text"), ("broken.jsonl", "broken.jsonl")]
    {
        let run =
            desk.run(&format!("rate corpus.jsonl {bad} last.jsonl --model model --json --html page.html"));
        let run = run.code(1);
        assert!(stderr(&run).lines().any(|line| line.starts_with("error") && line.contains(cause)), "{bad}");
        let ids: Vec<_> =
            json_lines(&run).iter().map(|line| line["id"].as_str().unwrap().to_owned()).collect();
        assert_eq!(ids, papers.iter().chain(&papers[..1]).map(|paper| paper.id.as_str()).collect::<Vec<_>>());
        assert_eq!(String::from_utf8(desk.read("page.html")).unwrap().matches("<article>").count(), 161);
    }
}

#[test]
fn wrong_calls_exit_with_two() {
    let desk = Desk::new();
    desk.write("draft.txt", "My only copy.");
    desk.refuses("rate", 2, &["PATH"]);
    desk.refuses("rate corpus.jsonl --json --csv", 2, &["--csv"]);
    desk.refuses("rate corpus.jsonl --html .", 2, &["it is a folder"]);
    desk.refuses("rate corpus.jsonl --html corpus.jsonl", 2, &["would replace an input"]);
    desk.refuses("rate --html draft.txt corpus.jsonl", 2, &["not a web page"]);
    assert_eq!(desk.read("draft.txt"), b"My only copy.");
}
