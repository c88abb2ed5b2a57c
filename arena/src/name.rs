//! The grammar of PLAYER, which the commands, UCI's `EvalFile` and the dashboard share.

use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use pawl_alphabeta::Net;
use pawl_games::GameKind;
use pawl_mcts::net::Network;

use crate::nets::AnyNet;

const MAX_ENGINE_NAME_BYTES: usize = 40;
/// What the name of an outside engine may be, for messages.
pub const ENGINE_NAME_RULE: &str = "up to 40 letters, digits, dots, dashes and underscores";

/// A player as a user names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PlayerName {
    /// `champion`.
    Champion,
    /// `gen:N`.
    Generation(u32),
    /// `builtin`, the NNUE of the plain shape that ships with Pawl.
    Builtin,
    /// `builtin-large`, the larger and stronger NNUE that ships with Pawl.
    BuiltinLarge,
    /// `builtin-janggi`, the net for Janggi that ships with Pawl.
    BuiltinJanggi,
    /// `classical`, the default classical weights.
    Classical,
    /// `random`.
    Random,
    /// Any other text is the path of a net.
    File(PathBuf),
    /// `uci:NAME_OR_PATH`.
    Outside(String),
    /// `git:NAME@REF`, an outside engine that is built from a repository.
    Git {
        /// The name by which machines know the repository.
        engine: String,
        /// A branch, a tag or a commit. It is empty if the user gave none.
        reference: String,
    },
    /// `policy:NET`, which plays the net's policy without a search.
    Policy(Box<Self>),
    /// `minimax:DEPTH`, with the depth as it was typed.
    Minimax(String),
}

impl PlayerName {
    /// The strongest net that ships for `game`.
    pub fn strongest_for(game: GameKind) -> Self {
        match game {
            GameKind::Chess => Self::BuiltinLarge,
            GameKind::Janggi => Self::BuiltinJanggi,
        }
    }

    /// The net that ships for `game` in the shape that a run trains by default.
    pub fn builtin_for(game: GameKind) -> Self {
        match game {
            GameKind::Chess => Self::Builtin,
            GameKind::Janggi => Self::BuiltinJanggi,
        }
    }

    /// Its net, if that ships with Pawl.
    pub fn shipped_net(&self) -> Option<AnyNet> {
        match self {
            Self::Builtin => Some(AnyNet::Chess(Net::builtin())),
            Self::BuiltinLarge => Some(AnyNet::Chess(Net::builtin_large())),
            Self::Classical => Some(AnyNet::Chess(Net::classical())),
            Self::BuiltinJanggi => Some(AnyNet::Janggi(Network::builtin())),
            _ => None,
        }
    }

    /// The net of a policy may not be a policy again, so that no text can overflow the stack.
    fn read(text: &str, may_be_policy: bool) -> Self {
        let (word, argument) = match text.trim().split_once(':') {
            Some((word, argument)) => (word, Some(argument)),
            None => (text.trim(), None),
        };
        match (word.to_ascii_lowercase().as_str(), argument) {
            ("champion", None) => Self::Champion,
            ("builtin", None) => Self::Builtin,
            ("builtin-large", None) => Self::BuiltinLarge,
            ("builtin-janggi", None) => Self::BuiltinJanggi,
            ("classical", None) => Self::Classical,
            ("random", None) => Self::Random,
            ("gen", Some(number)) if let Ok(number) = number.trim().parse() => {
                Self::Generation(number)
            }
            ("uci", Some(engine)) => Self::Outside(engine.to_owned()),
            ("git", Some(source)) => {
                let (engine, reference) = source.split_once('@').unwrap_or((source, ""));
                Self::Git {
                    engine: engine.trim().to_owned(),
                    reference: reference.trim().to_owned(),
                }
            }
            ("policy", net) if may_be_policy => {
                Self::Policy(Box::new(net.map_or(Self::Champion, |net| Self::read(net, false))))
            }
            ("minimax", depth) => Self::Minimax(depth.unwrap_or_default().trim().to_owned()),
            _ => Self::File(text.into()),
        }
    }
}

impl FromStr for PlayerName {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::read(text, true))
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Champion => f.write_str("champion"),
            Self::Generation(number) => write!(f, "gen:{number}"),
            Self::Builtin => f.write_str("builtin"),
            Self::BuiltinLarge => f.write_str("builtin-large"),
            Self::BuiltinJanggi => f.write_str("builtin-janggi"),
            Self::Classical => f.write_str("classical"),
            Self::Random => f.write_str("random"),
            Self::File(path) => path.display().fmt(f),
            Self::Outside(name) => write!(f, "uci:{name}"),
            Self::Git { engine, reference } => write!(f, "git:{engine}@{reference}"),
            Self::Policy(net) => write!(f, "policy:{net}"),
            Self::Minimax(depth) => write!(f, "minimax:{depth}"),
        }
    }
}

/// Checks the name by which runs and workers know an outside engine, and gives it in lower case.
pub fn engine_name(name: &str) -> Result<String, String> {
    let name = name.trim().to_ascii_lowercase();
    let name = name.strip_prefix("uci:").unwrap_or(&name);
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    if is_plain && (1..=MAX_ENGINE_NAME_BYTES).contains(&name.len()) {
        Ok(name.to_owned())
    } else {
        Err(format!("an engine's name is {ENGINE_NAME_RULE}, not {name:.60?}"))
    }
}

#[cfg(test)]
mod tests {
    use super::PlayerName::{self, *};

    #[test]
    fn words_are_read_in_any_case_and_paths_keep_theirs() {
        for (text, expected) in [
            (" Champion ", Champion),
            ("builtin-LARGE", BuiltinLarge),
            ("Builtin-Janggi", BuiltinJanggi),
            ("GEN: 7", Generation(7)),
            ("UCI:C:\\Engines\\Stash.exe", Outside("C:\\Engines\\Stash.exe".into())),
            ("git:stash@fix/LMR@2", Git { engine: "stash".into(), reference: "fix/LMR@2".into() }),
            ("policy", Policy(Champion.into())),
            ("policy:gen:2", Policy(Generation(2).into())),
            ("policy:policy:a", Policy(File("policy:a".into()).into())),
            ("minimax:3", Minimax("3".into())),
            ("gen:seven", File("gen:seven".into())),
            ("C:\\Nets\\Best.net", File("C:\\Nets\\Best.net".into())),
        ] {
            assert_eq!(text.parse::<PlayerName>().unwrap(), expected, "{text}");
            assert_eq!(expected.to_string().parse::<PlayerName>().unwrap(), expected);
        }
    }
}
