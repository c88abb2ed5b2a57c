//! `pawl export`.

use std::path::{Path, PathBuf};

use pawl_admin::export_batches;
use pawl_arena::{AnyNet, PlayerName};
use pawl_console::Progress;
use pawl_data::{
    BatchFilter, Content, DataFile, DataFormat, Exported, NetFormat, Players, Selection,
    probe_scores, save_outside_net, write_history,
};
use pawl_nnue::{Activation, Shape};
use pawl_numbers::counted;
use pawl_proto::{DataFolder, outside_net};
use serde_json::json;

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
        #[command(flatten)]
        data: Data,
    },
    /// The quiet positions of the replay buffer, or of the whole archive
    Positions {
        /// Take them from every game that is still archived
        #[arg(long)]
        archive: bool,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        data: Data,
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
struct Data {
    /// [default: the one that the file's name means, or else pgn for games and text for positions]
    #[arg(long)]
    format: Option<DataFormat>,
    #[command(flatten)]
    filter: BatchFilter,
    #[command(flatten)]
    to: Destination,
}

#[derive(clap::Args)]
struct Destination {
    /// The file to write, which is packed if it ends in .gz, .zst, .bz2 or .xz; - is stdout
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Export {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (What::Games { data: Data { to, .. } }
        | What::Positions { data: Data { to, .. }, .. }
        | What::Net { to, .. }
        | What::History { to }) = &self.what;
        let path = &to.output;
        let (json, text) = match &self.what {
            What::Games { data } => {
                data.write(folder, Content::Games, Selection::default(), true)?
            }
            What::Positions { archive, selection, data } => {
                data.write(folder, Content::Positions, selection.clone(), *archive)?
            }
            What::Net { net, format, .. } => self::net(folder, net, *format, path)?,
            What::History { .. } => history(folder, path)?,
        };
        self.output.print_written(path, json, text)
    }
}

impl Data {
    /// Writes what is in the `whole_archive`, or else in the replay buffer.
    fn write(
        &self,
        folder: &DataFolder,
        content: Content,
        selection: Selection,
        whole_archive: bool,
    ) -> anyhow::Result<Answer> {
        let status = &folder.read_status()?;
        let path = &self.to.output;
        let format = DataFormat::choose(self.format, path, status.game.parse()?, content)?;
        let export = pawl_data::Export {
            folder,
            status,
            file: DataFile::create(path, format, content, selection)?,
            interrupted: interruption_flag(),
            on_progress: Progress::callback(),
        };
        let Exported { written, damaged_batches } =
            block_on(export_batches(export, &self.filter, content, whole_archive))?;
        let json = json!({
            content.plural(): written.written,
            "left_out": written.left_out,
            "filtered": written.filtered,
            "duplicates": written.duplicates,
            "damaged_batches": damaged_batches,
        });
        Ok((json, written.describe(path)))
    }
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
    let player = choice.player_of(folder, None, PlayerName::builtin_for);
    let file = folder.net_file(&player, false)?;
    if let Some(bytes) = outside_net::unwrap(&file) {
        save_outside_net(bytes, path)?;
        let text = format!("Wrote {player} to {}, as the outside trainer made it.", path.display());
        return Ok((json!({ "net": player.to_string(), "kind": outside_net::KIND }), text));
    }
    let net = AnyNet::from_bytes(&file)?;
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
