//! Downloads from a server, with retries.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, TcpConnector};
use ureq::{Agent, Timeout};

use super::error::FetchError;
use super::pin::Pin;
use super::settings::{AT_ONCE, Fetcher};
use super::tls;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
const NO_TLS: &str = "this processor lacks the instructions that https needs here; pass --mirror with a folder or an http address that holds the source files";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A download slower than this many bytes a second has stalled, even if something still trickles in.
const SLOWEST_RATE: u64 = 4096;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub(super) struct Server<'a> {
    address: &'a str,
    settings: &'a Fetcher,
    agent: Agent,
    /// Until the server has answered once, a failure to connect means being offline and is not retried.
    has_answered: AtomicBool,
}

enum Failure {
    Unreachable(String),
    Passing(String),
    Lasting(String),
}

impl<'a> Server<'a> {
    /// Without TLS, an https address is an error, as is a redirect to one.
    pub fn new(address: &'a str, settings: &'a Fetcher, has_tls: bool) -> Self {
        let mut config = Agent::config_builder()
            .user_agent(concat!("paperlens/", env!("CARGO_PKG_VERSION")))
            .max_idle_connections_per_host(AT_ONCE)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(settings.timeout));
        // A proxy from the environment cannot reach this machine's own servers.
        let uri = address.parse::<ureq::http::Uri>().unwrap_or_default();
        if matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        let agent = if has_tls {
            config.tls_config(tls::config()).build().into()
        } else {
            let plain = ().chain(ConnectProxyConnector::default()).chain(TcpConnector::default());
            Agent::with_parts(config.build(), plain, DefaultResolver::default())
        };
        let address = address.trim_end_matches('/');
        Self { address, settings, agent, has_answered: AtomicBool::new(false) }
    }

    pub fn get(&self, pin: &Pin) -> Result<Vec<u8>, FetchError> {
        let url = format!("{}/{}", self.address, utf8_percent_encode(&pin.path, ESCAPED_IN_PATHS));
        let pauses = ExponentialBuilder::new()
            .with_min_delay(self.settings.first_pause)
            .with_max_delay(LONGEST_PAUSE)
            .with_max_times(self.settings.attempts.saturating_sub(1) as usize);
        let download =
            (|| self.attempt(&url, pin)).retry(pauses).when(|failure| matches!(failure, Failure::Passing(_)));
        download.call().map_err(|failure| match failure {
            Failure::Unreachable(cause) => FetchError::Offline { address: self.address.to_owned(), cause },
            Failure::Lasting(cause) => FetchError::File { origin: url, cause },
            Failure::Passing(cause) => FetchError::File {
                origin: url,
                cause: format!("{cause} (attempts: {})", self.settings.attempts.max(1)),
            },
        })
    }

    fn attempt(&self, url: &str, pin: &Pin) -> Result<Vec<u8>, Failure> {
        let deadline = self.settings.timeout.saturating_add(Duration::from_secs(pin.bytes / SLOWEST_RATE));
        let request = self.agent.get(url).config().timeout_global(Some(deadline)).build();
        let response = match request.call().map_err(failure) {
            Err(Failure::Unreachable(cause)) if self.has_answered.load(Ordering::Relaxed) => {
                Err(Failure::Passing(cause))
            }
            Err(offline @ Failure::Unreachable(_)) => Err(offline),
            answer => {
                self.has_answered.store(true, Ordering::Relaxed);
                answer
            }
        };
        let content = pin
            .read_bounded(response?.into_body().into_reader())
            .map_err(|cause| Failure::Passing(format!("the download broke off: {cause}")))?;
        pin.check(&content).map_err(Failure::Passing)?;
        Ok(content)
    }
}

fn failure(error: ureq::Error) -> Failure {
    use ureq::Error::{BadUri, ConnectProxyFailed, ConnectionFailed, HostNotFound, Http, Io, StatusCode};
    // A failed name lookup has no kind of its own, so these list what is not a failure to connect.
    let was_connected = |cause: &io::Error| {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, Interrupted, UnexpectedEof};
        matches!(cause.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | Interrupted | UnexpectedEof)
    };
    match error {
        StatusCode(code @ (408 | 429 | 500..)) => Failure::Passing(format!("the server answered {code}")),
        StatusCode(code) => Failure::Lasting(format!("the server answered {code}")),
        ureq::Error::TlsRequired => Failure::Lasting(NO_TLS.into()),
        BadUri(_) | Http(_) => Failure::Lasting(error.to_string()),
        Io(cause) if !was_connected(&cause) => Failure::Unreachable(cause.to_string()),
        HostNotFound
        | ConnectionFailed
        | ConnectProxyFailed(_)
        | ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect) => {
            Failure::Unreachable(error.to_string())
        }
        _ => Failure::Passing(error.to_string()),
    }
}
