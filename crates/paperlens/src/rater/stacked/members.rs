//! The members that a stack can have.

use crate::named::Catalogue;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Member {
    Mhcnn,
    Ngrams,
    Authors,
    Makeup,
}

pub(crate) const MEMBERS: Catalogue<Member> = Catalogue {
    field: "members",
    noun: "stack member",
    entries: &[
        ("mhcnn", Member::Mhcnn),
        ("n-grams", Member::Ngrams),
        ("authors", Member::Authors),
        ("make-up", Member::Makeup),
    ],
    first: 4,
};

/// Members with their names.
pub(crate) type Members = Vec<(&'static str, Member)>;
