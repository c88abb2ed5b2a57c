//! Text files as people's editors save them.

use std::borrow::Cow;

use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text in `bytes`, with `\n` for line ends and without a byte-order mark or a DOS end-of-file.
/// It reads UTF-8, UTF-16 with or without its mark, and failing those Windows-1252.
///
/// ```
/// assert_eq!(pawl_games::text::decode(b"\xff\xfea\0\r\0\n\0"), "a\n");
/// assert_eq!(pawl_games::text::decode(b"R\xe9ti\r"), "Réti\n");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    let text = utf16(bytes).map_or_else(|| decode_narrow(bytes), |utf16| utf16.decode(bytes).0);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The kind of UTF-16 that a text with this start is in, if it is in one.
pub(crate) fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

pub(crate) fn decode_narrow(bytes: &[u8]) -> Cow<'_, str> {
    let legacy = |_| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    str::from_utf8(bytes).map_or_else(legacy, Cow::Borrowed)
}

/// One line in CP949, which may have stray 0xFF bytes, or in UTF-8. Some Chinese characters in CP949
/// are also valid UTF-8, but not of any Korean letter.
pub(crate) fn decode_korean(line: &[u8]) -> Cow<'_, str> {
    let is_korean = |text: &&str| text.is_ascii() || text.chars().any(|c| c.len_utf8() > 2);
    str::from_utf8(line).ok().filter(is_korean).map(Cow::Borrowed).unwrap_or_else(|| {
        let bytes: Vec<u8> = line.iter().copied().filter(|&byte| byte != 0xff).collect();
        EUC_KR.decode_without_bom_handling(&bytes).0.into_owned().into()
    })
}
