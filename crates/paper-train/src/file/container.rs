//! A model as one safetensors file.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::Path;

use attn_cnn::ParamSource;
use burn::tensor::{Device, TensorData};
use safetensors::tensor::TensorView;
use safetensors::{SafeTensorError, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::error::{FORMAT_VERSION, ModelFileError};
use super::tensors::{Precision, decode, encode};

/// The one key of safetensors' metadata that we use. Several would be written in a random order.
const KEY: &str = "paperlens";
const TASK: &str = "task";
const PREPROCESSING: &str = "preprocessing_version";

/// Named JSON fields and named `f32` or `u32` tensors: everything that a model needs.
#[derive(Debug, Clone, Default)]
pub struct ModelFile {
    fields: BTreeMap<String, Value>,
    tensors: BTreeMap<String, TensorData>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    /// SHA-256 of the file from the end of this value on. It comes first, so that is nearly all.
    checksum: String,
    format_version: u64,
    fields: BTreeMap<String, Value>,
}

/// Holds the checksum's place until the rest is written.
const BLANK: &str = "0000000000000000000000000000000000000000000000000000000000000000";

impl ModelFile {
    /// An empty file that says what it is for, such as "rating", and how its model's text is prepared.
    pub fn for_task(task: &str, preprocessing_version: u32) -> Self {
        let fields = [(TASK, task.into()), (PREPROCESSING, preprocessing_version.into())];
        Self { fields: fields.map(|(name, value)| (name.to_owned(), value)).into(), ..Self::default() }
    }

    /// Refuses the file unless [`for_task`](Self::for_task) began it with the same values.
    pub fn require_task(mut self, task: &str, preprocessing_version: u32) -> Result<Self, ModelFileError> {
        let found: String = self.take(TASK)?;
        if found != task {
            return Err(ModelFileError::Task { found, needed: task.to_owned() });
        }
        match self.take(PREPROCESSING)? {
            found if found == preprocessing_version => Ok(self),
            found => Err(ModelFileError::Preprocessing { found, needed: preprocessing_version }),
        }
    }

    /// Stores a field.
    pub fn put(&mut self, name: &str, value: &impl Serialize) -> Result<(), ModelFileError> {
        self.fields.insert(name.to_owned(), serde_json::to_value(value).map_err(ModelFileError::damaged)?);
        Ok(())
    }

    /// Takes a field out. An absent one reads as JSON's null, which suits an `Option`.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, ModelFileError> {
        let value = self.fields.remove(name).unwrap_or_default();
        serde_json::from_value(value)
            .map_err(|cause| ModelFileError::damaged(format!("field `{name}`: {cause}")))
    }

    /// Stores tensors as `{group}.{name}`.
    pub fn put_tensors(&mut self, group: &str, tensors: impl IntoIterator<Item = (String, TensorData)>) {
        self.tensors.extend(tensors.into_iter().map(|(name, data)| (format!("{group}.{name}"), data)));
    }

    /// Takes a group's tensors out, under their names within it.
    pub fn take_tensors(&mut self, group: &str) -> BTreeMap<String, TensorData> {
        let prefix = format!("{group}.");
        let found = self.tensors.extract_if(.., |name, _| name.starts_with(&prefix));
        found.map(|(name, data)| (name[prefix.len()..].to_owned(), data)).collect()
    }

    /// Stores a network: what it is built from under the field `name`, and its weights in the group `name`.
    pub fn put_network(
        &mut self,
        name: &str,
        header: &impl Serialize,
        weights: BTreeMap<String, TensorData>,
    ) -> Result<(), ModelFileError> {
        self.put_tensors(name, weights);
        self.put(name, header)
    }

    /// Takes out what [`put_network`](Self::put_network) put in, and lets `build` make the network of it.
    pub fn take_network<H: DeserializeOwned, M, E: std::fmt::Display>(
        &mut self,
        name: &str,
        device: &Device,
        build: impl FnOnce(H, ParamSource) -> Result<M, E>,
    ) -> Result<M, ModelFileError> {
        let header = self.take(name)?;
        let source = ParamSource::stored(self.take_tensors(name), device);
        build(header, source).map_err(ModelFileError::damaged)
    }

    /// The file's content. The same model always gives the same bytes. A value that is not finite is
    /// refused, because it could not be read back.
    pub fn to_bytes(&self, precision: Precision) -> Result<Vec<u8>, ModelFileError> {
        let encoded = self.tensors.iter().map(|(name, data)| encode(name, data, precision));
        let encoded = encoded.collect::<Result<Vec<_>, _>>()?;
        let views = self.tensors.iter().zip(&encoded).map(|((name, data), (dtype, bytes))| {
            Ok((name.clone(), TensorView::new(*dtype, data.shape().as_slice().to_vec(), bytes)?))
        });
        let views =
            views.collect::<Result<BTreeMap<_, _>, SafeTensorError>>().map_err(ModelFileError::damaged)?;
        let header =
            Header { checksum: BLANK.into(), format_version: FORMAT_VERSION, fields: self.fields.clone() };
        let header = serde_json::to_string(&header).map_err(ModelFileError::damaged)?;
        let metadata = HashMap::from([(KEY.to_owned(), header)]);
        let mut bytes = safetensors::serialize(views, Some(metadata)).map_err(ModelFileError::damaged)?;
        let (place, actual) =
            checksum(&bytes, BLANK).ok_or(ModelFileError::damaged("it lacks its checksum"))?;
        bytes[place..][..BLANK.len()].copy_from_slice(actual.as_bytes());
        Ok(bytes)
    }

    /// Reads the file at `path`. One of another kind is refused by its first bytes, however long it is.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ModelFileError> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|mut file| {
            file.by_ref().take(10).read_to_end(&mut bytes)?;
            if begins_as_safetensors(&bytes) { file.read_to_end(&mut bytes) } else { Ok(0) }
        });
        read.map_err(|cause| ModelFileError::Unreadable(cause.to_string()))?;
        Self::from_bytes(&bytes)
    }

    /// Reads a file's content. Its memory is bounded by the size of `bytes`, whatever they claim.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelFileError> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|cause| unreadable(bytes, &cause))?;
        let header = metadata.metadata().as_ref().and_then(|all| all.get(KEY));
        let header =
            header.ok_or(ModelFileError::Foreign("it is another program's safetensors file".into()))?;
        let header: Value = serde_json::from_str(header).map_err(ModelFileError::damaged)?;
        if let Some(version) = header["format_version"].as_u64().filter(|&version| version > FORMAT_VERSION) {
            return Err(ModelFileError::Newer(version));
        }
        let header: Header = serde_json::from_value(header).map_err(ModelFileError::damaged)?;
        let views = SafeTensors::deserialize(bytes).map_err(ModelFileError::damaged)?.tensors();
        if checksum(bytes, &header.checksum).is_none_or(|(_, actual)| actual != header.checksum) {
            return Err(ModelFileError::damaged("its content does not match its checksum"));
        }
        let tensors = views.into_iter().map(|(name, view)| decode(&name, &view).map(|data| (name, data)));
        Ok(Self { fields: header.fields, tensors: tensors.collect::<Result<_, _>>()? })
    }
}

/// Eight bytes of length, and then JSON.
fn begins_as_safetensors(bytes: &[u8]) -> bool {
    bytes.get(8..10) == Some(b"{\"")
}

fn unreadable(bytes: &[u8], cause: &SafeTensorError) -> ModelFileError {
    match bytes.split_first_chunk::<8>() {
        _ if begins_as_safetensors(bytes) => {
            ModelFileError::damaged(format!("it is cut short or changed ({} bytes; {cause})", bytes.len()))
        }
        None | Some((_, [] | [b'{'])) => {
            ModelFileError::Foreign(format!("it has only {} bytes, so it is empty or cut short", bytes.len()))
        }
        _ => ModelFileError::Foreign("it is not a safetensors file".into()),
    }
}

/// Where `stated` stands in the file, and the hash of everything after it.
fn checksum(bytes: &[u8], stated: &str) -> Option<(usize, String)> {
    let place = bytes.windows(BLANK.len()).position(|window| window == stated.as_bytes())?;
    let hash = Sha256::digest(&bytes[place + BLANK.len()..]);
    Some((place, hex::encode(hash)))
}
