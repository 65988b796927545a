//! The checkpoint file of a rater, which may train several networks one after another.

use std::time::Instant;

use paper_corpus::Corpus;
use paper_train::{
    Checkpoint, CheckpointSink, FileError, FileKind, History, ModelFile, ModelFileError, Precision, Trainer,
};

use super::origin::Origin;
use crate::{Checkpoints, Error, RaterConfig, Result, TrainingData};

const FILE: FileKind = FileKind::new("resuming a rater's training");

/// The state of each network so far. All else about a rater is quick to make again, and comes out the same.
pub(crate) struct Journal<'a> {
    checkpoints: &'a Checkpoints,
    origin: Origin,
    finished: Vec<Checkpoint>,
    /// The network that was being trained, until its turn comes again.
    interrupted: Option<Checkpoint>,
    /// The networks begun in this process.
    begun: usize,
    last_saved: Instant,
}

impl<'a> Journal<'a> {
    /// Reads the file if there is one, and refuses it unless this run may go on from it or replace it.
    /// `config` becomes what the stored run needs, where only the presets have changed since.
    pub fn open(
        checkpoints: &'a Checkpoints,
        config: &mut RaterConfig,
        corpus: &Corpus,
        data: &TrainingData,
    ) -> Result<Self> {
        let path = &checkpoints.path;
        let mut resumed = None;
        let mut runs = Vec::new();
        if path.try_exists().map_err(Error::io(path))? {
            let refusal = |cause| Error::Resume { path: path.clone(), cause };
            let mut stored;
            (stored, runs) = FILE.load(path, restore).map_err(|failure| match failure {
                FileError::Model { cause, .. } => refusal(format!("{cause}; delete this file to start anew")),
                other => Error::of_file(other),
            })?;
            if !checkpoints.resumes && !runs.is_empty() {
                return Err(Error::Unresumed { path: path.clone() });
            }
            if checkpoints.resumes {
                stored.recall_presets(config);
                stored.overlook_scores(corpus, data)?;
                if let Some(difference) = stored.difference(&Origin::of(config, data)?) {
                    return Err(refusal(difference));
                }
                resumed = Some(stored);
            }
        }
        let origin = resumed.map_or_else(|| Origin::of(config, data), Ok)?;
        let interrupted = runs.pop_if(|last| !last.is_finished());
        Ok(Self { checkpoints, origin, finished: runs, interrupted, begun: 0, last_saved: Instant::now() })
    }

    /// Lets `fit` train the next network, with a `trainer` that goes on from where that stood.
    pub fn fit_next<'t, M>(
        &'t mut self,
        trainer: Trainer<'t>,
        fit: impl FnOnce(Trainer) -> std::result::Result<(M, History), paper_train::Error>,
    ) -> Result<(M, History)> {
        let resumed = self.finished.get(self.begun).cloned().or_else(|| self.interrupted.take());
        if self.begun == 0 && resumed.is_none() {
            // A run that is killed early is then known by its settings too.
            self.write(None)?;
        }
        self.begun += 1;
        let path = &self.checkpoints.path;
        fit(trainer.resuming(resumed).with_checkpoints(self)).map_err(|failure| match failure {
            paper_train::Error::Resume(cause) => Error::Resume { path: path.clone(), cause },
            paper_train::Error::Checkpoint(cause) => {
                cause.downcast().map_or_else(|other| paper_train::Error::Checkpoint(other).into(), |own| *own)
            }
            other => other.into(),
        })
    }

    fn write(&mut self, current: Option<Checkpoint>) -> Result<()> {
        let runs = self.finished.iter().cloned().chain(current).collect();
        FILE.save(&self.checkpoints.path, Precision::F32, |file| store(&self.origin, runs, file))
            .map_err(Error::of_file)?;
        self.last_saved = Instant::now();
        Ok(())
    }
}

impl CheckpointSink for Journal<'_> {
    fn is_due(&mut self, _: usize) -> bool {
        self.last_saved.elapsed() >= self.checkpoints.interval
    }

    fn save(&mut self, run: Checkpoint) -> std::result::Result<(), Box<dyn std::error::Error + Send + Sync>> {
        if self.begun <= self.finished.len() {
            // It was finished in the file, which may hold later networks too.
            return Ok(());
        }
        let mut current = Some(run);
        self.finished.extend(current.take_if(|run| run.is_finished()));
        Ok(self.write(current)?)
    }
}

fn store(
    origin: &Origin,
    runs: Vec<Checkpoint>,
    file: &mut ModelFile,
) -> std::result::Result<(), ModelFileError> {
    file.put("origin", origin)?;
    file.put("networks", &runs.len())?;
    for (index, run) in runs.into_iter().enumerate() {
        run.store(&format!("network{index}"), file)?;
    }
    Ok(())
}

fn restore(file: &mut ModelFile) -> std::result::Result<(Origin, Vec<Checkpoint>), ModelFileError> {
    let mut runs: Vec<Checkpoint> = Vec::new();
    for index in 0..file.take::<usize>("networks")? {
        if runs.last().is_some_and(|before| !before.is_finished()) {
            return Err(ModelFileError::damaged("a network follows one that is not finished"));
        }
        runs.push(Checkpoint::load(&format!("network{index}"), file)?);
    }
    Ok((file.take("origin")?, runs))
}
