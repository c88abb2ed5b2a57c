//! Text files as people's editors save them.

/// The text in `bytes`, with `\n` for line ends and without a byte-order mark or a DOS end-of-file.
/// It reads UTF-8, UTF-16 with or without its mark, and failing those Latin-1.
///
/// ```
/// assert_eq!(pawl_games::text::decode(b"\xff\xfea\0\r\0\n\0"), "a\n");
/// assert_eq!(pawl_games::text::decode(b"R\xe9ti\r"), "Réti\n");
/// ```
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec())
            .unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect()),
    };
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    text.replace("\r\n", "\n").replace('\r', "\n")
}
