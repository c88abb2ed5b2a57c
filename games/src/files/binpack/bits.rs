//! Numbers of any width, with the highest bit first.

const CUT_SHORT: &str = "it is cut short";
/// A number of variable length comes in groups of this many bits, the lowest group first. One more bit
/// before each group says whether another follows.
const GROUP_BITS: u32 = 4;
const MORE: u32 = 1 << GROUP_BITS;

#[derive(Default)]
pub(super) struct BitReader {
    bytes: Vec<u8>,
    position: usize,
}

impl BitReader {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, position: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.position >= 8 * self.bytes.len()
    }

    pub(super) fn skip_to_byte(&mut self) {
        self.position = self.position.next_multiple_of(8);
    }

    /// The next whole bytes.
    pub(super) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        let bytes = self.bytes[self.position / 8..].first_chunk().ok_or(CUT_SHORT)?;
        self.position += 8 * N;
        Ok(*bytes)
    }

    /// One of `count` choices.
    pub(super) fn index(&mut self, count: usize) -> Result<usize, &'static str> {
        self.bits(width(count)).map(|index| index as usize)
    }

    pub(super) fn variable(&mut self) -> Result<u16, &'static str> {
        let mut value = 0;
        for shift in (0..u16::BITS).step_by(GROUP_BITS as usize) {
            let group = self.bits(GROUP_BITS + 1)?;
            value |= (group & !MORE) << shift;
            if group & MORE == 0 {
                return Ok(value as u16);
            }
        }
        Err("a score has over 16 bits")
    }

    fn bits(&mut self, count: u32) -> Result<u32, &'static str> {
        let mut value = 0;
        for _ in 0..count {
            let byte = self.bytes.get(self.position / 8).ok_or(CUT_SHORT)?;
            value = value << 1 | u32::from(byte >> (7 - self.position % 8) & 1);
            self.position += 1;
        }
        Ok(value)
    }
}

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    position: usize,
}

impl BitWriter {
    /// One of `count` choices.
    pub(super) fn index(&mut self, index: usize, count: usize) {
        self.bits(index as u32, width(count));
    }

    pub(super) fn variable(&mut self, value: u16) {
        let mut rest = u32::from(value);
        while rest >= MORE {
            self.bits((rest % MORE) | MORE, GROUP_BITS + 1);
            rest /= MORE;
        }
        self.bits(rest, GROUP_BITS + 1);
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    fn bits(&mut self, value: u32, count: u32) {
        for bit in (0..count).rev() {
            self.bytes.resize(self.position / 8 + 1, 0);
            self.bytes[self.position / 8] |= ((value >> bit & 1) as u8) << (7 - self.position % 8);
            self.position += 1;
        }
    }
}

/// The bits that tell `count` choices apart.
fn width(count: usize) -> u32 {
    count.next_power_of_two().trailing_zeros()
}

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
pub(super) fn zigzag(value: i16) -> u16 {
    (value << 1 ^ value >> 15) as u16
}

/// The inverse of [`zigzag`].
pub(super) fn unzigzag(code: u16) -> i16 {
    (code >> 1) as i16 ^ -((code & 1) as i16)
}
