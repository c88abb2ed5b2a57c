//! Telling what kind of net a file holds. `docs/formats.md` describes the formats.

use pawl_nnue::{NetError, NetHeader, Network, read_values};

use super::Net;
use crate::classical::{FEATURES, Weights};

/// The kinds of net that a header can name, beside an NNUE. They have only the first version.
const TEXEL: u16 = 1;
const JANGGI: u16 = 3;
const OUTSIDE: u16 = 4;
const FIRST_VERSION: u16 = 1;

impl Net {
    /// The net as a file in Pawl's format.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Texel(weights) => {
                let header = NetHeader { version: FIRST_VERSION, kind: TEXEL, size: FEATURES };
                header.write(weights.values())
            }
            Self::Nnue(network) => network.to_bytes(),
        }
    }

    /// The net in bullet's layout, if it is an NNUE. That layout does not say the net's shape.
    pub fn to_bullet(&self) -> Option<Vec<u8>> {
        if let Self::Nnue(network) = self { Some(network.to_bullet()) } else { None }
    }

    /// Reads a file in Pawl's format, and checks that no position can make it overflow.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        let (header, body) = NetHeader::read(bytes)?;
        let NetHeader { version, kind, size } = header;
        match (version, kind) {
            _ if version > NetHeader::VERSION || kind > OUTSIDE => {
                Err(NetError::Newer { version, kind })
            }
            (FIRST_VERSION, TEXEL) if size == FEATURES => {
                Ok(Weights::from_values(&read_values(body, 2 * FEATURES)?).into())
            }
            (_, NetHeader::NNUE) => Network::from_body(header, body).map(Self::from),
            (FIRST_VERSION, JANGGI) => Err(NetError::Janggi),
            (FIRST_VERSION, OUTSIDE) => Err(NetError::Outside),
            _ => Err(NetError::Header),
        }
    }

    /// Reads a net in Pawl's format, a plain one in bullet's layout, or classical weights in TOML.
    pub fn from_any_format(bytes: &[u8]) -> Result<Self, NetError> {
        if bytes.starts_with(NetHeader::MAGIC) {
            return Self::from_bytes(bytes);
        }
        Network::from_plain_bullet(bytes).map(Self::from).or_else(|error| {
            let text = pawl_games::text::decode(bytes);
            let is_binary = text.contains(|c: char| c.is_control() && !c.is_whitespace());
            if is_binary { Err(error) } else { Weights::from_toml(&text).map(Self::from) }
        })
    }
}
