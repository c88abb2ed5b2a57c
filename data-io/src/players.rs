//! Finding the nets and the programs that a user's PLAYER names.

use anyhow::{Context, bail, ensure};
use pawl_alphabeta::Net;
use pawl_arena::{AnyNet, MinimaxPlayer, PlayerName, PlayerSpec, UciOption};
use pawl_games::GameKind;
use pawl_proto::{DataFolder, FolderError, outside_net};

use crate::nets::{read_net, read_outside_net};
use crate::usage::UsageError;

/// The players that can be named beside a data folder: its generations, and all that need no run.
pub trait Players {
    /// The run's champion if Pawl can play `game` with it.
    fn champion_of(&self, game: GameKind) -> Option<PlayerName>;

    /// The same player, by a name that a promotion does not change.
    fn pinned(&self, player: &PlayerName) -> anyhow::Result<PlayerName>;

    /// The player's net.
    fn net(&self, player: &PlayerName) -> anyhow::Result<AnyNet>;

    /// The player's net as a run keeps it, even if only an outside engine reads it. A file that
    /// `is_for_outside` is taken as it is, whatever its format.
    fn net_file(&self, player: &PlayerName, is_for_outside: bool) -> anyhow::Result<Vec<u8>>;

    /// The player's net, which must be for `game`.
    fn net_for(&self, player: &PlayerName, game: GameKind) -> anyhow::Result<AnyNet> {
        let net = self.net(player)?.of_game(game);
        Ok(net.map_err(|why| UsageError(format!("cannot use {player}: {why}")))?)
    }

    /// The player's net, which must be for chess.
    fn chess_net(&self, player: &PlayerName) -> anyhow::Result<Net> {
        Ok(self.net_for(player, GameKind::Chess)?.chess()?)
    }

    /// All that is needed to build the player. Only an outside engine may have `options`.
    fn spec(&self, player: &PlayerName, options: &[UciOption]) -> anyhow::Result<PlayerSpec> {
        ensure!(
            options.is_empty() || matches!(player, PlayerName::Outside(_)),
            UsageError(format!(
                "UCI options are for uci: and git: players, and {player} is not one"
            ))
        );
        let player = self.pinned(player)?;
        let name = player.to_string();
        Ok(match &player {
            PlayerName::Outside(engine) => {
                let command = PlayerSpec::find_engine(engine)?;
                PlayerSpec::Outside { command, options: options.to_vec() }
            }
            PlayerName::Git { .. } => {
                bail!(UsageError(format!(
                    "{player} can play only in `pawl match`, `pawl test` and `pawl datagen`"
                )))
            }
            PlayerName::Random => PlayerSpec::Random,
            PlayerName::Minimax(depth) => PlayerSpec::Minimax(minimax_depth(depth)?),
            PlayerName::Policy(net) => {
                let wrong = |why| UsageError(format!("{net} has no policy: {why}"));
                PlayerSpec::Policy { name, network: self.net(net)?.janggi().map_err(wrong)? }
            }
            _ => PlayerSpec::Net { name, net: self.net(&player)? },
        })
    }
}

impl Players for DataFolder {
    fn champion_of(&self, game: GameKind) -> Option<PlayerName> {
        match self.read_status() {
            Ok(run) if run.game != game.to_string() => None,
            Ok(run) if run.champion.as_ref().is_some_and(|net| net.kind == outside_net::KIND) => {
                None
            }
            Err(FolderError::NoRun(_)) => None,
            // A run that cannot be read is reported when its champion is loaded.
            _ => Some(PlayerName::Champion),
        }
    }

    fn pinned(&self, player: &PlayerName) -> anyhow::Result<PlayerName> {
        Ok(match player {
            PlayerName::Champion => {
                PlayerName::Generation(self.read_status()?.champion.unwrap_or_default().generation)
            }
            PlayerName::Policy(net) => PlayerName::Policy(self.pinned(net)?.into()),
            other => other.clone(),
        })
    }

    fn net_file(&self, player: &PlayerName, is_for_outside: bool) -> anyhow::Result<Vec<u8>> {
        match self.pinned(player)? {
            PlayerName::Generation(number) => Ok(self.read_file(&generation_id(self, number)?)?),
            PlayerName::File(path) if is_for_outside => read_outside_net(&path),
            other => Ok(self.net(&other)?.to_bytes()),
        }
    }

    fn net(&self, player: &PlayerName) -> anyhow::Result<AnyNet> {
        if let Some(net) = player.shipped_net() {
            return Ok(net);
        }
        let id = match player {
            PlayerName::File(path) => return read_net(path),
            PlayerName::Policy(_) => {
                bail!(UsageError(format!("{player} is a way to play, not a net")))
            }
            PlayerName::Champion => self.read_status()?.champion.unwrap_or_default().id,
            PlayerName::Generation(number) => generation_id(self, *number)?,
            _ => bail!(UsageError(format!("{player} is a player without a net"))),
        };
        AnyNet::from_bytes(&self.read_file(&id)?)
            .with_context(|| format!("cannot play with {player}"))
    }
}

fn minimax_depth(typed: &str) -> Result<u32, UsageError> {
    let most = MinimaxPlayer::MAX_DEPTH;
    let depth = typed.parse().ok().filter(|depth| (1..=most).contains(depth));
    depth.ok_or(UsageError(format!("minimax takes a depth from 1 to {most}, as in minimax:2")))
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
