//! Waiting as long as a server asks.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use ureq::http::HeaderMap;

/// A server that asks for more is better tried again later than waited for.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// The wait that `Retry-After` asks for, in seconds or as a date. A date counts from the server's own clock.
pub(super) fn asked_for(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let date = |name| httpdate::parse_http_date(text(name)?).ok();
    text("retry-after")?.parse().map(Duration::from_secs).ok().or_else(|| {
        let now = date("date").unwrap_or_else(SystemTime::now);
        Some(date("retry-after")?.duration_since(now).unwrap_or_default())
    })
}

/// The time before which no thread sends a request.
#[derive(Default)]
pub(super) struct Quiet(Mutex<Option<Instant>>);

impl Quiet {
    pub fn extend(&self, wait: Duration) {
        let mut until = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *until = (*until).max(Some(Instant::now() + wait));
    }

    pub fn wait(&self) {
        let left = || {
            let until = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
            until?.checked_duration_since(Instant::now())
        };
        while let Some(left) = left() {
            std::thread::sleep(left);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_seconds_or_a_date() {
        let wait = |value: &str| {
            let mut headers = HeaderMap::new();
            headers.insert("retry-after", value.parse().unwrap());
            headers.insert("date", "Sun, 06 Nov 1994 08:49:37 GMT".parse().unwrap());
            asked_for(&headers).map(|wait| wait.as_secs())
        };
        let values = ["120", "Sun, 06 Nov 1994 08:50:07 GMT", "Sat, 05 Nov 1994 08:50:07 GMT", "soon", "-1"];
        assert_eq!(values.map(wait), [Some(120), Some(30), Some(0), None, None]);
    }
}
