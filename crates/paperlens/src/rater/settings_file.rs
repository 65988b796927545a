//! A TOML file of settings, laid over a preset.

use std::path::Path;

use paper_corpus::Place;
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use crate::{Error, RaterConfig, RaterKind, Result};

impl RaterConfig {
    /// Reads settings from a TOML file whose keys are this type's fields. What the file leaves out is as in
    /// the preset of `kind`, or else of the kind that the file names, or else of the default kind. A relative
    /// `vectors` path starts from the file's folder.
    pub fn read(path: impl AsRef<Path>, kind: Option<RaterKind>) -> Result<Self> {
        let path = path.as_ref();
        let text = paper_corpus::read_text(path)?;
        let fault = |offset: usize, cause: String| {
            Error::invalid(
                Place::line(path, text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1),
                cause,
            )
        };
        let syntax =
            |error: toml::de::Error| fault(error.span().map_or(0, |span| span.start), error.message().into());
        let mut keys = Vec::new();
        collect_keys(DeTable::parse(&text).map_err(syntax)?.get_ref(), &[], &mut keys);
        keys.sort();
        let file: toml::Value = toml::from_str(&text).map_err(syntax)?;

        let named = file.get("kind").and_then(toml::Value::as_str).and_then(|name| name.parse().ok());
        let mut config = Self::new(kind.or(named).unwrap_or_default());
        // One setting at a time, so that a fault is traced to its line.
        for (offset, key) in keys {
            let value = key.iter().try_fold(&file, |table, name| table.get(name));
            config = config.with_setting(&key, value).map_err(|cause| fault(offset, cause))?;
        }
        config.vectors = config.vectors.map(|vectors| path.parent().unwrap_or(path).join(vectors));
        Ok(config)
    }

    fn with_setting(&self, key: &[String], value: Option<&toml::Value>) -> std::result::Result<Self, String> {
        let about = |cause: &dyn std::fmt::Display| format!("setting `{}`: {cause}", key.join("."));
        let mut all = serde_json::to_value(self).map_err(|cause| about(&cause))?;
        // These are not serialised while they have their first values.
        all["tokenizer"] = json!(self.tokenizer);
        all["skip_repeats"] = json!(self.skip_repeats);
        if self.can_learn_scores() {
            all["score_weight"] = json!(self.score_weight);
        }
        if self.kind() == RaterKind::Stacked {
            all["members"] = json!(self.members);
            all["linear_c"] = json!(self.linear_c);
            all["rare_phrases"] = json!(self.rare_phrases);
        }
        if let Some(train) = all.get_mut("train") {
            train["averaging"] = json!(self.train.averaging);
            train["stretch_above"] = json!(self.train.stretch_above);
            train["sparse_embeddings"] = json!(self.train.sparse_embeddings);
            train["pass_memory_mb"] = json!(self.train.pass_memory_mb);
        }
        let mut slot = &mut all;
        for name in key {
            let Value::Object(table) = slot else { return Err(about(&"expected a value, not a table")) };
            let known = table.keys().cloned().collect::<Vec<_>>().join(", ");
            let unknown = || {
                about(&format_args!("the kind `{}` has no `{name}`; expected one of {known}", self.kind()))
            };
            slot = table.get_mut(name).ok_or_else(unknown)?;
        }
        // JSON would turn it into null, which an optional setting accepts.
        if let Some(number) = value.and_then(toml::Value::as_float).filter(|number| !number.is_finite()) {
            return Err(about(&format_args!("{number} is not a finite number")));
        }
        *slot = serde_json::to_value(value).map_err(|cause| about(&cause))?;
        let config: Self = serde_json::from_value(all).map_err(|cause| about(&cause))?;
        if config.kind() != self.kind() {
            return Err(about(&format_args!(
                "the file says `{}`, but `{}` was asked for",
                config.kind(),
                self.kind()
            )));
        }
        config.check().map_err(|cause| cause.to_string())?;
        Ok(config)
    }
}

/// The offset and the full name of each value.
fn collect_keys(table: &DeTable, prefix: &[String], keys: &mut Vec<(usize, Vec<String>)>) {
    for (name, value) in table {
        let key = [prefix, &[name.get_ref().to_string()]].concat();
        match value.get_ref() {
            DeValue::Table(inner) => collect_keys(inner, &key, keys),
            _ => keys.push((name.span().start, key)),
        }
    }
}
