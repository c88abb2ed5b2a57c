//! A net as a file: in Pawl's format or in bullet's layout. `docs/formats.md` describes both.

use super::{Net, NetError};
use crate::classical::{FEATURES, Weights};
use crate::nnue::{MAX_WIDTH, Network, WIDTH_STEP};

const MAGIC: &[u8; 8] = b"PAWL-NET";
const VERSION: u16 = 1;
const HEADER_BYTES: usize = 16;
/// The kinds of net that a header can name.
const TEXEL: u16 = 1;
const NNUE: u16 = 2;
const JANGGI: u16 = 3;
/// bullet pads its files to a multiple of this.
const BULLET_ALIGNMENT: usize = 64;

impl Net {
    /// The net as a file in Pawl's format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (kind, size, values) = match self {
            Self::Texel(weights) => (TEXEL, FEATURES, weights.values().to_vec()),
            Self::Nnue(network) => (NNUE, network.width(), network.values()),
        };
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(kind.to_le_bytes());
        bytes.extend((size as u32).to_le_bytes());
        bytes.extend(values.into_iter().flat_map(i16::to_le_bytes));
        bytes
    }

    /// The net in bullet's layout, if it is an NNUE.
    pub fn to_bullet(&self) -> Option<Vec<u8>> {
        let Self::Nnue(network) = self else { return None };
        let mut bytes: Vec<u8> = network.values().into_iter().flat_map(i16::to_le_bytes).collect();
        bytes.resize(bytes.len().next_multiple_of(BULLET_ALIGNMENT), 0);
        Some(bytes)
    }

    /// Reads a file in Pawl's format, and checks that no position can make it overflow.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        let (header, body) = bytes
            .split_first_chunk::<HEADER_BYTES>()
            .filter(|(header, _)| header.starts_with(MAGIC))
            .ok_or(NetError::NotANet)?;
        let version = u16::from_le_bytes([header[8], header[9]]);
        let kind = u16::from_le_bytes([header[10], header[11]]);
        let size = u32::from_le_bytes([header[12], header[13], header[14], header[15]]) as usize;
        match (version, kind) {
            (VERSION, TEXEL) if size == FEATURES => {
                Ok(Weights::from_values(&read_values(body, 2 * FEATURES)?).into())
            }
            (VERSION, NNUE) => read_network(body, size).map(Self::from),
            (VERSION, JANGGI) => Err(NetError::Janggi),
            _ if version > VERSION || kind > JANGGI => Err(NetError::Newer { version, kind }),
            _ => Err(NetError::Header),
        }
    }

    /// Reads a net in Pawl's format or in bullet's layout, or classical weights in TOML.
    pub fn from_any_format(bytes: &[u8]) -> Result<Self, NetError> {
        if bytes.starts_with(MAGIC) {
            return Self::from_bytes(bytes);
        }
        read_bullet(bytes).map(Self::from).or_else(|error| {
            let text = pawl_games::text::decode(bytes);
            let is_binary = text.contains(|c: char| c.is_control() && !c.is_whitespace());
            if is_binary { Err(error) } else { Weights::from_toml(&text).map(Self::from) }
        })
    }
}

/// bullet's layout has no header, so its width is told from its size.
fn read_bullet(bytes: &[u8]) -> Result<Network, NetError> {
    for width in (WIDTH_STEP..=MAX_WIDTH).step_by(WIDTH_STEP) {
        let count = Network::value_count(width)?;
        let size = count * size_of::<i16>();
        if [size, size.next_multiple_of(BULLET_ALIGNMENT)].contains(&bytes.len()) {
            return read_network(&bytes[..size], width);
        }
        if bytes.len() == count * size_of::<f32>() {
            return Err(NetError::Floats);
        }
    }
    Err(NetError::NoFormat(bytes.len()))
}

fn read_network(body: &[u8], width: usize) -> Result<Network, NetError> {
    Network::from_values(width, &read_values(body, Network::value_count(width)?)?)
}

fn read_values(body: &[u8], count: usize) -> Result<Vec<i16>, NetError> {
    let (found, expected) = (body.len(), count * size_of::<i16>());
    if found != expected {
        return Err(NetError::Length { found, expected });
    }
    Ok(body.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
}
