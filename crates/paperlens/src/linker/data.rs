//! The corpora that a linker learns from.

use std::borrow::Borrow;

use paper_corpus::scisumm::Topic;

use super::index::searched;
use super::limits::check_training_size;
use super::meanings::{Comparer, Meanings};
use super::profiles::check_names;
use super::text::texts;
use crate::{Error, LinkerConfig, Result};

/// Annotated topics from one corpus or several, for [`Linker::train_on`](crate::Linker::train_on).
#[derive(Debug, Clone, Default)]
pub struct LinkerData<'a> {
    pub(crate) names: Vec<String>,
    corpora: Vec<Vec<&'a Topic>>,
    pub(super) comparer: Option<Comparer>,
}

/// A topic, with what training needs of it that no training changes.
pub(crate) struct Lesson<'a> {
    pub topic: &'a Topic,
    /// Its corpus's place among the names.
    pub corpus: usize,
    pub meanings: Option<Meanings>,
}

impl<'a> LinkerData<'a> {
    /// Adds a corpus. If there are several, each name becomes a [profile](crate::Linker::with_profile).
    #[must_use]
    pub fn with_corpus(mut self, name: impl Into<String>, topics: &'a [impl Borrow<Topic>]) -> Self {
        self.names.push(name.into());
        self.corpora.push(topics.iter().map(Borrow::borrow).collect());
        self
    }

    pub(crate) fn profiles(&self) -> &[String] {
        if self.names.len() > 1 { &self.names } else { &[] }
    }

    /// The annotated topics. All is checked before the encoder starts, which takes minutes.
    pub(crate) fn lessons(&self, config: &LinkerConfig) -> Result<Vec<Lesson<'a>>> {
        config.check()?;
        check_names(self.profiles())?;
        let unannotated = "have no citance that is annotated with the sentences that it cites";
        let is_annotated =
            |topic: &&&Topic| topic.citances.iter().any(|citance| topic.cited(citance).next().is_some());
        let mut lessons = Vec::new();
        for (corpus, topics) in self.corpora.iter().enumerate() {
            let before = lessons.len();
            lessons.extend(topics.iter().filter(is_annotated).map(|&topic| Lesson {
                topic,
                corpus,
                meanings: None,
            }));
            if let Some(name) = self.profiles().get(corpus).filter(|_| lessons.len() == before) {
                return Err(Error::Topics(format!("of `{name}` {unannotated}")));
            }
        }
        if lessons.is_empty() {
            return Err(Error::Topics(unannotated.into()));
        }
        check_training_size(&Vec::from_iter(lessons.iter().map(|lesson| lesson.topic)))?;
        if let Some(Comparer(compare)) = &self.comparer {
            for Lesson { topic, meanings, .. } in &mut lessons {
                *meanings =
                    Some(compare(&topic.reference.id, searched(&topic.reference, config), &texts(topic))?);
            }
        }
        Ok(lessons)
    }
}
