//! A model file taken apart and put together by its documentation alone, with a right checksum.

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

#[derive(Debug, Clone)]
pub struct Tensor {
    pub name: String,
    pub dtype: String,
    pub shape: Vec<u64>,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub version: Value,
    pub fields: Value,
    pub tensors: Vec<Tensor>,
}

impl Layout {
    pub fn of(bytes: &[u8]) -> Self {
        let (length, rest) = bytes.split_first_chunk().unwrap();
        let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
        let mut header: Map<String, Value> = serde_json::from_slice(header).unwrap();
        let ours = header.remove("__metadata__").unwrap()["paperlens"].take();
        let mut ours: Value = serde_json::from_str(ours.as_str().unwrap()).unwrap();
        let tensor = |(name, mut entry): (String, Value)| {
            let [start, end]: [usize; 2] = serde_json::from_value(entry["data_offsets"].take()).unwrap();
            let (dtype, shape) = serde_json::from_value(json!([entry["dtype"], entry["shape"]])).unwrap();
            Tensor { name, dtype, shape, bytes: data[start..end].to_vec() }
        };
        let tensors = header.into_iter().map(tensor).collect();
        Self { version: ours["format_version"].take(), fields: ours["fields"].take(), tensors }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let blank = "0".repeat(64);
        let ours =
            format!(r#"{{"checksum":"{blank}","format_version":{},"fields":{}}}"#, self.version, self.fields);
        let (mut header, mut data) =
            (format!(r#"{{"__metadata__":{}"#, json!({ "paperlens": ours })), Vec::new());
        for Tensor { name, dtype, shape, bytes } in &self.tensors {
            let entry = json!({"dtype": dtype, "shape": shape, "data_offsets": [data.len(), data.len() + bytes.len()]});
            header += &format!(",{}:{entry}", json!(name));
            data.extend_from_slice(bytes);
        }
        header += "}";
        let place = 8 + header.find(&blank).unwrap();
        let mut file = [&(header.len() as u64).to_le_bytes()[..], header.as_bytes(), &data].concat();
        let sum: String =
            Sha256::digest(&file[place + 64..]).iter().map(|byte| format!("{byte:02x}")).collect();
        file[place..place + 64].copy_from_slice(sum.as_bytes());
        file
    }
}
