//! Writing a net in the format that the user wants.

use std::path::{Path, PathBuf};

use pawl_alphabeta::Net;
use pawl_arena::AnyNet;
use pawl_nnue::Shape;

use crate::names::{check_name, inner_extension};
use crate::sink::Sink;
use crate::usage::UsageError;

/// A format of net files.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum NetFormat {
    /// Pawl's own, for every kind
    Pawl,
    /// bullet's layout, for an NNUE
    Bullet,
    /// Classical weights, to edit by hand
    Toml,
}

impl NetFormat {
    /// The `given` format, or else the one for the extension of `path`, if it can hold a net of `kind`.
    pub fn choose(given: Option<Self>, path: &Path, kind: &str) -> Result<Self, UsageError> {
        let usual = match inner_extension(path).as_str() {
            "bin" => Self::Bullet,
            "toml" => Self::Toml,
            _ => Self::Pawl,
        };
        let why = match (given.unwrap_or(usual), kind) {
            (Self::Bullet | Self::Toml, "mcts") => {
                "a net for Janggi has only Pawl's format; use --format pawl"
            }
            (Self::Bullet, "texel") => {
                "bullet's layout is for an NNUE, and these are classical weights; use --format toml"
            }
            (Self::Toml, "nnue") => {
                "TOML is for classical weights, such as `classical`, and this is an NNUE; use --format bullet"
            }
            (Self::Toml, _) => return check_name(path, "TOML", &["toml"]).map(|()| Self::Toml),
            (Self::Bullet, _) => {
                return check_name(path, "bullet's layout", &["bin", "bullet"])
                    .map(|()| Self::Bullet);
            }
            (Self::Pawl, _) => {
                return check_name(path, "a net of Pawl's", &["net"]).map(|()| Self::Pawl);
            }
        };
        Err(UsageError(why.into()))
    }

    /// Writes `net` to `path`, and its shape beside it if that is needed.
    pub fn save(self, net: &AnyNet, path: &Path) -> anyhow::Result<()> {
        let bytes = match (self, net) {
            (Self::Toml, AnyNet::Chess(Net::Texel(weights))) => {
                Some(weights.to_toml().into_bytes())
            }
            (Self::Bullet, AnyNet::Chess(net)) => net.to_bullet(),
            _ => None,
        };
        write_file(path, bytes.unwrap_or_else(|| net.to_bytes()))?;
        match self.shape_file(net, path) {
            Some((path, shape)) => write_file(&path, shape.to_toml()),
            None => Ok(()),
        }
    }

    /// The file that must give the net's shape, since bullet's layout does not. A plain net needs one
    /// only where an earlier net has left its own.
    pub fn shape_file<'n>(self, net: &'n AnyNet, path: &Path) -> Option<(PathBuf, &'n Shape)> {
        let AnyNet::Chess(Net::Nnue(network)) = net else { return None };
        let beside = Shape::path_beside(path);
        let is_needed = !network.shape().is_plain() || beside.exists();
        (self == Self::Bullet && path.is_file() && is_needed).then_some((beside, network.shape()))
    }
}

/// Writes the `bytes` of a net that only an outside engine reads, as they are.
pub fn save_outside_net(bytes: &[u8], path: &Path) -> anyhow::Result<()> {
    write_file(path, bytes)
}

fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut sink = Sink::create(path)?;
    sink.write(bytes)?;
    sink.finish()
}
