//! Words that tell a person's name from the rest of an author block.

use super::lists::lists;

/// Starts of words that name an organisation or a field.
const AFFILIATION_STEMS: &str = "universi univerz institu istitut departm departam départ dipartim laborat facult
    fakult academ polytech politec technolog technisch technical research scien engineer comput informat mathemat
    physics statisti corporat foundation observator hospital national internat intelligen robotic linguisti
    collaborat consorti correspond independent affiliat electri medic biolog chemis chemic astron astrop
    econom hochschul";

/// Whole words that name an organisation or a place, and are rare in people's names.
const AFFILIATION_WORDS: &str = "of for the at in on school college center centre centro lab labs group team division
    dept univ inst inc ltd llc corp gmbh company ai ml nlp tech systems learning vision data language école ecole
    google deepmind microsoft facebook meta amazon aws apple nvidia openai anthropic ibm intel adobe baidu tencent
    alibaba huawei bytedance samsung salesforce yahoo uber netflix brain inria cnrs mila eth epfl mit csail cmu
    ucla uc nyu kaist riken caltech stanford berkeley princeton harvard tsinghua mellon planck usa uk united
    kingdom states republic china canada germany france japan korea australia switzerland india italy spain
    hugging kuaishou meituan sensetime megvii qualcomm toyota sony naver kakao
    netherlands singapore beijing shanghai zurich zürich california massachusetts street road avenue campus
    equal contribution email e-mail student senior address project page arts studies
    mathématiques cambridge oxford seattle pittsburgh toronto montreal montréal london tokyo seoul shenzhen
    hangzhou";

/// Of the words above, those that people bear too.
const ALSO_NAMES: &str =
    "France India China Mit Street Berkeley Stanford Mellon Planck Sony Uber London Oxford Arts";

/// Places and organisations of two words, each of which could be a name.
const PLACES: &str = "New York, San Francisco, San Diego, San Jose, Los Angeles, Los Alamos, Mountain View, Palo Alto,
    Menlo Park, Santa Barbara, Santa Clara, Santa Cruz, Ann Arbor, Chapel Hill, Hong Kong, Tel Aviv, Abu Dhabi,
    New Delhi, New Zealand, Saudi Arabia, Johns Hopkins, Carnegie Mellon, Max Planck, Jane Street, Morgan Stanley,
    Capital One, KU Leuven, TU Darmstadt, TU Delft, TU Wien, TU Berlin, TU Munich, LMU Munich, UT Austin";

const PARTICLES: &str =
    "van von der den de del della delle dei degli di da das do dos du la le ten ter te al el bin
    ibn ben zu zur af av y e i op het 't van't los las dal dalla dela vom ud ul";

fn lists_word(words: &str, word: &str) -> bool {
    lists(words, &word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase())
}

pub(in crate::read::latex) fn is_affiliation_word(word: &str) -> bool {
    // "Ai" and "In" are names; "AI" and "in" are not.
    let is_short_name = ["Ai", "In", "On", "The", "Page", "Mila", "Brain", "Meta", "Senior"].contains(&word);
    let lower = word.to_lowercase();
    !is_short_name && lists_word(AFFILIATION_WORDS, word)
        || AFFILIATION_STEMS.split_whitespace().any(|stem| lower.starts_with(stem))
}

pub(in crate::read::latex) fn is_also_name(word: &str) -> bool {
    lists(ALSO_NAMES, word)
}

pub(in crate::read::latex) fn is_place(words: &[&str]) -> bool {
    PLACES.split(',').any(|place| place.split_whitespace().eq(words.iter().copied()))
}

pub(in crate::read::latex) fn is_institution(word: &str) -> bool {
    ["Universi", "Institu", "Department"].iter().any(|stem| word.starts_with(stem))
}

/// A lower-case part of a name.
pub(in crate::read::latex) fn is_particle(word: &str) -> bool {
    lists(PARTICLES, word)
}

pub(in crate::read::latex) fn is_suffix(word: &str) -> bool {
    lists_word("jr sr ii iii iv", word)
}

/// A grade of the IEEE, which stands between names.
pub(in crate::read::latex) fn is_membership(word: &str) -> bool {
    lists_word("member fellow ieee", word)
}

/// A title or a degree, which is no part of a name.
pub(in crate::read::latex) fn is_title(word: &str) -> bool {
    lists("Dr. Dr Prof. Prof Professor Mr. Mrs. Ms. PhD Ph.D. Ph.D M.D. MSc By by", word)
}

/// A word that stands in for hidden names.
pub(in crate::read::latex) fn is_placeholder_word(word: &str) -> bool {
    lists_word("anonymous anonymized anonymised submission double-blind", word)
}
