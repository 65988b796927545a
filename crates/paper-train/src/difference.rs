//! Naming how two sets of settings differ.

use serde::Serialize;
use serde_json::Value;

/// Says why a run cannot be resumed: each setting that a stored run has otherwise than the one asked for, as in "`train.epochs` was 4 and is
/// now 8". `None` if they agree.
pub fn differences<T: Serialize>(stored: &T, asked: &T) -> Option<String> {
    let [stored, asked] = [stored, asked].map(|settings| serde_json::to_value(settings).unwrap_or_default());
    let mut found = Vec::new();
    compare("", &stored, &asked, &mut found);
    (!found.is_empty()).then(|| found.join("; "))
}

fn compare(path: &str, stored: &Value, asked: &Value, found: &mut Vec<String>) {
    match (stored, asked) {
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                compare(&path, &stored[key], &asked[key], found);
            }
        }
        _ if stored != asked => found.push(format!("`{path}` was {stored} and is now {asked}")),
        _ => {}
    }
}
