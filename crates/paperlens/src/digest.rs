//! SHA-256 in hexadecimal.

use sha2::{Digest, Sha256};

pub(crate) fn sha256(content: &[u8]) -> String {
    finished(Sha256::new_with_prefix(content))
}

pub(crate) fn finished(hasher: Sha256) -> String {
    hex::encode(hasher.finalize())
}
