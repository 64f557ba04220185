//! The list of once-only operations.

use super::{MOST_READ_THROUGH, Reading, RunReader};
use crate::prelude::*;
use crate::search::Sought;
use crate::tables::operations;

/// Of the keys in one shop that begin with what was typed.
const MOST_ALIKE: u32 = 200;

impl RunReader {
    pub async fn operations(
        &self,
        filter: &OperationFilter,
        window: Window<Uuid>,
        reading: Reading,
    ) -> Result<Page<Operation>> {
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
            self.push_found_operations(&mut query, text.trim(), window.below(), reading).await?;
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

    async fn push_found_operations(
        &self,
        query: &mut QueryBuilder,
        text: &str,
        below: Uuid,
        reading: Reading,
    ) -> Result<()> {
        let words = Sought::if_words(&self.readers, Some(text)).await?;
        match reading {
            Reading::Thorough => {
                push_mentions(query.push(" AND ("), text);
                if let Some(words) = &words {
                    push_with_words(query.push(" OR id IN ("), words).push(")");
                }
            }
            Reading::Quick => {
                self.push_likely(query.push(" AND id IN (SELECT id FROM ("), text, below).await?;
                push_mentions(query.push(") AS likely WHERE "), text);
                if let Some(words) = &words {
                    push_with_words(query.push(" UNION ALL "), words);
                }
            }
        }
        query.push(")");
        Ok(())
    }

    /// Selects the latest, those with this very evidence, and those whose key begins with the text.
    async fn push_likely(&self, query: &mut QueryBuilder, text: &str, below: Uuid) -> Result<()> {
        query.push("SELECT * FROM (SELECT id, key, evidence FROM operations WHERE id < ");
        query.push_bind(below).push(format_args!(" ORDER BY id DESC LIMIT {MOST_READ_THROUGH}) AS latest"));
        query.push(" UNION ALL SELECT id, key, evidence FROM operations WHERE evidence IS NOT NULL");
        query.push(" AND LOWER(SUBSTR(evidence, 1, 100)) = LOWER(SUBSTR(").push_bind(text).push(", 1, 100))");
        let shops = operations::shops().fetch_all(&self.readers).await?;
        let under_shops = shops.iter().map(String::as_str).chain([""]).map(|shop| format!("{shop}:{text}"));
        for start in under_shops.chain([text.to_owned()]) {
            query
                .push(" UNION ALL SELECT * FROM (SELECT id, key, evidence FROM operations WHERE key >= ")
                .push_bind(start);
            query.push(format_args!(" ORDER BY key LIMIT {MOST_ALIKE}) AS alike"));
        }
        Ok(())
    }

    async fn operation_history(&self, operation: Uuid) -> Result<Vec<OperationEntry>> {
        let read = |row: &DbRow| Ok(read_row!(row => OperationEntry { at as time, run, state as word, note }));
        let query = sql::query("SELECT * FROM operation_entries WHERE operation = $1 ORDER BY id").bind(operation);
        query.fetch_all(&self.readers).await?.iter().map(read).collect()
    }
}

/// Selects the operations of the newest runs that the search index finds.
fn push_with_words<'q>(query: &'q mut QueryBuilder, words: &Sought) -> &'q mut QueryBuilder {
    words.push_newest_runs(query.push("SELECT o.id FROM "));
    query.push(" CROSS JOIN runs r CROSS JOIN steps s CROSS JOIN operations o");
    query.push(" WHERE r.number = found.number AND s.run = r.id AND o.key = s.operation")
}

fn push_mentions(query: &mut QueryBuilder, text: &str) {
    query.push("LOWER(key || ' ' || COALESCE(evidence, '')) LIKE LOWER(");
    query.push_bind(containing(text)).push(r") ESCAPE '\'");
}
