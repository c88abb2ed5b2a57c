//! Which layers a net has. Inference, training and the file all take their order from here.

use std::fmt;

use pawl_games::janggi::Square;

use super::{LANES, NetError, PLANES, limits};

/// The last layer gives each square this many channels for the value.
pub const VALUE_CHANNELS: usize = 32;
/// After those come this many for the square as a move's origin, and as many for it as a destination.
pub const MOVE_CHANNELS: usize = 16;

/// What each block of two 3×3 convolutions does with their result. Files hold these numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trunk {
    /// It scales each channel by squeeze-and-excitation, and adds the block's input.
    Residual = 0,
    /// It passes it on, as in VGG.
    Plain = 1,
}

/// How a move gets its logit from the channels of its two squares. Files hold these numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Head {
    /// By their dot product, for one softmax over all moves.
    Moves = 0,
    /// By their sum: each square has a logit as an origin and one as a destination, for two
    /// softmaxes.
    Squares = 1,
}

/// A net's design.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    trunk: Trunk,
    head: Head,
    blocks: usize,
    width: usize,
}

/// A matrix of weights, row by row, and then a bias for each of its columns.
#[derive(Debug, Clone, Copy)]
pub struct Layer {
    /// Its inputs. A 3×3 convolution has nine rows for each input channel.
    pub rows: usize,
    /// Its columns.
    pub outputs: usize,
    /// How large its random weights are, beside those that would keep the size of its input.
    pub(super) gain: f32,
}

/// Something for each layer of a net.
pub struct Layers<L> {
    /// From each square's planes.
    pub stem: L,
    /// A row for each square, which is added to the stem's result.
    pub places: L,
    /// The trunk.
    pub blocks: Vec<Block<L>>,
    /// To each square's channels for the value and for moves.
    pub heads: L,
    /// From the mean of the value channels to a hidden layer, and from that to the value.
    pub value: [L; 2],
}

/// Something for each layer of a block.
pub struct Block<L> {
    /// Its two 3×3 convolutions.
    pub convolutions: [L; 2],
    /// In a residual trunk: from the channels' means to a hidden layer, and from that to their scales.
    pub excitation: Option<[L; 2]>,
}

impl Default for Shape {
    fn default() -> Self {
        Self { trunk: Trunk::Residual, head: Head::Moves, blocks: 2, width: 32 }
    }
}

impl Shape {
    /// The deepest trunk.
    pub const MAX_BLOCKS: usize = limits::MAX_BLOCKS;
    /// The widest trunk.
    pub const MAX_WIDTH: usize = limits::MAX_WIDTH;

    /// `width` is a multiple of 16.
    pub fn new(trunk: Trunk, head: Head, blocks: usize, width: usize) -> Result<Self, NetError> {
        let fits = (1..=Self::MAX_BLOCKS).contains(&blocks)
            && (1..=Self::MAX_WIDTH).contains(&width)
            && width.is_multiple_of(LANES);
        fits.then_some(Self { trunk, head, blocks, width }).ok_or(NetError::Shape)
    }

    /// The kind of its blocks.
    pub fn trunk(self) -> Trunk {
        self.trunk
    }

    /// The kind of its policy head.
    pub fn head(self) -> Head {
        self.head
    }

    /// The number of blocks in its trunk.
    pub fn blocks(self) -> usize {
        self.blocks
    }

    /// The channels of its trunk.
    pub fn width(self) -> usize {
        self.width
    }

    /// Calls `make` for each layer, in the order of their values.
    pub fn layers<L>(self, mut make: impl FnMut(Layer) -> L) -> Layers<L> {
        let Self { trunk, width, .. } = self;
        let mut layer = |rows, outputs, gain| make(Layer { rows, outputs, gain });
        let stem = layer(PLANES, width, 1.0);
        let places = layer(Square::COUNT, width, 1.0);
        // A residual block starts by changing little, so a deep trunk trains without normalisation.
        let last_gain = if trunk == Trunk::Residual { 1.0 / self.blocks as f32 } else { 1.0 };
        let block = |_| Block {
            convolutions: [1.0, last_gain].map(|gain| layer(9 * width, width, gain)),
            excitation: (trunk == Trunk::Residual)
                .then(|| [layer(width, width / 4, 1.0), layer(width / 4, width, 0.5)]),
        };
        let blocks = (0..self.blocks).map(block).collect();
        let heads = layer(width, VALUE_CHANNELS + 2 * MOVE_CHANNELS, 0.5);
        let value = [layer(VALUE_CHANNELS, VALUE_CHANNELS, 1.0), layer(VALUE_CHANNELS, 1, 0.1)];
        Layers { stem, places, blocks, heads, value }
    }

    /// How many weights and biases it has.
    pub fn value_count(self) -> usize {
        let mut count = 0;
        self.layers(|layer| count += (layer.rows + 1) * layer.outputs);
        count
    }

    pub(super) fn to_bytes(self) -> [u8; 4] {
        [self.trunk as u8, self.head as u8, self.blocks as u8, self.width as u8]
    }

    pub(super) fn from_bytes(bytes: [u8; 4]) -> Result<Self, NetError> {
        let [trunk, head, blocks, width] = bytes.map(usize::from);
        let trunk = [Trunk::Residual, Trunk::Plain].get(trunk).ok_or(NetError::Shape)?;
        let head = [Head::Moves, Head::Squares].get(head).ok_or(NetError::Shape)?;
        Self::new(*trunk, *head, blocks, width)
    }
}

/// Such as `2×32 residual, moves`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { trunk, head, blocks, width } = self;
        f.write_str(&format!("{blocks}×{width} {trunk:?}, {head:?}").to_lowercase())
    }
}
