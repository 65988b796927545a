//! The model's shape, from its `config.json`.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, Deserialize)]
pub(crate) struct Config {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub intermediate_size: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    #[serde(default = "usual_epsilon")]
    pub layer_norm_eps: f64,
}

/// What decides whether the model computes as BERT does. It is read first, since other kinds name their sizes
/// differently.
#[derive(Deserialize)]
struct Kind {
    model_type: Option<String>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
    #[serde(default)]
    is_decoder: bool,
}

fn usual_epsilon() -> f64 {
    1e-12
}

impl Config {
    pub fn parse(json: &str) -> Result<Self, String> {
        let kind: Kind = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
        let settings = [
            ("model_type", kind.model_type, "bert"),
            ("hidden_act", kind.hidden_act, "gelu"),
            ("position_embedding_type", kind.position_embedding_type, "absolute"),
            ("is_decoder", Some(kind.is_decoder.to_string()), "false"),
        ];
        for (name, found, supported) in settings {
            if let Some(found) = found.filter(|found| found != supported) {
                return Err(format!("its `{name}` is `{found:.40}`, and only `{supported}` is supported"));
            }
        }
        let config: Self = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
        config.check()?;
        Ok(config)
    }

    pub fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }

    fn check(&self) -> Result<(), String> {
        let sizes = [
            ("vocab_size", self.vocab_size, 1),
            ("hidden_size", self.hidden_size, 1),
            ("num_hidden_layers", self.num_hidden_layers, 1),
            ("num_attention_heads", self.num_attention_heads, 1),
            ("intermediate_size", self.intermediate_size, 1),
            ("type_vocab_size", self.type_vocab_size, 1),
            // One token, between the two that open and close every text.
            ("max_position_embeddings", self.max_position_embeddings, 3),
        ];
        if let Some((name, _, least)) = sizes.into_iter().find(|(_, size, least)| size < least) {
            return Err(format!("its `{name}` must be at least {least}"));
        }
        if !self.hidden_size.is_multiple_of(self.num_attention_heads) {
            return Err("its `hidden_size` is not a multiple of its `num_attention_heads`".into());
        }
        if !(1e-30..=1.0).contains(&self.layer_norm_eps) {
            return Err("its `layer_norm_eps` must be from 1e-30 to 1".into());
        }
        Ok(())
    }
}
