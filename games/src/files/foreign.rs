//! Formats that Pawl knows of and does not read. Each is refused by its name.

const UNPACK: &str = "unpack it, or pack it with zip, gzip, bzip2, xz or zstd";
const AS_PGN: &str = "export its games as PGN";
const AS_CSV: &str = "export it as CSV, with a header such as fen,score,result";

/// The first bytes of a format, its name, and what to do with such a file.
const MAGICS: [(&[u8], &str, &str); 17] = [
    (b"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", UNPACK),
    (b"Rar!\x1a\x07", "a RAR archive", UNPACK),
    (b"\x04\x22\x4d\x18", "packed with LZ4", UNPACK),
    (b"LZIP\x01", "packed with lzip", UNPACK),
    (b"Scid.", "a part of a Scid database", AS_PGN),
    (b"PAR1", "a Parquet table", AS_CSV),
    (b"ARROW1", "an Arrow table", AS_CSV),
    (b"SQLite format 3\0", "an SQLite database", AS_CSV),
    (b"\x89HDF\r\n", "an HDF5 file", AS_CSV),
    (b"\x93NUMPY", "a NumPy array", AS_CSV),
    (b"\xd0\xcf\x11\xe0", "a Word or Excel file", "save it as plain text or CSV"),
    (b"{\\rtf", "rich text", "save it as plain text"),
    (b"%PDF-", "a PDF document", "copy its moves into a text file"),
    (b"\x03ABK", "an Arena book", "use the PGN file that it was made from"),
    (b"\x71\xe8\x23\x5d", "a Syzygy table", "name its folder in --syzygy-path"),
    (b"PAWL-NET", "a net", "use it with --start or `pawl submit`"),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file with `git lfs pull`"),
];

/// Stockfish's `.bin` has records of this size, with the result in the last byte but one.
const SFEN_BYTES: usize = 40;
/// The version of Leela's training data, and the size of its records.
const LEELA_RECORDS: [(u8, usize); 4] = [(3, 8276), (4, 8292), (5, 8308), (6, 8356)];

/// Fails if a file that starts with `head`, which is `text` when decoded, is in one of these formats.
pub(super) fn check(head: &[u8], text: &str) -> Result<(), String> {
    let by_magic = MAGICS.into_iter().find(|(magic, ..)| head.starts_with(magic));
    let (name, advice) = match by_magic {
        Some((_, name, advice)) => (name, advice),
        None if is_packed_sfens(head) => {
            ("Stockfish's .bin training data", "convert it to .binpack with Stockfish's tools")
        }
        None if is_leela(head) => {
            ("Leela's training data", "convert it to .plain or .binpack with Leela's rescorer")
        }
        None if is_json(text) => ("JSON", AS_CSV),
        None => return Ok(()),
    };
    Err(format!("it is {name}, which Pawl does not read as games or positions; {advice}"))
}

fn is_packed_sfens(head: &[u8]) -> bool {
    let records = head.as_chunks::<SFEN_BYTES>().0;
    let fits = |record: &[u8; SFEN_BYTES]| {
        let ply = u16::from_le_bytes([record[36], record[37]]);
        let has_board = record[..8].iter().any(|&byte| byte != 0);
        has_board && ply < 1024 && matches!(record[38] as i8, -1..=1)
    };
    !records.is_empty() && head.contains(&0) && records.iter().take(64).all(fits)
}

fn is_leela(head: &[u8]) -> bool {
    LEELA_RECORDS.into_iter().any(|(version, size)| {
        head.len() >= size
            && head.chunks(size).all(|record| record.starts_with(&[version, 0, 0, 0]))
    })
}

/// Whether it opens an object with a key. A PGN comment may start with a quotation, but not with that.
fn is_json(text: &str) -> bool {
    let object = text.trim_start().trim_start_matches('[').trim_start().strip_prefix('{');
    let key = object.and_then(|object| object.trim_start().strip_prefix('"'));
    key.and_then(|key| key.split_once('"'))
        .is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}
