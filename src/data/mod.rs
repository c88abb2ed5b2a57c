//! The commands that bring data and nets in and out, and that train without a cluster.

mod datagen;
mod export;
mod import;
mod submit;
mod train;

pub(crate) use datagen::Datagen;
pub(crate) use export::Export;
pub(crate) use import::Import;
pub(crate) use submit::Submit;
pub(crate) use train::Train;
