//! Training a stack: its weights come from the members' scores of papers that they did not learn from.

use std::sync::Arc;

use paper_corpus::Section;
use paper_train::{History, probability};
use text_baselines::DenseSettings;

use super::authors::Authors;
use super::fitted::Fitted;
use super::folds::stratified;
use super::members::{MEMBERS, Member, Members};
use super::network::Networks;
use super::reading::Reading;
use super::stack::{Stacked, row};
use super::text::{Halves, Text, Tuning};
use crate::rater::job::{Decided, Job, Trained, Watch};
use crate::{Error, Result};

/// The linear members are cheap, so their held-out scores come from nearly all the training papers.
const LINEAR_FOLDS: usize = 10;
/// The weight of the data against the combiner's penalty.
const C: f64 = 0.05;
/// No member counts for more than this many standard deviations, however odd the paper.
const CLIP: f64 = 4.0;

impl Stacked {
    /// The networks choose their step on the validation papers. The linear members choose nothing, so they learn
    /// from those papers too, and the validation scores are their held-out ones.
    pub fn train(job: Job, mut watch: Watch) -> Result<Trained<Self>> {
        let chosen = MEMBERS.choose(&job.config.members)?;
        let mut fitting = Fitting::new(job, &chosen)?;
        let mut members = Vec::new();
        for (name, member) in chosen {
            let (fitted, held_out) = fitting.fit(member, &mut watch)?;
            members.push(((name, fitted), held_out));
        }
        let Fitting { all, histories, .. } = fitting;
        let (combiner, rows) = loop {
            let columns = Vec::from_iter(members.iter().map(|(_, held_out)| held_out.clone()));
            let rows = Vec::from_iter((0..all.papers.len()).map(|at| row(&columns, at)));
            let combiner = DenseSettings::new(C).non_negative().with_clip(CLIP).fit(&rows, &all.labels)?;
            // A member without weight would only cost room and time. The first stays if no member has any.
            match combiner.slopes().iter().rposition(|&slope| slope == 0.0) {
                Some(idle) if members.len() > 1 => members.remove(idle),
                _ => break (combiner, rows),
            };
        };
        let held_out = rows.iter().map(|row| probability(combiner.score(row))).collect();
        let members = without_unused_half(members.into_iter().map(|(member, _)| member).collect())?;
        let model = Self { members, combiner, weighs_sections_by_share: true };
        Ok(Trained { held_out: Some(held_out), model, histories })
    }
}

/// Cross-validation preferred about 8 for 1,200 full texts, and less than a half for 34,000 abstracts.
fn linear_c_for(papers: usize) -> f64 {
    (10_000.0 / papers as f64).powf(0.9).min(8.0)
}

/// The n-grams and the make-up share a model, so the one that stays must let go of the other.
fn without_unused_half(mut members: Vec<(&'static str, Fitted)>) -> Result<Vec<(&'static str, Fitted)>> {
    let phrases = members.iter().any(|(_, member)| matches!(member, Fitted::Ngrams(_)));
    let counts = members.iter().any(|(_, member)| matches!(member, Fitted::Makeup(_)));
    for (_, member) in members.iter_mut().filter(|_| phrases != counts) {
        if let Fitted::Ngrams(text) | Fitted::Makeup(text) = member {
            *text = Arc::new(text.keeping(Halves { phrases, counts })?);
        }
    }
    Ok(members)
}

/// What the members' training shares.
struct Fitting<'a> {
    job: Job<'a>,
    /// The training papers, and then the validation papers.
    all: Decided<'a>,
    /// The linear members' fold of each.
    folds: Vec<usize>,
    reading: Reading,
    halves: Halves,
    /// The text model and its halves' held-out scores, once either half has needed them.
    text: Option<(Arc<Text>, Vec<[f64; 2]>)>,
    histories: Vec<History>,
}

impl<'a> Fitting<'a> {
    fn new(job: Job<'a>, members: &Members) -> Result<Self> {
        let accepted = job.train.labels.iter().filter(|&&label| label).count();
        let rarer = accepted.min(job.train.labels.len() - accepted);
        if rarer < job.config.folds {
            let cause =
                format!("is {}, but one class has only {rarer} of the training papers", job.config.folds);
            return Err(Error::setting("folds", cause));
        }
        let all = Decided {
            papers: [&job.train.papers[..], &job.validation.papers].concat(),
            labels: [&job.train.labels[..], &job.validation.labels].concat(),
        };
        let folds = stratified(&all.labels, LINEAR_FOLDS.min(rarer), job.config.seed);
        let has = |wanted| members.iter().any(|&(_, member)| member == wanted);
        let halves = Halves { phrases: has(Member::Ngrams), counts: has(Member::Makeup) };
        let reading = Reading { sections: job.config.sections.clone(), tokenizer: job.config.tokenizer };
        Ok(Self { job, all, folds, reading, halves, text: None, histories: Vec::new() })
    }

    /// The member, and its held-out score of every paper.
    fn fit(&mut self, member: Member, watch: &mut Watch) -> Result<(Fitted, Vec<f64>)> {
        match member {
            Member::Mhcnn => self.networks(watch),
            Member::Ngrams => self.text_half(0, Fitted::Ngrams),
            Member::Authors => self.authors(),
            Member::Makeup => self.text_half(1, Fitted::Makeup),
        }
    }

    fn networks(&mut self, watch: &mut Watch) -> Result<(Fitted, Vec<f64>)> {
        let (networks, mut held_out, histories) = Networks::train(self.job, watch)?;
        held_out.extend(networks.scores(&self.job.validation.papers));
        self.histories.extend(histories);
        Ok((Fitted::Mhcnn(networks), held_out))
    }

    fn text_half(&mut self, half: usize, member: fn(Arc<Text>) -> Fitted) -> Result<(Fitted, Vec<f64>)> {
        let (text, held_out) = match &self.text {
            Some(fitted) => fitted,
            None => {
                let targets = self.all.targets(self.job.config.score_weight);
                let c = self.job.config.linear_c.unwrap_or_else(|| linear_c_for(targets.len()));
                let tuning = Tuning { c, rare_phrases: self.job.config.rare_phrases };
                let (text, held_out) =
                    Text::fit(&self.all, &targets, tuning, &self.reading, self.halves, &self.folds)?;
                self.text.insert((Arc::new(text), held_out))
            }
        };
        Ok((member(text.clone()), held_out.iter().map(|halves| halves[half]).collect()))
    }

    fn authors(&self) -> Result<(Fitted, Vec<f64>)> {
        let Decided { papers, labels } = &self.all;
        let reading = &self.reading;
        let held_out = if reading.sections.contains(&Section::Authors)
            && papers.iter().any(|paper| !paper.authors.is_empty())
        {
            Authors::held_out_scores(papers, labels, reading, &self.folds)?
        } else {
            vec![0.0; papers.len()]
        };
        Ok((Fitted::Authors(Authors::fit(papers, labels, reading)?), held_out))
    }
}
