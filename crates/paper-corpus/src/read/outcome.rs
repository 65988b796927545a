//! What reading one source gives.

use crate::segment::outline::Outline;
use crate::{Error, Paper, PassedOver, Place, Reader, Result, Section, Segmented};

pub(crate) const NO_TEXT: &str = "no title, abstract or body text was found";

pub(crate) enum Outcome {
    Paper(Place, Box<Segmented>),
    PassedOver(PassedOver),
}

impl Outcome {
    pub fn paper(place: Place, segmented: Segmented) -> Self {
        Self::Paper(place, Box::new(segmented))
    }

    /// For callers who hear only of papers and errors.
    pub fn strictly(outcome: Result<Self>) -> Option<Result<(Place, Segmented)>> {
        match outcome {
            Ok(Self::Paper(place, segmented)) => Some(Ok((place, *segmented))),
            Ok(Self::PassedOver(passed)) => passed.into_error().map(Err),
            Err(error) => Some(Err(error)),
        }
    }
}

impl From<PassedOver> for Outcome {
    fn from(passed: PassedOver) -> Self {
        Self::PassedOver(passed)
    }
}

pub(crate) fn has_text(paper: &Paper) -> bool {
    !paper.title.is_empty() || Section::BODY.iter().any(|&section| !paper.section(section).is_empty())
}

impl Reader {
    /// Segments one paper's source. A source with no text is an error, since rating it would mislead.
    pub(crate) fn segment_source(&self, id: String, outline: Outline, place: &Place) -> Result<Segmented> {
        let segment =
            if self.keeps_full_text { crate::segment::segment_in_full } else { crate::segment::segment };
        let segmented = segment(id, outline, &self.rules);
        if has_text(&segmented.paper) { Ok(segmented) } else { Err(Error::invalid(place.clone(), NO_TEXT)) }
    }
}

impl Segmented {
    /// A paper that came already divided into sections.
    pub(crate) fn bare(paper: Paper) -> Self {
        Self { paper, ..Self::default() }
    }
}
