//! Downloads from a server, with retries.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ureq::{Agent, Timeout};

use super::catalogue::Pin;
use super::{FetchError, Fetcher, read_bounded};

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
    pub fn new(address: &'a str, settings: &'a Fetcher) -> Self {
        let mut config = Agent::config_builder()
            .user_agent(concat!("paperlens/", env!("CARGO_PKG_VERSION")))
            .max_idle_connections_per_host(super::AT_ONCE)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(settings.timeout));
        // A proxy from the environment cannot reach this machine's own servers.
        let uri = address.parse::<ureq::http::Uri>().unwrap_or_default();
        if matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        let address = address.trim_end_matches('/');
        Self { address, settings, agent: config.build().into(), has_answered: AtomicBool::new(false) }
    }

    pub fn get(&self, pin: &Pin) -> Result<Vec<u8>, FetchError> {
        let url = format!("{}/{}", self.address, percent_encoded(&pin.path));
        let (mut attempt, mut pause) = (1, self.settings.first_pause);
        loop {
            match self.attempt(&url, pin) {
                Ok(content) => return Ok(content),
                Err(Failure::Unreachable(cause)) if !self.has_answered.load(Ordering::Relaxed) => {
                    return Err(FetchError::Offline { address: self.address.to_owned(), cause });
                }
                Err(Failure::Lasting(cause)) => return Err(FetchError::File { origin: url, cause }),
                Err(Failure::Unreachable(cause) | Failure::Passing(cause))
                    if attempt >= self.settings.attempts =>
                {
                    return Err(FetchError::File {
                        origin: url,
                        cause: format!("{cause} (attempts: {attempt})"),
                    });
                }
                Err(_) => std::thread::sleep(pause),
            }
            (attempt, pause) = (attempt + 1, pause.saturating_mul(2).min(LONGEST_PAUSE));
        }
    }

    fn attempt(&self, url: &str, pin: &Pin) -> Result<Vec<u8>, Failure> {
        let deadline = self.settings.timeout.saturating_add(Duration::from_secs(pin.bytes / SLOWEST_RATE));
        let request = self.agent.get(url).config().timeout_global(Some(deadline)).build();
        let response = request.call().map_err(failure);
        if !matches!(response, Err(Failure::Unreachable(_))) {
            self.has_answered.store(true, Ordering::Relaxed);
        }
        let content = read_bounded(response?.into_body().into_reader(), pin)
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

fn percent_encoded(path: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'/' | b'-' | b'_' | b'.' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encoded).collect()
}
