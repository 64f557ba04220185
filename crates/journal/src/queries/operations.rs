//! The list of once-only operations.

use super::RunReader;
use crate::prelude::*;
use crate::search::Sought;

impl RunReader {
    pub async fn operations(&self, filter: &OperationFilter, window: Window<Uuid>) -> Result<Page<Operation>> {
        let mut query = QueryBuilder::new(
            "SELECT id, key, revision, state, evidence, run, recovery, updated_at,
               (SELECT subject FROM runs WHERE id = operations.run) AS subject
             FROM operations WHERE id < ",
        );
        query.push_bind(window.below());
        if let Some(key) = &filter.key {
            query.push(" AND key = ").push_bind(key);
        }
        if let Some(text) = &filter.q {
            query.push(" AND (LOWER(key || ' ' || COALESCE(evidence, '')) LIKE LOWER(");
            query.push_bind(containing(text)).push(r") ESCAPE '\'");
            if let Some(sought) = Sought::if_words(&self.readers, Some(text)).await? {
                sought.push_newest_runs(query.push(" OR key IN (SELECT s.operation FROM "));
                query.push(" CROSS JOIN runs r CROSS JOIN steps s WHERE r.number = found.number AND s.run = r.id)");
            }
            query.push(")");
        }
        query.push(" ORDER BY id DESC LIMIT ").push_bind(window.fetch());
        let mut found = Vec::new();
        for row in query.build().fetch_all(&self.readers).await? {
            let id = row.try_get("id")?;
            let operation = read_row!(row => Operation {
                key, revision, state as word, evidence, run, subject, recovery as maybe_word, updated_at as time;
                history: self.operation_history(id).await?,
            });
            found.push((id, operation));
        }
        let Page { items, next } = window.page(found, |(id, _)| *id);
        Ok(Page { items: items.into_iter().map(|(_, operation)| operation).collect(), next })
    }

    async fn operation_history(&self, operation: Uuid) -> Result<Vec<OperationEntry>> {
        let read = |row: &DbRow| Ok(read_row!(row => OperationEntry { at as time, run, state as word, note }));
        let query = sql::query("SELECT * FROM operation_entries WHERE operation = $1 ORDER BY id").bind(operation);
        query.fetch_all(&self.readers).await?.iter().map(read).collect()
    }
}
