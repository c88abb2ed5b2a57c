//! The one line that lets a process into a cluster.

use std::fmt;
use std::io::{self, Read};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use tonic::transport::Uri;

use crate::{DataFolder, FileId};

const SCHEME: &str = "pawl://";
const MAX_FILE_BYTES: u64 = 4096;

/// What a token lets its holder do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Play games.
    Worker,
    /// Read the replay buffer and submit candidates.
    Trainer,
    /// All of that, and watch and steer the run.
    Admin,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 3] = [Self::Worker, Self::Trainer, Self::Admin];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Worker => "worker",
            Self::Trainer => "trainer",
            Self::Admin => "admin",
        })
    }
}

/// A name that is not one of [`Role`]'s.
#[derive(Debug, thiserror::Error)]
#[error("a role is worker, trainer or admin")]
pub struct UnknownRole;

impl FromStr for Role {
    type Err = UnknownRole;

    fn from_str(name: &str) -> Result<Self, UnknownRole> {
        let is_named = |role: &Self| role.to_string().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or(UnknownRole)
    }
}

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
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'".contains(c));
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
    /// Reads a join file. There is none to give while it does not exist or is still empty.
    pub fn read(path: &Path) -> Result<Option<Self>, JoinError> {
        let failed = |reason: String| JoinError::File { path: path.to_owned(), reason };
        let mut bytes = Vec::new();
        match std::fs::File::open(path).and_then(|f| f.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed(error.to_string())),
            Ok(0) => Ok(None),
            Ok(_) => {
                // A join string is ASCII, so this also reads UTF-16 and drops byte-order marks.
                bytes.retain(|&byte| byte.is_ascii() && !matches!(byte, 0 | 0x1a));
                let join = String::from_utf8_lossy(&bytes).parse();
                join.map(Some).map_err(|error: JoinError| failed(error.to_string()))
            }
        }
    }

    /// `HOST:PORT`.
    pub fn address(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    fn by_way_of(self, address: &str) -> Result<Self, JoinError> {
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

/// Where a process gets its join string.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum JoinSource {
    /// It has it.
    Given(JoinString),
    /// From a file, which may not exist yet, and is read again when the coordinator is lost.
    File(PathBuf),
    /// Likewise from a data folder on this machine, which also says how this machine reaches it.
    Folder(DataFolder, Role),
    /// From another source, but by way of this `HOST:PORT`.
    Rerouted(Box<JoinSource>, String),
}

impl JoinSource {
    /// The same, for a coordinator that is reached at `address`, which is `HOST:PORT`.
    pub fn by_way_of(self, address: &str) -> Result<Self, JoinError> {
        split_address(address.trim()).map(|_| Self::Rerouted(self.into(), address.to_owned()))
    }

    /// The join string as it is now, unless its file is not there yet.
    pub(crate) fn read(&self) -> Result<Option<JoinString>, JoinError> {
        let (join, address) = match self {
            Self::Given(join) => (Some(join.clone()), None),
            Self::File(path) => (JoinString::read(path)?, None),
            Self::Folder(folder, role) => {
                let address = std::fs::read_to_string(folder.address_path()).ok();
                (JoinString::read(&folder.join_path(*role))?, address)
            }
            Self::Rerouted(source, address) => (source.read()?, Some(address.clone())),
        };
        match (join, address.filter(|address| !address.is_empty())) {
            (Some(join), Some(address)) => join.by_way_of(&address).map(Some),
            (join, _) => Ok(join),
        }
    }

    /// The file that it is read from, if any.
    pub fn file(&self) -> Option<PathBuf> {
        match self {
            Self::Given(_) => None,
            Self::File(path) => Some(path.clone()),
            Self::Folder(folder, role) => Some(folder.join_path(*role)),
            Self::Rerouted(source, _) => source.file(),
        }
    }
}

fn split_address(address: &str) -> Result<(String, u16), JoinError> {
    let wrong = JoinError::Malformed;
    let uri: Uri =
        format!("https://{address}").parse().map_err(|_| wrong("the address is unreadable"))?;
    let host = uri.host().filter(|host| !host.is_empty()).ok_or(wrong("the host is missing"))?;
    let port = uri.port_u16().ok_or(wrong("the port is missing"))?;
    // A URI may have more between the two, which would be lost.
    let is_whole = address.trim_end_matches('/') == format!("{host}:{port}");
    is_whole.then(|| (host.to_owned(), port)).ok_or(wrong("the address is more than HOST:PORT"))
}

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random numbers");
    bytes
}

/// `N` unguessable bytes in hex, for a token or an id.
pub fn random_hex<const N: usize>() -> String {
    hex::encode(random_bytes::<N>())
}

/// A number that nobody chose.
pub fn random_u64() -> u64 {
    u64::from_le_bytes(random_bytes())
}
