//! Who a PLAYER on the command line is.

use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, bail};
use pawl_alphabeta::Net;
use pawl_arena::AnyNet;
use pawl_games::GameKind;
use pawl_proto::{DataFolder, FolderError};

use crate::exit::WrongCall;
use crate::net_file::read_net;

#[cfg(feature = "cluster")]
pub(crate) const CHOICES: &str = "champion, gen:N, builtin, classical, random, a net file or uci:NAME_OR_PATH; in Janggi also policy, policy:NET and minimax:DEPTH";
pub(crate) const NET_HELP: &str = "champion, gen:N, builtin, classical or a net file [default: champion, or builtin without a run]";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Player {
    Champion,
    Generation(u32),
    Builtin,
    Classical,
    Random,
    File(PathBuf),
    Outside(String),
    /// A net's policy, without a search.
    Policy(Box<Self>),
    /// The depth as it was typed.
    Minimax(String),
}

impl FromStr for Player {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let word = text.trim().to_ascii_lowercase();
        Ok(match (word.as_str(), word.strip_prefix("gen:").map(|number| number.trim().parse())) {
            ("champion", _) => Self::Champion,
            ("builtin", _) => Self::Builtin,
            _ if word.starts_with("uci:") => Self::Outside(text.trim()["uci:".len()..].to_owned()),
            ("policy", _) => Self::Policy(Self::Champion.into()),
            _ if word.starts_with("policy:") => {
                Self::Policy(Box::new(text.trim()["policy:".len()..].parse()?))
            }
            ("minimax", _) => Self::Minimax(String::new()),
            _ if let Some(depth) = word.strip_prefix("minimax:") => {
                Self::Minimax(depth.trim().to_owned())
            }
            ("classical", _) => Self::Classical,
            ("random", _) => Self::Random,
            (_, Some(Ok(number))) => Self::Generation(number),
            _ => Self::File(text.into()),
        })
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Champion => f.write_str("champion"),
            Self::Generation(number) => write!(f, "gen:{number}"),
            Self::Builtin => f.write_str("builtin"),
            Self::Outside(name) => write!(f, "uci:{name}"),
            Self::Policy(net) => write!(f, "policy:{net}"),
            Self::Minimax(depth) => write!(f, "minimax:{depth}"),
            Self::Classical => f.write_str("classical"),
            Self::Random => f.write_str("random"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

impl Player {
    /// The player of a chess command that names none.
    pub(crate) fn default_in(folder: &DataFolder) -> Self {
        match folder.read_status() {
            Ok(run) if run.game != GameKind::Chess.to_string() => Self::Builtin,
            Err(FolderError::NoRun(_)) => Self::Builtin,
            // A run that cannot be read is reported when its champion is loaded.
            _ => Self::Champion,
        }
    }

    /// The same player, by a name that a promotion does not change.
    pub(crate) fn pinned(&self, folder: &DataFolder) -> anyhow::Result<Self> {
        Ok(match self {
            Self::Champion => {
                Self::Generation(folder.read_status()?.champion.unwrap_or_default().generation)
            }
            Self::Policy(net) => Self::Policy(net.pinned(folder)?.into()),
            other => other.clone(),
        })
    }

    /// Its net, which must be for chess.
    pub(crate) fn net(&self, folder: &DataFolder) -> anyhow::Result<Net> {
        Ok(self
            .any_net(folder)?
            .chess()
            .map_err(|why| WrongCall(format!("cannot use {self}: {why}")))?)
    }

    pub(crate) fn any_net(&self, folder: &DataFolder) -> anyhow::Result<AnyNet> {
        let bytes = match self {
            Self::Builtin => return Ok(AnyNet::Chess(Net::builtin())),
            Self::Classical => return Ok(AnyNet::Chess(Net::classical())),
            Self::Policy(_) => bail!(WrongCall(format!("{self} is a way to play, not a net"))),
            Self::Random | Self::Outside(_) | Self::Minimax(_) => {
                bail!(WrongCall(format!("{self} is a player without a net")))
            }
            Self::Champion => {
                folder.read_file(&folder.read_status()?.champion.unwrap_or_default().id)?
            }
            Self::Generation(number) => folder.read_file(&generation_id(folder, *number)?)?,
            Self::File(path) => return read_net(path),
        };
        AnyNet::from_bytes(&bytes).with_context(|| format!("cannot play with {self}"))
    }
}

fn generation_id(folder: &DataFolder, number: u32) -> anyhow::Result<String> {
    let status = folder.read_status()?;
    let last = status.generations.len();
    match (status.net_id(number), status.generations.get((number as usize).wrapping_sub(1))) {
        (Some(id), _) => Ok(id.to_owned()),
        (None, Some(generation)) => bail!("generation {number} {}", generation.reason),
        (None, None) => bail!("the run has generations 0 to {last}, and no gen:{number}"),
    }
}
