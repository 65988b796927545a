//! What a linker has to beat.

use paper_corpus::scisumm::{Answer, Facet, Topic, terms, with_placeholders};
use text_baselines::Bm25Settings;

use super::scores::best_first;
use super::text::texts;

/// For each citance, the two sentences that BM25 ranks highest, and always "method".
pub(crate) fn bm25_answers(topic: &Topic) -> Vec<Answer> {
    let sentences = &topic.reference.sentences;
    let read = |text: &str| terms(&with_placeholders(text));
    let index = Bm25Settings::default().index(sentences.iter().map(|sentence| read(&sentence.text)));
    let best =
        |citance| best_first(&index.scores(read(citance))).into_iter().take(2).map(|at| sentences[at].sid);
    texts(topic).into_iter().map(|citance| Answer::new(best(citance), [Facet::Method])).collect()
}
