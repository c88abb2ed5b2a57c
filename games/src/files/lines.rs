//! A stream of text as numbered lines, whatever its encoding and its line ends.

use std::io::{self, BufRead, BufReader};

use super::skipped::Skipped;
use super::unpack::{HEAD_BYTES, Input};
use crate::text::{self, CodePage};

const MAX_LINE_BYTES: usize = 1 << 20;
/// A stream without a line end in this much is not searched further for one.
const GIVE_UP_BYTES: usize = 16 << 20;

pub(super) struct Lines<'r> {
    /// There is no input after an error.
    input: Option<BufReader<Input<'r>>>,
    bytes: Vec<u8>,
    pub(super) code_page: CodePage,
    /// Whether tabs at the ends of a line stay, as the delimiters of empty cells.
    pub(super) keeps_tabs: bool,
    /// Whether the last line ended with a carriage return, which a line feed may follow.
    after_return: bool,
    /// The number of the line that was read last.
    pub(super) number: u64,
}

impl<'r> Lines<'r> {
    /// `head` is the start of `input`.
    pub(super) fn new(input: Input<'r>, head: &[u8]) -> Self {
        let input = Some(BufReader::with_capacity(1 << 16, text::without_utf16(input, head)));
        Self {
            input,
            bytes: Vec::new(),
            code_page: CodePage::Windows1252,
            keeps_tabs: false,
            after_return: false,
            number: 0,
        }
    }

    /// The lines of a file's `head`, but for one that the end of the head may have cut.
    pub(super) fn of_head(head: &[u8], keeps_tabs: bool) -> Vec<String> {
        let mut lines = Lines { keeps_tabs, ..Lines::new(Box::new(head), head) };
        let mut whole: Vec<String> = std::iter::from_fn(|| lines.next()).flatten().collect();
        if head.len() as u64 == HEAD_BYTES {
            whole.pop();
        }
        whole
    }

    /// The next line, without the blanks and marks around it.
    pub(super) fn next(&mut self) -> Option<Result<String, Skipped>> {
        self.number += 1;
        let line = self.number;
        match self.read() {
            Ok(None) => None,
            Ok(Some(..=MAX_LINE_BYTES)) => {
                let is_padding = |c: char| match c {
                    '\t' => !self.keeps_tabs,
                    _ => c.is_whitespace() || "\u{feff}\u{1a}\0".contains(c),
                };
                let text = text::decode_line(&self.bytes, self.code_page);
                Some(Ok(text.trim_matches(is_padding).to_owned()))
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
        while length < GIVE_UP_BYTES {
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
