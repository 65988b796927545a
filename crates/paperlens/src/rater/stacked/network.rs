//! The neural member: one MHCNN for each fold, averaged.
//!
//! Each is trained without its fold, which yields the held-out scores that the stack learns from. Keeping
//! them all costs no further training, and their mean is steadier than any one.

use burn::tensor::Device;
use mhcnn::Mhcnn;
use paper_corpus::Paper;
use paper_train::{History, ModelFile, ModelFileError, Progress};

use super::folds::stratified;
use super::scale::Scale;
use crate::Result;
use crate::rater::job::{Decided, Job, Trained, Watch};
use crate::rater::neural::Network;

/// Each model with the scale of its held-out scores. Models stop at different steps, so their scales differ.
#[derive(Debug, Clone)]
pub(super) struct Networks(pub Vec<(Mhcnn, Scale)>);

impl Networks {
    /// Also returns each training paper's score from the model that did not see it.
    pub fn train(job: Job, watch: &mut Watch) -> Result<(Self, Vec<f64>, Vec<History>)> {
        let count = job.config.folds;
        let all = job.train;
        let folds = stratified(&all.labels, count, job.config.seed);
        let mut models = Vec::new();
        let mut held_out = vec![0.0; folds.len()];
        let mut histories = Vec::new();
        let mut steps_before = 0;
        for fold in 0..count {
            let (held, rest): (Vec<usize>, Vec<usize>) = (0..folds.len()).partition(|&at| folds[at] == fold);
            let pick = |places: &[usize]| places.iter().map(|&at| all.papers[at]).collect::<Vec<_>>();
            let train = Decided::new(&pick(&rest))?;
            let mut config = job.config.clone();
            config.seed = config.seed.wrapping_mul(count as u64).wrapping_add(fold as u64);

            // The runs are reported as one.
            let report = &mut |mut progress: Progress| {
                progress.step = progress.step.saturating_add(steps_before);
                progress.steps = progress.steps.saturating_mul(count - fold).saturating_add(steps_before);
                (watch.report)(progress);
            };
            let watch = Watch { report, journal: watch.journal.as_deref_mut() };
            let Trained { model, histories: history, .. } =
                Mhcnn::train_on(Job { config: &config, train: &train, ..job }, watch)?;
            steps_before = history.iter().map(History::steps).fold(steps_before, usize::saturating_add);

            let scores = model.scores(&pick(&held));
            let scale = Scale::of(&scores);
            held.into_iter().zip(scores).for_each(|(at, score)| held_out[at] = scale.standardise(score));
            models.push((model, scale));
            histories.extend(history);
        }
        Ok((Self(models), held_out, histories))
    }

    pub fn scores(&self, papers: &[&Paper]) -> Vec<f64> {
        let mut means = vec![0.0; papers.len()];
        for (model, scale) in &self.0 {
            for (mean, score) in means.iter_mut().zip(model.scores(papers)) {
                *mean += scale.standardise(score) / self.0.len() as f64;
            }
        }
        means
    }

    pub fn store(&self, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        for (index, (model, _)) in self.0.iter().enumerate() {
            model.store(&format!("mhcnn{index}"), file)?;
        }
        file.put("mhcnn_scales", &self.0.iter().map(|(_, scale)| scale).collect::<Vec<_>>())
    }

    pub fn restore(file: &mut ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        let scales: Vec<Scale> = file.take("mhcnn_scales")?;
        if scales.is_empty() {
            return Err(ModelFileError::damaged("the stack has no neural member"));
        }
        let load = |(index, scale)| Ok((Mhcnn::restore(&format!("mhcnn{index}"), file, device)?, scale));
        scales.into_iter().enumerate().map(load).collect::<std::result::Result<_, _>>().map(Self)
    }
}
