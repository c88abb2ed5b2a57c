//! Reading a net from a file in any format, with the shape that stands beside one in bullet's layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use pawl_alphabeta::{Net, Simd};
use pawl_arena::AnyNet;
use pawl_games::chess::read_fen;
use pawl_nnue::{NetHeader, Network, Shape};
use pawl_proto::{MAX_FILE_BYTES, outside_net};
use tracing::{info, warn};

use crate::text_file::read_text;
use crate::usage::UsageError;

const MAX_SHAPE_BYTES: u64 = 1 << 20;

pub(crate) fn read_net(path: &Path) -> anyhow::Result<AnyNet> {
    let bytes = read_bytes(path)?;
    let cannot_play = || format!("cannot play with {}", path.display());
    let has_header = bytes.starts_with(NetHeader::MAGIC);
    let shape_path = Shape::path_beside(path);
    if !has_header && shape_path.exists() {
        let shape = read_text(&shape_path, MAX_SHAPE_BYTES)
            .map_err(anyhow::Error::from)
            .and_then(|text| Ok(Shape::from_toml(&text)?))
            .with_context(|| format!("cannot read the shape in {}", shape_path.display()))?;
        let network = Network::from_bullet(shape, &bytes).with_context(|| {
            format!("{}, as {} describes it", cannot_play(), shape_path.display())
        })?;
        return Ok(AnyNet::Chess(network.into()));
    }
    let net = AnyNet::from_any_format(&bytes).with_context(cannot_play)?;
    if let AnyNet::Chess(net @ Net::Nnue(network)) = &net
        && !has_header
    {
        let assumed = format!(
            "{} is read as {}, with SCReLU, QA 255, QB 64 and scale 400; {} can give another shape",
            path.display(),
            network.shape(),
            shape_path.display()
        );
        if makes_sense(net) {
            info!("{assumed}");
        } else {
            warn!("{assumed}. Read like that, its scores make no sense");
        }
    }
    Ok(net)
}

/// Reads a file of any format, which only an outside engine is to read, as a run keeps it.
pub(crate) fn read_outside_net(path: &Path) -> anyhow::Result<Vec<u8>> {
    let unreadable = || format!("cannot read the net {}", path.display());
    let size = path.metadata().with_context(unreadable)?.len();
    let most = (MAX_FILE_BYTES - outside_net::HEADER_BYTES) as u64;
    ensure!(size <= most, "{} is over the limit of {} MiB", path.display(), MAX_FILE_BYTES >> 20);
    ensure!(size > 0, "{} is empty", path.display());
    Ok(outside_net::wrap(&std::fs::read(path).with_context(unreadable)?))
}

/// Whether `net` finds the start about level, and a queen worth having.
fn makes_sense(net: &Net) -> bool {
    const CLEAR_LEAD: i16 = 200;
    let mut evaluate = net.evaluation(Simd::best());
    let [level, ahead, behind] = [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w",
        "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w",
    ]
    .map(|fen| evaluate(&read_fen(fen).expect("these are valid")).to_i16());
    level.abs() < CLEAR_LEAD && ahead > CLEAR_LEAD && behind < -CLEAR_LEAD
}

fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = AnyNet::MAX_FILE_BYTES as u64;
    match File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(read) if read as u64 <= limit => Ok(bytes),
        Ok(_) => {
            bail!("{0} is too large for a net; if it is an engine, call it uci:{0}", path.display())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            bail!(UsageError(format!(
                "there is no player or file {path:?}; a net is champion, gen:N, builtin, builtin-large, classical or a file"
            )))
        }
        Err(error) => bail!("cannot read {}: {error}", path.display()),
    }
}
