//! Reviewers' ratings, as tables and exports spell them.

use serde_json::Value;

use super::decision::is_blank;

/// Every rating in a value; `None` if any part of it is something else.
pub(super) fn in_value(value: &Value) -> Option<Vec<f64>> {
    match value {
        Value::Null => Some(Vec::new()),
        Value::Number(number) => Some(vec![number.as_f64()?]),
        Value::String(text) => in_text(text),
        Value::Array(items) => Some(items.iter().map(in_value).collect::<Option<Vec<_>>>()?.concat()),
        Value::Object(members) => in_value(members.get("value")?),
        Value::Bool(_) => None,
    }
}

fn in_text(text: &str) -> Option<Vec<f64>> {
    let text = text.trim();
    if is_blank(text) {
        return Some(Vec::new());
    }
    // OpenReview explains a rating after a colon, and a lone comma between digits is a decimal mark.
    let (rating, _explanation) = text.split_once(": ").unwrap_or((text, ""));
    if let Some(rating) = number(&rating.replacen(',', ".", 1)) {
        return Some(vec![rating]);
    }
    let is_separator = |mark: char| mark.is_whitespace() || ";,|[]()'\"".contains(mark);
    text.split(is_separator).filter(|part| !part.is_empty()).map(number).collect()
}

fn number(text: &str) -> Option<f64> {
    text.replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn usual_spellings_are_read() {
        let cases: [(Value, &[f64]); 10] = [
            (json!(6.5), &[6.5]),
            (json!(" 6,5 "), &[6.5]),
            (json!("−1"), &[-1.0]),
            (json!("4;5;6"), &[4.0, 5.0, 6.0]),
            (json!("4,5,6"), &[4.0, 5.0, 6.0]),
            (json!("[3, 8]"), &[3.0, 8.0]),
            (json!("8: accept, good paper"), &[8.0]),
            (json!([{"value": 3}, "5: marginal", null]), &[3.0, 5.0]),
            (json!("N/A"), &[]),
            (json!("[]"), &[]),
        ];
        for (value, expected) in cases {
            assert_eq!(in_value(&value).as_deref(), Some(expected), "{value}");
        }
        for value in [json!("good"), json!("7/10"), json!("inf"), json!(true), json!([4, "high"])] {
            assert_eq!(in_value(&value), None, "{value}");
        }
    }
}
