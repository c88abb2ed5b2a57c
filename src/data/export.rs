//! `pawl export`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use pawl_admin::Access;
use pawl_arena::AnyNet;
use pawl_console::Progress;
use pawl_coordinator::Snapshot;
use pawl_data::{
    Exported, GameFormat, NetFormat, PositionFormat, Split, UsageError, is_stdout, probe_scores,
    write_history,
};
use pawl_games::GameKind;
use pawl_nnue::{Activation, Shape};
use pawl_numbers::{counted, thousands};
use pawl_proto::DataFolder;
use serde_json::json;
use tracing::info;

use crate::flags::{Answer, NetChoice, Output};
use crate::runtime::{block_on, interruption_flag};

#[derive(clap::Args)]
pub(crate) struct Export {
    #[command(subcommand)]
    what: What,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum What {
    /// Every game of the run that is still archived
    Games {
        /// [default: gib for Janggi, viri for .vf and .viri, or else pgn]
        #[arg(long)]
        format: Option<GameFormat>,
        #[command(flatten)]
        to: Destination,
    },
    /// The positions of the replay buffer
    Positions {
        /// [default: bullet for .bin, .data and .bullet, or else text]
        #[arg(long)]
        format: Option<PositionFormat>,
        /// Which of them
        #[arg(long, default_value = "all")]
        split: Split,
        #[command(flatten)]
        to: Destination,
    },
    /// A net, or classical weights
    Net {
        #[command(flatten)]
        net: NetChoice,
        /// [default: bullet for .bin, toml for .toml, or else pawl]
        #[arg(long)]
        format: Option<NetFormat>,
        #[command(flatten)]
        to: Destination,
    },
    /// A row of CSV for each generation
    History {
        #[command(flatten)]
        to: Destination,
    },
}

#[derive(clap::Args)]
struct Destination {
    /// The file to write, which is packed if it ends in .gz or .zst; - is stdout
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Export {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (What::Games { to, .. }
        | What::Positions { to, .. }
        | What::Net { to, .. }
        | What::History { to }) = &self.what;
        let path = &to.output;
        let (json, text) = match self.what {
            What::Games { format, .. } => games(folder, format, path)?,
            What::Positions { format, split, .. } => positions(folder, format, split, path)?,
            What::Net { ref net, format, .. } => self::net(folder, net, format, path)?,
            What::History { .. } => history(folder, path)?,
        };
        if is_stdout(path) {
            info!("{text}");
            return Ok(());
        }
        self.output.print(json, text)
    }
}

fn games(folder: &DataFolder, format: Option<GameFormat>, path: &Path) -> anyhow::Result<Answer> {
    let status = folder.read_status()?;
    let format = GameFormat::choose(format, path, status.game.parse()?)?;
    let counts = from_archive(folder, path, |export, snapshot| {
        export.games(format, &status, &snapshot.archive()?)
    })?;
    Ok(describe(counts, path, "game", "are unfinished or forfeited"))
}

fn positions(
    folder: &DataFolder,
    format: Option<PositionFormat>,
    split: Split,
    path: &Path,
) -> anyhow::Result<Answer> {
    let status = folder.read_status()?;
    ensure!(
        status.game.parse::<GameKind>()? == GameKind::Chess,
        UsageError("files of positions are for chess; use `pawl export games`".into())
    );
    let format = format.unwrap_or(PositionFormat::of(path));
    let capacity = status.buffer.unwrap_or_default().capacity;
    let counts = from_archive(folder, path, |export, snapshot| {
        export.positions(format, split, &snapshot.buffer(capacity)?)
    })?;
    Ok(describe(counts, path, "position", "lack a score or a result"))
}

fn from_archive(
    folder: &DataFolder,
    path: &Path,
    write: impl FnOnce(pawl_data::Export, &Snapshot) -> anyhow::Result<Exported>,
) -> anyhow::Result<Exported> {
    let export =
        pawl_data::Export::create(folder, path, interruption_flag(), Progress::callback())?;
    let scratch = std::env::temp_dir();
    block_on(Access::to(folder).with_snapshot(&scratch, |snapshot| write(export, snapshot)))
}

fn describe(counts: Exported, path: &Path, noun: &str, lack: &str) -> Answer {
    let Exported { written, left_out, damaged_batches } = counts;
    let mut text = format!("Wrote {} to {}.", counted(written, noun), path.display());
    if left_out > 0 {
        text += &format!(" Left out {} that {lack}.", thousands(left_out));
    }
    let plural = format!("{noun}s");
    (json!({ plural: written, "left_out": left_out, "damaged_batches": damaged_batches }), text)
}

fn history(folder: &DataFolder, path: &Path) -> anyhow::Result<Answer> {
    let generations = folder.read_status()?.generations;
    write_history(&generations, path)?;
    let count = generations.len() as u64;
    let text = format!("Wrote {} to {}.", counted(count, "generation"), path.display());
    Ok((json!({ "generations": count }), text))
}

fn net(
    folder: &DataFolder,
    choice: &NetChoice,
    format: Option<NetFormat>,
    path: &Path,
) -> anyhow::Result<Answer> {
    let (player, net) = choice.load_any(folder, None)?;
    let format = NetFormat::choose(format, path, &net.kind())?;
    format.save(&net, path)?;
    let mut json = json!({ "net": player.to_string(), "kind": net.kind() });
    let mut text = format!("Wrote {player} ({}) to {}.", net.kind(), path.display());
    if let Some((beside, _)) = format.shape_file(&net, path) {
        text += &format!(" Its shape is in {}, which must stay beside it.", beside.display());
    }
    let AnyNet::Chess(net) = net else { return Ok((json, text)) };
    let probes = probe_scores(&net);
    json["width"] = json!(net.width());
    json["shape"] = json!(net.shape());
    json["probes"] = json!(probes.map(|(fen, score)| json!({ "fen": fen, "score": score })));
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
    Ok((json, text))
}
