//! A mirror, opened: where files and archives are got.

use std::fs::File;
use std::path::Path;

use super::archive::Wanted;
use super::error::FetchError;
use super::pin::Pin;
use super::settings::{Fetcher, Mirror};

pub(super) enum Origin<'a> {
    Folder(&'a Path),
    #[cfg(feature = "fetch")]
    Server(super::http::Server<'a>),
}

impl<'a> Origin<'a> {
    pub fn open(settings: &'a Fetcher) -> Result<Self, FetchError> {
        match &settings.mirror {
            Mirror::Folder(folder) if folder.is_dir() => Ok(Self::Folder(folder)),
            Mirror::Folder(folder) => {
                let cause = "the mirror is neither a folder nor an http or https address".into();
                Err(FetchError::File { origin: folder.display().to_string(), cause })
            }
            #[cfg(feature = "fetch")]
            Mirror::Address(address) => {
                Ok(Self::Server(super::http::Server::new(address, settings, super::tls::is_supported())))
            }
            #[cfg(not(feature = "fetch"))]
            Mirror::Address(address) => Err(FetchError::Offline {
                address: address.clone(),
                cause: "this build lacks the `fetch` feature".into(),
            }),
        }
    }

    pub fn file(&self, pin: &Pin) -> Result<Vec<u8>, FetchError> {
        match self {
            Self::Folder(folder) => pin
                .read(folder)
                .map_err(|cause| FetchError::File { origin: pin.under(folder).display().to_string(), cause }),
            #[cfg(feature = "fetch")]
            Self::Server(server) => server.get(pin),
        }
    }

    /// Takes what it can from an archive. A mirror need not have one: the rest is asked for file by file, and a
    /// fault is named there.
    pub fn archive(&self, mut wanted: Wanted, keep: &mut impl FnMut(&Pin, &[u8]) -> bool) {
        let path = wanted.path.clone();
        match self {
            Self::Folder(folder) => {
                drop(File::open(folder.join(path)).and_then(|file| wanted.take(file, keep)))
            }
            #[cfg(feature = "fetch")]
            Self::Server(server) => drop(server.stream(&path, |body| wanted.take(body, keep))),
        }
    }
}
