//! How Pawl's processes talk: the `pawl.v1` messages, join strings, pinned TLS, retries, chunked
//! transfer, and the files that a coordinator publishes. It decides nothing, and knows no engine or learner.

mod batch;
mod book;
mod compat;
mod datagen;
mod file_id;
mod folder;
mod holder;
#[doc(hidden)]
pub mod ids;
mod join;
mod join_source;
mod json;
mod lineup;
mod link;
#[doc(hidden)]
pub mod listener;
mod names;
#[doc(hidden)]
pub mod outside_net;
mod random;
mod records;
mod role;
mod test_specs;
mod tls;
mod transfer;
#[doc(hidden)]
pub mod versions;

pub use batch::BATCH_VERSION;
pub use book::{decode_book, encode_book};
#[allow(deprecated)]
pub use compat::{counted, thousands};
pub use file_id::{FileId, FileIdError};
pub use folder::{DataFolder, FolderError};
pub use holder::{NameError, check_name};
pub use join::{JoinError, JoinString};
pub use join_source::JoinSource;
pub use link::{Link, LinkError, Transport, admin_client};
pub use random::{random_hex, random_u64};
pub use records::MalformedRecord;
pub use role::{Role, UnknownRole};
pub use tls::{Certificate, CertificateError};
pub use transfer::{MAX_FILE_BYTES, chunks};
#[doc(hidden)]
pub use {link::tests_client, listener::is_out_of_descriptors};

/// The `.proto` files as an encoded `FileDescriptorSet`, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The messages and services of the `.proto` files, which document them. Messages gain fields, so
/// build one with `..Default::default()`.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("pawl.v1");
}
