//! Downloads from a server, with retries.

use std::io::{self, ErrorKind, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector, SocksConnector, TcpConnector};
use ureq::{Agent, Timeout};

use super::error::FetchError;
use super::patience::{self, LONGEST_WAIT, Quiet};
use super::pin::Pin;
use super::settings::{AT_ONCE, Fetcher, ORIGIN};
use super::tls;

/// GitHub serves files and archives from different hosts.
const ORIGIN_OF_ARCHIVES: &str = "https://github.com";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
const NO_TLS: &str = "this processor lacks the instructions that https needs here; pass --mirror with a folder or an http address that holds the source files";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A download slower than this many bytes a second has stalled, even if something still trickles in.
const SLOWEST_RATE: u64 = 4096;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// An archive's size is not known beforehand. What it gave by then is kept.
const LONGEST_ARCHIVE: Duration = Duration::from_secs(3600);

pub(super) struct Server<'a> {
    address: &'a str,
    settings: &'a Fetcher,
    agent: Agent,
    /// Until the server has answered once, a failure to connect means being offline and is not retried.
    has_answered: AtomicBool,
    quiet: Quiet,
    /// Set once the server has asked for a longer wait than we make, after which it is asked nothing more.
    turned_away: OnceLock<String>,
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
            .http_status_as_error(false)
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
            let plain =
                ().chain(SocksConnector::default())
                    .chain(ConnectProxyConnector::default())
                    .chain(TcpConnector::default());
            Agent::with_parts(config.build(), plain, DefaultResolver::default())
        };
        let address = address.trim_end_matches('/');
        let has_answered = AtomicBool::new(false);
        Self { address, settings, agent, has_answered, quiet: Quiet::default(), turned_away: OnceLock::new() }
    }

    pub fn get(&self, pin: &Pin) -> Result<Vec<u8>, FetchError> {
        let deadline = self.settings.timeout.saturating_add(Duration::from_secs(pin.bytes / SLOWEST_RATE));
        self.download(url_of(self.address, &pin.path), deadline, |body| {
            let content = pin.read_bounded(body).map_err(broke_off)?;
            pin.check(&content).map_err(Failure::Passing)?;
            Ok(content)
        })
    }

    /// Lets `read` read the archive at `path`, anew after a download that broke off.
    pub fn stream(
        &self,
        path: &str,
        mut read: impl FnMut(&mut dyn Read) -> io::Result<()>,
    ) -> Result<(), FetchError> {
        self.download(archive_url(self.address, path), LONGEST_ARCHIVE, |body| {
            read(body).map_err(|cause| match cause.kind() {
                // It is no gzip, and will be none the next time.
                ErrorKind::InvalidInput => Failure::Lasting(cause.to_string()),
                _ => broke_off(cause),
            })
        })
    }

    fn download<T>(
        &self,
        url: String,
        deadline: Duration,
        mut read: impl FnMut(&mut dyn Read) -> Result<T, Failure>,
    ) -> Result<T, FetchError> {
        let pauses = ExponentialBuilder::new()
            .with_min_delay(self.settings.first_pause)
            .with_max_delay(LONGEST_PAUSE)
            .with_max_times(self.settings.attempts.saturating_sub(1) as usize);
        let attempt = || read(&mut self.request(&url, deadline)?);
        let outcome = attempt.retry(pauses).when(|failure| matches!(failure, Failure::Passing(_))).call();
        outcome.map_err(|failure| match failure {
            Failure::Unreachable(cause) => FetchError::Offline { address: self.address.to_owned(), cause },
            Failure::Lasting(cause) => FetchError::File { origin: url, cause },
            Failure::Passing(cause) => FetchError::File {
                origin: url,
                cause: format!("{cause} (attempts: {})", self.settings.attempts.max(1)),
            },
        })
    }

    /// The body of a successful answer.
    fn request(&self, url: &str, deadline: Duration) -> Result<impl Read + use<>, Failure> {
        self.quiet.wait();
        if let Some(cause) = self.turned_away.get() {
            return Err(Failure::Lasting(cause.clone()));
        }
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
        }?;
        let code = response.status().as_u16();
        let answered = format!("the server answered {code}");
        match (code, patience::asked_for(response.headers())) {
            (..400, _) => Ok(response.into_body().into_reader()),
            (_, Some(wait)) if wait > LONGEST_WAIT => {
                let cause = format!(
                    "{answered} and asks for a wait of {} seconds (Retry-After), of which we wait at most {}; \
                     fetch again later, to go on from here",
                    wait.as_secs(),
                    LONGEST_WAIT.as_secs()
                );
                Err(Failure::Lasting(self.turned_away.get_or_init(|| cause).clone()))
            }
            // GitHub's limit on requests may come as a 403.
            (403 | 408 | 429 | 500.., Some(wait)) => {
                self.quiet.extend(wait);
                Err(Failure::Passing(answered))
            }
            (408 | 429 | 500.., None) => Err(Failure::Passing(answered)),
            _ => Err(Failure::Lasting(answered)),
        }
    }
}

fn url_of(address: &str, path: &str) -> String {
    format!("{address}/{}", utf8_percent_encode(path, ESCAPED_IN_PATHS))
}

pub(super) fn archive_url(address: &str, path: &str) -> String {
    url_of(if address == ORIGIN { ORIGIN_OF_ARCHIVES } else { address }, path)
}

fn broke_off(cause: io::Error) -> Failure {
    Failure::Passing(format!("the download broke off: {cause}"))
}

fn failure(error: ureq::Error) -> Failure {
    use ureq::Error::{BadUri, ConnectProxyFailed, ConnectionFailed, HostNotFound, Http, Io};
    // A failed name lookup has no kind of its own, so these list what is not a failure to connect.
    let was_connected = |cause: &io::Error| {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, Interrupted, UnexpectedEof};
        matches!(cause.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | Interrupted | UnexpectedEof)
    };
    match error {
        ureq::Error::TlsRequired => Failure::Lasting(NO_TLS.into()),
        BadUri(_) | Http(_) => Failure::Lasting(error.to_string()),
        Io(cause) if cause.to_string().contains("certificate") => Failure::Lasting(format!(
            "{cause}; to trust another authority, add it to the system's or name its file in SSL_CERT_FILE"
        )),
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
