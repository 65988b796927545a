//! A linker as a model file.

use std::path::Path;

use burn::tensor::Device;
use matchpyramid::MatchPyramid;
use paper_corpus::scisumm::Facet;
use paper_train::{FileKind, ModelFile, ModelFileError, Precision};
use serde::{Deserialize, Serialize};
use text_baselines::DenseLogistic;

use super::facets::FacetModel;
use super::features::{FEATURES, Features};
use super::matcher::{self, Matchers};
use super::meanings;
use super::profiles::check_names;
use super::{Linker, LinkerConfig};
use crate::store::{put_sparse, take_sparse};
use crate::{Error, Result};

pub(crate) const BUILT_IN: &[u8] = include_bytes!("../../models/linker.safetensors");
const FILE: FileKind = FileKind::new("citation linking");
/// The `features_version` of a file that cannot be read without its list of features. The first release, which
/// reads no list, refuses it by this number.
const NAMED_FEATURES: u32 = 2;
/// That of a file with profiles, an encoder's ranker, or the setting `appendices` or `later_placeholders`.
const LATEST: u32 = 3;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EncoderPart {
    features: Vec<String>,
    ranker: DenseLogistic,
}

impl Linker {
    /// The model that ships with the crate. Its card is in `docs/linker-results.md` in the repository.
    pub fn built_in(device: &Device) -> Result<Self> {
        Self::from_bytes("the built-in linker", BUILT_IN, device)
    }

    /// Reads a model file, which may have been trained on any backend.
    pub fn load(path: impl AsRef<Path>, device: &Device) -> Result<Self> {
        FILE.load(path, |file| Self::restore(file, device)).map_err(Error::of_file)
    }

    /// Reads a model file's content. Errors call it `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], device: &Device) -> Result<Self> {
        FILE.from_bytes(name, bytes, |file| Self::restore(file, device)).map_err(Error::of_file)
    }

    /// Writes one safetensors file that holds all that the model needs. If that fails, an older file at
    /// `path` stays whole. The choice of a profile or an encoder is not saved.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        FILE.save(path, Precision::F32, |file| self.store(file)).map_err(Error::of_file)
    }

    fn store(&self, file: &mut ModelFile) -> std::result::Result<(), ModelFileError> {
        let names = self.features.names();
        let has_later_setting = self.config.appendices || self.config.later_placeholders;
        if has_later_setting || !self.profiles.is_empty() || self.encoder_ranker.is_some() {
            let part = |ranker| EncoderPart { features: meanings::NAMES.map(String::from).into(), ranker };
            file.put("features_version", &LATEST)?;
            file.put("profiles", &self.profiles)?;
            file.put("encoder", &self.encoder_ranker.clone().map(part))?;
        } else {
            file.put("features_version", &if FEATURES.is_first(&names) { 1 } else { NAMED_FEATURES })?;
        }
        file.put(FEATURES.field, &names)?;
        file.put("config", &self.config)?;
        file.put("rarity", &self.rarity)?;
        file.put("ranker", &self.ranker)?;
        put_sparse(&self.facets.terms, "facet_terms", file)?;
        put_sparse(&self.facets.model, "facets", file)?;
        file.put("matchers", &self.matchers.0.len())?;
        for (index, network) in self.matchers.0.iter().enumerate() {
            network.store(&format!("matcher_{index}"), file)?;
        }
        Ok(())
    }

    fn restore(file: &mut ModelFile, device: &Device) -> std::result::Result<Self, ModelFileError> {
        let version: u32 = file.take("features_version")?;
        if !(1..=LATEST).contains(&version) {
            let cause = format!("it needs version {version} of the features, and this release has {LATEST}");
            return Err(ModelFileError::Foreign(cause));
        }
        let features = Features(FEATURES.take(file)?);
        let config: LinkerConfig = file.take("config")?;
        config.check().map_err(ModelFileError::damaged)?;
        let ranker: DenseLogistic = file.take("ranker")?;
        let networks: usize = file.take("matchers")?;
        let facets =
            FacetModel { terms: take_sparse("facet_terms", file)?, model: take_sparse("facets", file)? };
        let profiles = file.take::<Option<Vec<String>>>("profiles")?.unwrap_or_default();
        check_names(&profiles).map_err(ModelFileError::damaged)?;
        let encoder: Option<EncoderPart> = file.take("encoder")?;
        let mut names = encoder.iter().flat_map(|part| &part.features);
        if let Some(name) = names.find(|name| !meanings::NAMES.contains(&name.as_str())) {
            return Err(ModelFileError::Unknown { what: FEATURES.noun, name: name.clone() });
        }
        let width = features.width(profiles.len());
        let fits = |part: &EncoderPart| {
            part.features == meanings::NAMES && part.ranker.width() == width + meanings::NAMES.len()
        };
        let shapes = [ranker.width(), facets.model.labels(), facets.model.width()];
        if shapes != [width, Facet::ALL.len(), facets.terms.width()]
            || networks > matcher::FOLDS
            || !encoder.iter().all(fits)
        {
            return Err(ModelFileError::damaged("its parts do not fit each other"));
        }
        let rarity = file.take("rarity")?;
        let networks = (0..if features.need_networks() { networks } else { 0 })
            .map(|index| MatchPyramid::restore(&format!("matcher_{index}"), file, device));
        Ok(Self {
            config,
            features,
            rarity,
            matchers: Matchers(networks.collect::<std::result::Result<_, _>>()?),
            ranker,
            encoder_ranker: encoder.map(|part| part.ranker),
            facets,
            profiles,
            profile: None,
            comparer: None,
        })
    }
}
