//! Exporting a net, with some positions on which another program's inference can be tested.

use std::path::{Path, PathBuf};

use anyhow::bail;
use pawl_alphabeta::{Net, Simd};
use pawl_arena::AnyNet;
use pawl_games::chess::read_fen;
use pawl_nnue::{Activation, Shape};
use pawl_proto::DataFolder;
use serde_json::json;

use super::{Destination, Written};
use crate::commands::NetChoice;
use crate::data::sink::{Sink, inner_extension};
use crate::exit::WrongCall;

/// Lopsided ones with each side to move, so that a flipped board or a swapped half shows.
const PROBES: [&str; 6] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
    "r1b2rk1/pp3ppp/2n5/3q4/8/1B3N2/PP3PPP/R2QR1K1 w - - 0 15",
    "r1b2rk1/pp3ppp/2n5/3q4/8/1B3N2/PP3PPP/R2QR1K1 b - - 0 15",
    "8/5pk1/6p1/1P6/8/5K2/1r6/R7 w - - 0 45",
    "8/8/3k4/8/2n5/8/K3p3/8 b - - 0 60",
];

#[derive(clap::Args)]
pub(super) struct ExportNet {
    #[command(flatten)]
    net: NetChoice,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    pub(super) to: Destination,
}

#[derive(clap::Args)]
pub(in crate::data) struct FormatFlag {
    /// [default: bullet for .bin, toml for .toml, or else pawl]
    #[arg(long)]
    format: Option<NetFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(in crate::data) enum NetFormat {
    /// Pawl's own, for every kind
    Pawl,
    /// bullet's layout, for an NNUE
    Bullet,
    /// Classical weights, to edit by hand
    Toml,
}

impl FormatFlag {
    /// The format for `path`, if that can hold a net of this `kind`.
    pub(in crate::data) fn choose(&self, path: &Path, kind: &str) -> anyhow::Result<NetFormat> {
        let usual = match inner_extension(path).as_str() {
            "bin" => NetFormat::Bullet,
            "toml" => NetFormat::Toml,
            _ => NetFormat::Pawl,
        };
        match (self.format.unwrap_or(usual), kind) {
            (NetFormat::Bullet | NetFormat::Toml, "mcts") => {
                bail!(WrongCall(
                    "a net for Janggi has only Pawl's format; use --format pawl".into()
                ))
            }
            (NetFormat::Bullet, "texel") => {
                bail!(WrongCall("bullet's layout is for an NNUE, and these are classical weights; use --format toml".into()))
            }
            (NetFormat::Toml, "nnue") => {
                bail!(WrongCall("TOML is for classical weights, such as `classical`, and this is an NNUE; use --format bullet".into()))
            }
            (format, _) => Ok(format),
        }
    }
}

impl NetFormat {
    pub(in crate::data) fn save(self, net: &AnyNet, path: &Path) -> anyhow::Result<()> {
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
    fn shape_file<'n>(self, net: &'n AnyNet, path: &Path) -> Option<(PathBuf, &'n Shape)> {
        let AnyNet::Chess(Net::Nnue(network)) = net else { return None };
        let beside = Shape::path_beside(path);
        let is_needed = !network.shape().is_plain() || beside.exists();
        (self == Self::Bullet && path.is_file() && is_needed).then_some((beside, network.shape()))
    }
}

fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut sink = Sink::create(path)?;
    sink.write(bytes)?;
    sink.finish()
}

impl ExportNet {
    pub(super) fn write(&self, folder: &DataFolder) -> anyhow::Result<Written> {
        let ((player, net), path) = (self.net.load_any(folder, None)?, &self.to.output);
        let format = self.format.choose(path, &net.kind())?;
        format.save(&net, path)?;
        let mut text = format!("Wrote {player} ({}) to {}.", net.kind(), path.display());
        if let Some((beside, _)) = format.shape_file(&net, path) {
            text += &format!(" Its shape is in {}, which must stay beside it.", beside.display());
        }
        let AnyNet::Chess(net) = net else {
            return Ok((json!({ "net": player.to_string(), "kind": net.kind() }), text));
        };

        let mut evaluate = net.evaluation(Simd::best());
        let probes = PROBES
            .map(|fen| (fen, evaluate(&read_fen(fen).expect("the probes are valid")).to_i16()));
        if let Some(shape) = net.shape() {
            let is_squared = shape.activation == Activation::Screlu;
            let activation = if is_squared { "squared clipped ReLU" } else { "clipped ReLU" };
            let Shape { qa, qb, scale, .. } = shape;
            let layers = shape.layers();
            text += &format!(
                " It is {layers}, with {activation}, QA {qa}, QB {qb} and scale {scale}.\n\
                 Its scores for the side to move, on which to test other inference:\n"
            );
            text.extend(probes.map(|(fen, score)| format!("{score:6}  {fen}\n")));
        }
        let probes = probes.map(|(fen, score)| json!({ "fen": fen, "score": score }));
        Ok((
            json!({ "net": player.to_string(), "kind": net.kind().to_string(), "width": net.width(), "shape": net.shape(), "probes": probes }),
            text,
        ))
    }
}
