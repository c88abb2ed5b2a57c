//! A net as a file: in Pawl's format, or in bullet's layout with its shape in TOML beside it.
//! `docs/formats.md` describes both.

use std::path::{Path, PathBuf};

use crate::limits::{MAX_WIDTH, WIDTH_STEP};
use crate::{Activation, KingBuckets, NetError, Network, Shape};

/// The first version holds plain nets, which are always written in it. The second holds any shape.
const PLAIN_VERSION: u16 = 1;
const SHAPED_VERSION: u16 = 2;
/// In the second version, this many values describe the shape before its table of king buckets.
const SHAPE_VALUES: usize = 8;
/// bullet pads its files to a multiple of this.
const BULLET_ALIGNMENT: usize = 64;

/// The start of a file in Pawl's format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NetHeader {
    /// The format's version.
    pub version: u16,
    /// The kind of net.
    pub kind: u16,
    /// An NNUE's width, or the number of classical features.
    pub size: usize,
}

impl NetHeader {
    /// What every such file starts with.
    pub const MAGIC: &[u8; 8] = b"PAWL-NET";
    /// The newest version.
    pub const VERSION: u16 = SHAPED_VERSION;
    /// The kind that an NNUE is.
    pub const NNUE: u16 = 2;

    /// The header of a file, and the bytes after it.
    pub fn read(bytes: &[u8]) -> Result<(Self, &[u8]), NetError> {
        let rest = bytes.strip_prefix(Self::MAGIC).and_then(<[u8]>::split_first_chunk::<8>);
        let (fields, body) = rest.ok_or(NetError::NotANet)?;
        let header = Self {
            version: u16::from_le_bytes([fields[0], fields[1]]),
            kind: u16::from_le_bytes([fields[2], fields[3]]),
            size: u32::from_le_bytes([fields[4], fields[5], fields[6], fields[7]]) as usize,
        };
        Ok((header, body))
    }

    /// A file with this header and these values.
    pub fn write(self, values: &[i16]) -> Vec<u8> {
        let mut bytes = Self::MAGIC.to_vec();
        bytes.extend(self.version.to_le_bytes());
        bytes.extend(self.kind.to_le_bytes());
        bytes.extend((self.size as u32).to_le_bytes());
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        bytes
    }
}

/// Exactly `count` little-endian integers.
pub fn read_values(body: &[u8], count: usize) -> Result<Vec<i16>, NetError> {
    let expected = count * size_of::<i16>();
    if body.len() != expected {
        return Err(NetError::Length { found: body.len(), expected });
    }
    Ok(body.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
}

impl Network {
    /// The net as a file in Pawl's format.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let (version, described) = match self.shape.is_plain() {
            true => (PLAIN_VERSION, Vec::new()),
            false => (SHAPED_VERSION, describe(&self.shape)),
        };
        let header = NetHeader { version, kind: NetHeader::NNUE, size: self.shape.width };
        header.write(&[described, self.values()].concat())
    }

    /// Reads what follows the `header` of a file in Pawl's format.
    #[doc(hidden)]
    pub fn from_body(header: NetHeader, body: &[u8]) -> Result<Self, NetError> {
        let (shape, weights) = match header.version {
            PLAIN_VERSION => (Shape::plain(header.size), body),
            SHAPED_VERSION => read_shape(header.size, body).ok_or(NetError::Header)?,
            _ => return Err(NetError::Header),
        };
        shape.check()?;
        let values = read_values(weights, shape.value_count())?;
        Self::from_values(shape, &values)
    }

    /// The net in bullet's layout.
    #[doc(hidden)]
    pub fn to_bullet(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.values().into_iter().flat_map(i16::to_le_bytes).collect();
        bytes.resize(bytes.len().next_multiple_of(BULLET_ALIGNMENT), 0);
        bytes
    }

    /// Reads a net of `shape` in bullet's layout, with its padding or without.
    #[doc(hidden)]
    pub fn from_bullet(shape: Shape, bytes: &[u8]) -> Result<Self, NetError> {
        shape.check()?;
        let count = shape.value_count();
        let size = count * size_of::<i16>();
        let padded = size.next_multiple_of(BULLET_ALIGNMENT);
        if [size, padded].contains(&bytes.len()) {
            Self::from_values(shape, &read_values(&bytes[..size], count)?)
        } else if bytes.len() == count * size_of::<f32>() {
            Err(NetError::Floats)
        } else {
            let shape = shape.to_string();
            Err(NetError::OtherShape { found: bytes.len(), expected: padded, shape })
        }
    }

    /// Reads a plain net in bullet's layout. That has no header, so its width is told from its size.
    #[doc(hidden)]
    pub fn from_plain_bullet(bytes: &[u8]) -> Result<Self, NetError> {
        let widths = (WIDTH_STEP..=MAX_WIDTH).step_by(WIDTH_STEP);
        widths
            .map(|width| Self::from_bullet(Shape::plain(width), bytes))
            .find(|read| !matches!(read, Err(NetError::OtherShape { .. })))
            .unwrap_or(Err(NetError::NoFormat(bytes.len())))
    }
}

impl Shape {
    /// The file that gives the shape of the net in bullet's layout at `net`.
    #[doc(hidden)]
    pub fn path_beside(net: &Path) -> PathBuf {
        net.with_added_extension("shape.toml")
    }

    /// Reads that file. A key that it leaves out has the plain net's value.
    pub fn from_toml(text: &str) -> Result<Self, NetError> {
        let mistake = |error: toml::de::Error| {
            NetError::Shape(format!("{:.600}", error.to_string().trim_end()))
        };
        let shape: Self = toml::from_str(text).map_err(mistake)?;
        shape.check().map(|()| shape)
    }

    /// The text of that file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a shape is plain data")
    }
}

fn describe(shape: &Shape) -> Vec<i16> {
    let table = shape.king_buckets.table();
    let fields: [i16; SHAPE_VALUES] = [
        shape.mirrored.into(),
        (shape.activation == Activation::Crelu).into(),
        shape.output_buckets as i16,
        shape.qa as i16,
        shape.qb as i16,
        shape.scale as i16,
        table.len() as i16,
        0,
    ];
    fields.into_iter().chain(table.iter().map(|&bucket| bucket.into())).collect()
}

/// The shape that `body` starts with, and the bytes after it.
fn read_shape(width: usize, body: &[u8]) -> Option<(Shape, &[u8])> {
    let (fields, rest) = take_values(body, SHAPE_VALUES)?;
    let &[mirrored @ 0..=1, activation @ 0..=1, outputs, qa, qb, scale, squares, 0] = &fields[..]
    else {
        return None;
    };
    let (table, weights) = take_values(rest, squares.try_into().ok()?)?;
    let table = table.into_iter().map(u8::try_from).collect::<Result<_, _>>().ok()?;
    let shape = Shape {
        width,
        mirrored: mirrored == 1,
        king_buckets: KingBuckets::new(table).ok()?,
        output_buckets: outputs.try_into().ok()?,
        activation: if activation == 1 { Activation::Crelu } else { Activation::Screlu },
        qa: qa.into(),
        qb: qb.into(),
        scale: scale.into(),
    };
    Some((shape, weights))
}

fn take_values(bytes: &[u8], count: usize) -> Option<(Vec<i16>, &[u8])> {
    let (taken, rest) = bytes.split_at_checked(count * size_of::<i16>())?;
    Some((read_values(taken, count).ok()?, rest))
}
