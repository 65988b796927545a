//! The way from text to the entries of a vocabulary. A saved model is useless if it changes.

use std::fs;

use paper_corpus::{author_key, fold_to_ascii, stem, tokens};
use serde_json::{Value, json};

use crate::saved::saved;

const SENTENCES: [&str; 16] = [
    "We Fine-Tuned BERT-Large, ResNet50 and GPT‑4o (twice!); didn't we?",
    "Accuracy rose 3.14% to 91.5, from 1,024 runs of v1.2.3 at 1e-4 and .5 or 2.",
    "See <cite>, <cite>; Figure <ref>, <math>-way and <url>, but not <other>, <CITE> or a<b.",
    "Raw [5], [1-3], (Example et al., 2019), $x^2$ and https://example.org/a_b?c=d stay raw.",
    "Schütze’s naïve café, NAÏVE nai\u{308}ve Hajič, Søgaard, Łukasz, Straße and İstanbul.",
    "Eﬃcient ﬁne‐grained co\u{ad}de — state–of–the–art “quotes” ‘too’ … ＡＢＣ１２３ ½ x² Ⅳ ™",
    "α-divergence, β₂, ΣΟΦΟΣ, µm, Ångström, 37°C, 5×5 and ∑ ≤ ∞",
    "深度学习模型。 ニューラル ネット, 신경망, Нейронные Сети, شبكة عصبية, तंत्रिका जाल, ภาษาไทย",
    "snake_case camelCase kebab-case dotted.name a/b a\\b C++ C# F1@10 R&D #tag @name",
    "Tabs\tand\nlines\r\nno\u{a0}break zero\u{200b}width join\u{200d}er",
    "Good 👍🏽 or bad 😞?! :-) <3",
    "generalization generalizations generously relational conditionally studies studied studying",
    "caresses ponies ties agreed feed hopping hoping falling sized happy skies dying news",
    "communism arsenal consigned knackeries embeddings parsers parsing corpora analyses",
    " …—! ",
    "",
];

const NAMES: [&str; 10] = [
    "Ada Example",
    "  ADA   EXAMPLE* ",
    "Example, Ada B.",
    "Zoë A. Example-Sample†",
    "Łukasz Søren d'Exemple, Jr.",
    "İsmail Örnek1,2",
    "Jose\u{301} Eﬃe van der Straße",
    "王 小明",
    "Анна Пример",
    "*",
];

fn of_sentence(text: &str) -> Value {
    let words: Vec<_> = tokens(text).map(|token| token.text).collect();
    let spans: Vec<_> = tokens(text).map(|token| [token.span.start, token.span.end]).collect();
    let stems: Vec<_> = words.iter().map(|word| stem(word)).collect();
    json!({"text": text, "tokens": words, "spans": spans, "stems": stems, "ascii": fold_to_ascii(text)})
}

fn of_name(name: &str) -> Value {
    json!({"name": name, "key": author_key(name)})
}

#[test]
fn tokens_stems_and_author_keys_are_those_of_preprocessing_1() {
    let now: Vec<Value> = SENTENCES.map(of_sentence).into_iter().chain(NAMES.map(of_name)).collect();
    let record = saved("preprocessing-1.jsonl", |path| {
        let lines: String = now.iter().map(|entry| format!("{entry}\n")).collect();
        fs::write(path, lines).unwrap();
    });
    let record = fs::read_to_string(record).unwrap();
    assert_eq!(record.lines().count(), now.len());
    for (line, entry) in record.lines().zip(&now) {
        assert_eq!(entry, &serde_json::from_str::<Value>(line).unwrap());
    }
}
