//! Equal classes, as the MHCNN paper's corpus has them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::Corpus;
use crate::{Error, Paper, Result};

impl Corpus {
    /// As many accepted as rejected papers of each year, so that chance has an accuracy of one half and a paper's
    /// year says nothing. Its name gains `-balanced`.
    ///
    /// The draw depends on the ids alone. It is made within each fold, or each part of a fixed split, so every part of
    /// every round is balanced too. Papers without a label are left out.
    ///
    /// # Errors
    /// If no year has both classes.
    pub fn balanced(mut self) -> Result<Self> {
        let mut groups = BTreeMap::<_, [Vec<&Paper>; 2]>::new();
        for paper in &self.papers {
            let Some(accepted) = paper.accepted else { continue };
            let part = paper.split.map_or_else(|| paper.fold(), |split| split as usize);
            groups.entry((paper.year, part)).or_default()[usize::from(accepted)].push(paper);
        }
        let mut kept = FxHashSet::default();
        for classes in groups.into_values() {
            let rarer = classes[0].len().min(classes[1].len());
            for mut class in classes {
                class.sort_by_cached_key(|paper| lot(&paper.id));
                kept.extend(class[..rarer].iter().map(|paper| paper.id.clone()));
            }
        }
        if kept.is_empty() {
            let cause = "cannot be balanced, since no year has accepted and rejected papers in one fold";
            return Err(Error::invalid(self.source, cause));
        }
        self.retain(|paper| kept.contains(&paper.id));
        self.name.push_str("-balanced");
        Ok(self)
    }
}

fn lot(id: &str) -> [u8; 32] {
    Sha256::digest(id.as_bytes()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn papers() -> Vec<Paper> {
        let paper = |at: u16| {
            let year = 2020 + at % 2;
            let mut paper = Paper::new(format!("p{at}")).with_decision((at % 7 < 2) == (year == 2020));
            paper.year = Some(year);
            paper
        };
        (0..700).map(paper).collect()
    }

    #[test]
    fn every_part_has_equal_classes_in_each_year() {
        let corpus = Corpus::new("all", papers()).unwrap().balanced().unwrap();
        // Two sevenths of each year are of its rarer class.
        assert_eq!((corpus.name(), corpus.papers().len()), ("all-balanced", 400));
        let parts = corpus.round(3).unwrap();
        for part in [parts.train, parts.validation, parts.test] {
            for year in [2020, 2021] {
                let count =
                    |label| part.iter().filter(|p| (p.year, p.accepted) == (Some(year), Some(label))).count();
                assert_eq!(count(true), count(false));
            }
        }
    }

    #[test]
    fn the_order_of_the_papers_does_not_change_the_draw() {
        let drawn = |papers| Corpus::new("all", papers).unwrap().balanced().unwrap().into_papers();
        let mut backwards = drawn(papers().into_iter().rev().collect());
        backwards.reverse();
        assert_eq!(backwards, drawn(papers()));
    }

    #[test]
    fn one_class_is_refused() {
        let corpus = Corpus::new("one", vec![Paper::new("a").with_decision(true)]).unwrap();
        assert!(corpus.balanced().unwrap_err().to_string().starts_with("one: cannot be balanced"));
    }
}
