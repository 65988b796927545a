//! The rules for text whose structure was typed or recovered from pages: Markdown, plain text, TEI and PDF.
//!
//! Each of those readers cuts its source into [`Piece`]s. All that follows is done here, once for them all.

mod asides;
mod buried;
mod front;
mod glyphs;
mod hyphens;
mod labels;
mod levels;
pub(crate) mod line_numbers;
pub(crate) mod notices;
pub(crate) mod numbering;
mod piece;
mod promotion;
mod repeats;
mod run_on;
pub(crate) mod shape;
mod tidy;

pub(crate) use hyphens::Hyphens;
pub(crate) use labels::{is_numbered, role, without_number};
pub(crate) use piece::{Kind, Origin, Piece, RAISED};

use crate::segment::bibliography::Entry;
use crate::segment::outline::Outline;

/// Completes what a reader knows of a paper with its body, and with the title and authors if they are among it.
pub(crate) fn outline(mut known: Outline, mut pieces: Vec<Piece>, mut origin: Origin) -> Outline {
    glyphs::mend(&mut pieces, &mut known);
    let entries = pieces.extract_if(.., |piece| piece.kind == Kind::Entry);
    known.bibliography.extend(entries.map(|piece| Entry::printed(&piece.text)));
    repeats::remove_running_headers(&mut pieces);
    let (mut pieces, were_buried) = buried::uncover(pieces);
    if were_buried && origin == Origin::Typed {
        origin = Origin::Converted;
    }
    pieces = promotion::promote_abstract(pieces);
    if origin != Origin::Layout {
        pieces = promotion::promote_lines(pieces);
        front::take(&mut pieces, &mut known);
    }
    if were_buried {
        pieces = pieces.iter().flat_map(asides::cut_out).collect();
        repeats::remove_second_copies(&mut pieces);
    }
    known.body = levels::blocks(tidy::prose(&pieces, origin));
    known
}

/// Whether headings of the body stand inside these paragraphs.
pub(crate) fn has_buried_headings(pieces: &[Piece]) -> bool {
    buried::uncover(pieces.to_vec()).1
}
