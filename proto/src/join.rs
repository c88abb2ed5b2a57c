//! The one line that lets a process into a cluster.

use std::fmt;
use std::io::{self, Read};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use tonic::transport::Uri;

use crate::file_id::FileId;

const SCHEME: &str = "pawl://";
const MAX_FILE_BYTES: u64 = 4096;

/// `pawl://TOKEN@HOST:PORT#FINGERPRINT`: where the coordinator is, how to know it, and what to show
/// it. `Debug` leaves the token out.
#[derive(Clone, PartialEq, Eq)]
pub struct JoinString {
    /// The secret that gives a role.
    pub token: String,
    /// A name or an address; an IPv6 address is in brackets.
    pub host: String,
    /// The gRPC port.
    pub port: u16,
    /// The hash of the coordinator's certificate.
    pub fingerprint: FileId,
}

/// Why there is no join string. The text is never quoted, since it may hold a token.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum JoinError {
    #[error(
        "{0}; a join string is pawl://TOKEN@HOST:PORT#FINGERPRINT, from the data folder's join/"
    )]
    Malformed(&'static str),
    #[error("cannot use the join file {path}: {reason}")]
    File { path: PathBuf, reason: String },
}

impl FromStr for JoinString {
    type Err = JoinError;

    fn from_str(text: &str) -> Result<Self, JoinError> {
        let wrong = JoinError::Malformed;
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}\"'".contains(c));
        let rest = text.strip_prefix(SCHEME).ok_or(wrong("it does not start with pawl://"))?;
        let (token, rest) = rest
            .split_once('@')
            .filter(|(token, _)| !token.is_empty() && token.bytes().all(|b| b.is_ascii_graphic()))
            .ok_or(wrong("the token is missing"))?;
        let (address, fingerprint) =
            rest.split_once('#').ok_or(wrong("the fingerprint is missing"))?;
        let (host, port) = split_address(address)?;
        Ok(Self {
            token: token.to_owned(),
            host,
            port,
            fingerprint: fingerprint
                .parse()
                .map_err(|_| wrong("the fingerprint is cut short or damaged"))?,
        })
    }
}

impl JoinString {
    /// Reads a join file. Returns `None` while the file does not exist or is still empty.
    pub fn read(path: &Path) -> Result<Option<Self>, JoinError> {
        let failed = |reason: String| JoinError::File { path: path.to_owned(), reason };
        let mut bytes = Vec::new();
        match std::fs::File::open(path).and_then(|f| f.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed(error.to_string())),
            Ok(0) => Ok(None),
            Ok(_) => {
                let join = pawl_games::text::decode(&bytes).parse();
                join.map(Some).map_err(|error: JoinError| failed(error.to_string()))
            }
        }
    }

    /// `HOST:PORT`.
    pub fn address(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    pub(crate) fn by_way_of(self, address: &str) -> Result<Self, JoinError> {
        let (host, port) = split_address(address.trim())?;
        Ok(Self { host, port, ..self })
    }

    /// Whether it works only on the coordinator's own machine.
    pub fn is_local(&self) -> bool {
        let address = self.host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback()) || self.host == "localhost"
    }
}

impl fmt::Display for JoinString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}@{}#{}", self.token, self.address(), self.fingerprint)
    }
}

impl fmt::Debug for JoinString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}…@{}", self.address())
    }
}

pub(crate) fn split_address(address: &str) -> Result<(String, u16), JoinError> {
    let wrong = JoinError::Malformed;
    let uri: Uri =
        format!("https://{address}").parse().map_err(|_| wrong("the address is unreadable"))?;
    let host = uri.host().filter(|host| !host.is_empty()).ok_or(wrong("the host is missing"))?;
    let port = uri.port_u16().ok_or(wrong("the port is missing"))?;
    // A URI may have more between the two, which would be lost.
    let is_whole = address.trim_end_matches('/') == format!("{host}:{port}");
    is_whole.then(|| (host.to_owned(), port)).ok_or(wrong("the address is more than HOST:PORT"))
}
