//! A net that only an outside engine reads. A run keeps its bytes after a header of Pawl's, so that no
//! part of Pawl takes them for a net of its own.

/// The kind of such a net, and the name of the learner that makes them.
pub const KIND: &str = "outside";
/// The length of the header.
pub const HEADER_BYTES: usize = 16;
/// Version 1 of kind 4.
const HEADER: &[u8; HEADER_BYTES] = b"PAWL-NET\x01\0\x04\0\0\0\0\0";

/// The file that a run keeps for the engine's `bytes`.
pub fn wrap(bytes: &[u8]) -> Vec<u8> {
    [HEADER, unwrap(bytes).unwrap_or(bytes)].concat()
}

/// The engine's bytes, if `file` is such a net.
pub fn unwrap(file: &[u8]) -> Option<&[u8]> {
    file.strip_prefix(HEADER)
}
