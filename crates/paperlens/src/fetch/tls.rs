//! The cryptography behind https: Graviola, which needs no C compiler, on the architectures that it serves.

use ureq::tls::TlsConfig;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) fn config() -> TlsConfig {
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls_graviola::default_provider().into())
        .build()
}

/// Here the manifest turns on ureq's own provider.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) fn config() -> TlsConfig {
    TlsConfig::default()
}

/// Whether the processor has the instructions without which Graviola panics.
#[cfg(target_arch = "x86_64")]
pub(super) fn is_supported() -> bool {
    use std::arch::is_x86_feature_detected as has;

    has!("adx")
        && has!("aes")
        && has!("avx")
        && has!("avx2")
        && has!("bmi1")
        && has!("bmi2")
        && has!("pclmulqdq")
}

/// Whether the processor has the instructions without which Graviola panics.
#[cfg(target_arch = "aarch64")]
pub(super) fn is_supported() -> bool {
    use std::arch::is_aarch64_feature_detected as has;

    has!("aes") && has!("neon") && has!("pmull") && has!("sha2")
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) fn is_supported() -> bool {
    true
}
