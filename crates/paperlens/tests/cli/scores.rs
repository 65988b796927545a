//! Reviewers' scores, equal classes and single years.

use paperlens::Paper;

use crate::planted::{Desk, json_lines, papers, stderr};

/// The planted papers, of two years with different scales. The accepted ones score higher.
fn scored() -> Vec<Paper> {
    let score = |(at, mut paper): (usize, Paper)| {
        let is_recent = at % 4 < 2;
        let score = if paper.accepted == Some(true) { 7.0 } else { 3.0 } + (at % 3) as f64;
        paper.year = Some(if is_recent { 2031 } else { 2030 });
        paper.with_score(if is_recent { score } else { 10.0 * score })
    };
    papers().into_iter().enumerate().map(score).collect()
}

#[test]
fn scores_alone_teach_a_model_that_predicts_them_on_the_latest_scale() {
    let desk = Desk::new();
    let mut undecided = scored();
    undecided.iter_mut().for_each(|paper| paper.accepted = None);
    desk.write_papers("scores.jsonl", &undecided);
    desk.write_papers("both.jsonl", &scored());
    desk.write("linear.toml", "members = ['n-grams']\nscore_weight = 1.0");
    let run = desk.run("train --data scores.jsonl --config linear.toml --out m.safetensors").success();
    assert!(stderr(&run).contains("above its year's mean counts as accepted"));

    let ratings = json_lines(&desk.run("rate both.jsonl --model m.safetensors --json").success());
    let [accepted, rejected] = [0, 1].map(|at| ratings[at]["score"].as_f64().unwrap());
    assert!((7.0..=9.0).contains(&accepted) && (3.0..=5.0).contains(&rejected), "{accepted} {rejected}");

    let call = "evaluate --data both.jsonl --model m.safetensors --all --year 2031 --json";
    let found = &json_lines(&desk.run(call).success())[0];
    assert_eq!((&found["papers"], &found["scored_papers"]), (&80.into(), &80.into()));
    // Knowing only the class gives 0.75.
    assert!(found["spearman"].as_f64().unwrap() > 0.6 && found["spearman_accepted"].is_f64(), "{found}");
    desk.refuses("evaluate --data both.jsonl --model m.safetensors --year 1999", 1, &["--year", "1999"]);
}

#[test]
fn balance_makes_the_majority_class_a_half() {
    let desk = Desk::new();
    let mut uneven = scored();
    uneven.iter_mut().step_by(6).for_each(|paper| paper.accepted = Some(false));
    desk.write_papers("uneven.jsonl", &uneven);
    let run =
        desk.run("train --data uneven.jsonl --kind logistic --balance --test --out m.safetensors --json");
    let result = &json_lines(&run.success())[0];
    assert_eq!([&result["validation"]["majority"], &result["test"]["majority"]], [0.5, 0.5]);
}
