//! The cryptography behind https: Graviola, which needs no C compiler, on the architectures that it serves.

use ureq::tls::{Certificate, RootCerts, TlsConfig};

pub(super) fn config() -> TlsConfig {
    let config = TlsConfig::builder().root_certs(roots());
    // Elsewhere the manifest turns on ureq's own provider.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    let config = config.unversioned_rustls_crypto_provider(rustls_graviola::default_provider().into());
    config.build()
}

/// The system's certificates, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, for a proxy or a mirror with an
/// authority of its own; and Mozilla's, for a system that has none.
fn roots() -> RootCerts {
    let system = rustls_native_certs::load_native_certs().certs;
    let all = system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    all.map(|certificate| Certificate::from_der(certificate).to_owned()).into()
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
