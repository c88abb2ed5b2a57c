//! A stream of text as numbered lines, whatever its encoding and its line ends.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Input, Skipped};
use crate::text;

const MAX_LINE_BYTES: usize = 1 << 20;
/// A stream without a line end in this much is not searched further for one.
const HOPELESS_BYTES: usize = 16 << 20;

pub(super) struct Lines<'r> {
    /// None after an error.
    input: Option<BufReader<Input<'r>>>,
    bytes: Vec<u8>,
    pub(super) decode: fn(&[u8]) -> Cow<str>,
    /// Whether the last line ended with a carriage return, which a line feed may follow.
    after_return: bool,
    /// That of the line that was read last.
    pub(super) number: u64,
}

impl<'r> Lines<'r> {
    /// `head` is the start of `input`.
    pub(super) fn new(mut input: Input<'r>, head: &[u8]) -> Self {
        if let utf16 @ Some(_) = text::utf16(head) {
            input = Box::new(DecodeReaderBytesBuilder::new().encoding(utf16).build(input));
        }
        let input = Some(BufReader::with_capacity(1 << 16, input));
        Self {
            input,
            bytes: Vec::new(),
            decode: text::decode_narrow,
            after_return: false,
            number: 0,
        }
    }

    /// The next line, without the blanks and marks around it.
    pub(super) fn next(&mut self) -> Option<Result<String, Skipped>> {
        self.number += 1;
        let line = self.number;
        match self.read() {
            Ok(None) => None,
            Ok(Some(..=MAX_LINE_BYTES)) => {
                let is_padding = |c: char| c.is_whitespace() || "\u{feff}\u{1a}\0".contains(c);
                Some(Ok((self.decode)(&self.bytes).trim_matches(is_padding).to_owned()))
            }
            Ok(Some(_)) => {
                Some(Err(Skipped { line, reason: "the line is over 1 MiB long".into() }))
            }
            Err(error) => {
                self.input = None;
                Some(Err(Skipped::cut_short(line, &error)))
            }
        }
    }

    /// Gives the line's length, and keeps its bytes if it is within the limit.
    fn read(&mut self) -> io::Result<Option<usize>> {
        let Some(input) = &mut self.input else { return Ok(None) };
        if self.after_return && input.fill_buf()?.starts_with(b"\n") {
            input.consume(1);
        }
        self.bytes.clear();
        let mut length = 0;
        while length < HOPELESS_BYTES {
            let available = input.fill_buf()?;
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let part = &available[..end.unwrap_or(available.len())];
            length += part.len();
            if length <= MAX_LINE_BYTES {
                self.bytes.extend(part);
            }
            self.after_return = available.get(part.len()) == Some(&b'\r');
            let used = part.len() + usize::from(end.is_some());
            input.consume(used);
            if end.is_some() || used == 0 {
                return Ok((length + used > 0).then_some(length));
            }
        }
        Err(io::Error::other("a line is far over 1 MiB long"))
    }
}
