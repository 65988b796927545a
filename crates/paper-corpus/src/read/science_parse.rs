//! The JSON that AllenAI's Science Parse makes of a PDF.
//!
//! PeerRead and ASAP-Review keep the fields under `metadata`; the Science Parse server has them at the top.

use serde_json::Value;

use super::plain_text;
use crate::segment::outline::Outline;
use crate::{Error, Place, Result};

pub(crate) fn outline(value: &Value, place: &Place) -> Result<Outline> {
    let fields = value.get("metadata").filter(|fields| fields.is_object()).unwrap_or(value);
    if ["sections", "abstractText"].iter().all(|key| fields.get(key).is_none()) {
        return Err(Error::invalid(
            place.clone(),
            "not Science Parse output: it has no `sections` or `abstractText`",
        ));
    }
    let wrong =
        |key: &str, expected: &str| Error::invalid(place.clone(), format!("`{key}` must be {expected}"));
    let text = |value: &Value, key: &str| match value {
        Value::Null => Ok(String::new()),
        _ => value.as_str().map(str::to_owned).ok_or_else(|| wrong(key, "a string")),
    };
    let list = |key: &str| match &fields[key] {
        Value::Null => Ok(&[][..]),
        value => value.as_array().map(Vec::as_slice).ok_or_else(|| wrong(key, "a list")),
    };

    // Science Parse misses headings, takes table rows for them and keeps captions, so its sections are read
    // as the text from a PDF that they are.
    let mut body = String::new();
    for (index, section) in list("sections")?.iter().enumerate() {
        if !section.is_object() {
            return Err(wrong(&format!("sections[{index}]"), "an object"));
        }
        for key in ["heading", "text"] {
            body += &text(&section[key], &format!("sections[{index}].{key}"))?;
            body += "\n\n";
        }
    }
    let name = |author: &Value| text(author.get("name").unwrap_or(author), "authors[]");
    let known = Outline {
        title: text(&fields["title"], "title")?,
        authors: list("authors")?.iter().map(name).collect::<Result<_>>()?,
        abstract_paragraphs: vec![text(&fields["abstractText"], "abstractText")?],
        ..Outline::default()
    };
    Ok(plain_text::outline_of_body(known, &body))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::HeadingRules;
    use crate::segment::segment;

    #[test]
    fn both_layouts_give_one_paper() {
        let fields = |author: Value| {
            json!({"title": "Snails", "authors": [author], "abstractText": "We count.", "sections": [
                {"heading": "1 INTRODUCTION", "text": "Snails roam (Sample, 2001).\nFigure 1: A snail."},
                {"heading": "2 CONCLUSION", "text": "They rest in"},
                {"heading": "1. damp corners", "text": null},
                {"heading": "A PROOFS", "text": "This is by induction."},
            ]})
        };
        for value in
            [json!({"metadata": fields(json!("Ada Example"))}), fields(json!({"name": "Ada Example"}))]
        {
            let paper =
                segment("p".into(), outline(&value, &Place::file("p")).unwrap(), &HeadingRules::default())
                    .paper;
            let found = crate::Section::ALL.map(|section| paper.section(section).join("|"));
            assert_eq!(found[..6], ["Snails", "Ada Example", "We count.", "Snails roam <cite>.", "", ""]);
            assert!(found[6].starts_with("They rest in") && !found[6].contains("induction"));
        }
    }

    #[test]
    fn a_wrong_field_is_named() {
        for (value, message) in [
            (json!([1]), "p.json: not Science Parse output: it has no `sections` or `abstractText`"),
            (json!({"sections": 3}), "p.json: `sections` must be a list"),
            (json!({"sections": [{}, {"text": 3}]}), "p.json: `sections[1].text` must be a string"),
        ] {
            assert_eq!(outline(&value, &Place::file("p.json")).unwrap_err().to_string(), message);
        }
    }
}
