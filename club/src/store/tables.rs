//! Running queries. The other modules of the store add the queries of each table.

use rusqlite::{Connection, Params, Row};

use crate::error::Result;

/// The tables, within one transaction.
pub(crate) struct Tables<'t>(pub(super) &'t Connection);

impl Tables<'_> {
    pub(super) fn all<T>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare(query)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
    }

    pub(super) fn first<T>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare(query)?.query_map(parameters, read)?.next().transpose()?)
    }

    pub(super) fn change(&self, statement: &str, parameters: impl Params) -> Result<()> {
        self.0.execute(statement, parameters)?;
        Ok(())
    }

    /// Runs `statement`, and returns the id of the row that it inserted.
    pub(super) fn insert(&self, statement: &str, parameters: impl Params) -> Result<i64> {
        self.change(statement, parameters)?;
        Ok(self.0.last_insert_rowid())
    }
}
