//! The commands that bring data and nets in and out, and that train without a cluster.

mod book;
mod corpus;
mod export;
mod import;
mod intake;
mod sink;
mod source;
mod submit;
mod train;

pub(crate) use book::read_book;
pub(crate) use export::Export;
pub(crate) use import::Import;
pub(crate) use submit::Submit;
pub(crate) use train::Train;
