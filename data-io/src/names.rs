//! What a file's name says of its format.

use std::path::{Path, PathBuf};

use crate::usage::UsageError;

/// The extensions that have one meaning, and that meaning. Others, such as `.bin`, have many.
const MEANINGS: [(&str, &str); 25] = [
    ("pgn", "PGN"),
    ("gib", "records of Janggi"),
    ("vf viri viriformat", "viriformat"),
    ("binpack", "Stockfish's binpack"),
    ("plain", "Stockfish's .plain"),
    ("bullet", "bulletformat"),
    ("marlin", "marlinformat"),
    ("epd", "EPD"),
    ("fen", "a list of FENs"),
    ("csv", "CSV"),
    ("tsv", "a table with tabs"),
    ("toml", "TOML"),
    ("json jsonl ndjson", "JSON"),
    ("parquet", "a Parquet table"),
    ("npy npz", "a NumPy array"),
    ("h5 hdf5", "HDF5"),
    ("xls xlsx ods", "a spreadsheet"),
    ("db sqlite", "an SQLite database"),
    ("onnx", "an ONNX model"),
    ("pt pth safetensors", "a PyTorch model"),
    ("zip", "a zip archive"),
    ("tar tgz tbz2 txz", "a tar archive"),
    ("7z", "a 7-Zip archive"),
    ("rar", "a RAR archive"),
    ("lz4 lzma lz", "a compression that Pawl does not write"),
];

/// The formats that Pawl does not read and can tell only by their names, each with what to do.
const UNREAD: [(&str, &str, &str); 6] = [
    ("cbh cbg cbv cbz cbone 2cbh 2cbg", "a ChessBase database", "export its games as PGN"),
    ("si3 si4 si5 sg3 sg4 sg5 sn4 sn5", "a Scid database", "export its games as PGN"),
    ("ctg cto ctb", "a ChessBase book", "use a book in PGN, EPD or Polyglot's format"),
    ("abk", "an Arena book", "use the PGN file that it was made from"),
    ("monty montyformat", "montyformat", "convert it to bulletformat"),
    ("kif kifu ki2 csa", "a record of shogi", "Pawl trains only chess and Janggi"),
];

const COMPRESSIONS: [&str; 4] = ["gz", "zst", "bz2", "xz"];

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The extension that says what is in a file, whether or not it is packed.
pub fn inner_extension(path: &Path) -> String {
    match is_packed(path) {
        true => extension(&path.with_extension("")),
        false => extension(path),
    }
}

pub(crate) fn is_packed(path: &Path) -> bool {
    COMPRESSIONS.contains(&extension(path).as_str())
}

/// Fails if the name of `path` means another format than `written`, which has these `extensions`.
pub(crate) fn check_name(
    path: &Path,
    written: &str,
    extensions: &[&str],
) -> Result<(), UsageError> {
    let extension = inner_extension(path);
    let unread = UNREAD.into_iter().map(|(names, meaning, _)| (names, meaning));
    let mut meanings = MEANINGS.into_iter().chain(unread);
    match meanings.find(|(names, _)| is_among(&extension, names)) {
        Some((_, meaning)) if !extensions.contains(&extension.as_str()) => {
            Err(UsageError(format!(
                "the name {} means {meaning}, and this would be {written}; end the name in .{}",
                path.display(),
                extensions[0]
            )))
        }
        _ => Ok(()),
    }
}

/// Why a file of this name cannot be read, if the name says so.
pub(crate) fn unread_format(path: &Path) -> Option<String> {
    let extension = inner_extension(path);
    let (_, name, advice) = UNREAD.into_iter().find(|(names, ..)| is_among(&extension, names))?;
    Some(format!("it is {name}, which Pawl does not read; {advice}"))
}

/// Turns `net.bin.gz` into `net-2.bin.gz`.
pub fn numbered(path: &Path, number: usize) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = path.file_prefix().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!("{stem}-{number}{}", &name[stem.len()..]))
}

fn is_among(extension: &str, names: &str) -> bool {
    names.split(' ').any(|name| name == extension)
}
