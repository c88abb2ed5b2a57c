//! Text files as people's editors save them. This is the only module that turns bytes into text.
//!
//! `encoding_rs` does the decoding, and the encoding is chosen here by fixed rules. A statistical
//! detector cannot make that choice: it does not recognise UTF-16 without a byte-order mark, and it
//! misjudges some short lines of real files.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{EUC_KR, Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The code page of a text that is not in Unicode. It follows from the file's format.
#[derive(Clone, Copy)]
pub(crate) enum CodePage {
    Windows1252,
    Cp949,
    ShiftJis,
}

/// The text in `bytes`, with `\n` for line ends and without a byte-order mark or a DOS end-of-file.
/// It reads UTF-8, UTF-16 with or without its mark, and failing those Windows-1252.
///
/// ```
/// assert_eq!(pawl_games::text::decode(b"\xff\xfea\0\r\0\n\0"), "a\n");
/// assert_eq!(pawl_games::text::decode(b"R\xe9ti\r"), "Réti\n");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    decode_in(CodePage::Windows1252, bytes)
}

/// The same for a format that has another code page.
pub(crate) fn decode_in(code_page: CodePage, bytes: &[u8]) -> String {
    let encoding = utf16(bytes).unwrap_or_else(|| code_page.or_utf8(bytes));
    let text = decode_as(encoding, bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Decodes one line of a stream that [`without_utf16`] returned. Each line is judged alone, because
/// collections are often joined from files in different encodings.
pub(crate) fn decode_line(line: &[u8], code_page: CodePage) -> Cow<'_, str> {
    decode_as(code_page.or_utf8(line), line)
}

/// Converts a stream that starts with `head` to UTF-8 if it is in UTF-16, so that its lines can be
/// split at single bytes.
pub(crate) fn without_utf16<'r>(
    input: Box<dyn Read + Send + 'r>,
    head: &[u8],
) -> Box<dyn Read + Send + 'r> {
    match utf16(head) {
        None => input,
        utf16 => Box::new(DecodeReaderBytesBuilder::new().encoding(utf16).build(input)),
    }
}

fn decode_as<'b>(encoding: &'static Encoding, bytes: &'b [u8]) -> Cow<'b, str> {
    // Korean records have stray 0xFF bytes, which are part of no character in CP949.
    if encoding == EUC_KR && bytes.contains(&0xff) {
        let clean: Vec<u8> = bytes.iter().copied().filter(|&byte| byte != 0xff).collect();
        return decode_as(encoding, &clean).into_owned().into();
    }
    encoding.decode_without_bom_handling(bytes).0
}

/// The kind of UTF-16 that a text with this start is in, if it is in one.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

impl CodePage {
    /// UTF-8 if `bytes` are valid in it, and otherwise this code page. Some Chinese characters in
    /// CP949 are also valid UTF-8, but not that of any Korean letter.
    fn or_utf8(self, bytes: &[u8]) -> &'static Encoding {
        let is_korean = |text: &str| text.is_ascii() || text.chars().any(|c| c.len_utf8() > 2);
        match (self, str::from_utf8(bytes)) {
            (Self::Windows1252 | Self::ShiftJis, Ok(_)) => UTF_8,
            (Self::ShiftJis, Err(_)) => SHIFT_JIS,
            (Self::Windows1252, Err(_)) => WINDOWS_1252,
            (Self::Cp949, Ok(text)) if is_korean(text) => UTF_8,
            (Self::Cp949, _) => EUC_KR,
        }
    }
}
