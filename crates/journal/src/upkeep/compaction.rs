//! What deleting leaves behind in an SQLite file: free pages, the log, and old parts of the search index. PostgreSQL
//! sees to its own, so nothing here touches it.

use super::UpkeepStore;
use crate::prelude::*;
use crate::search;

/// No commit is made while the file is rewritten, so a larger one is left as it is.
const LARGEST_REWRITTEN: u64 = 500 * 1024 * 1024;
/// So few are soon used again, and not worth a commit.
const FREE_PAGES_KEPT: u64 = 64;
const PAGES_IN_A_MERGE: i64 = 500;

impl UpkeepStore {
    /// Gives some free pages back to the disk. Returns whether it could.
    pub async fn release_pages(&self) -> Result<bool> {
        let free = sql::query_scalar::<u64>("PRAGMA freelist_count");
        if self.db.readers.is_postgres() || free.fetch_one(&self.db.readers).await? < FREE_PAGES_KEPT {
            return Ok(false);
        }
        self.db.write(|tx| release_pages(tx).boxed()).await
    }

    /// Moves the log into the file, and cuts both to size. Returns false when a reader still needs the log.
    pub async fn checkpoint_wal(&self) -> Result<bool> {
        self.db.writer.between_commits(|connection| checkpoint_wal(connection).boxed()).await
    }

    /// The index only notes that a run's words are deleted, until the part that has them is merged with another. This
    /// does a little of merging them all, and returns whether it found anything to do. Without `begin`, it only goes on
    /// with what is under way.
    pub async fn merge_search_index(&self, begin: bool) -> Result<bool> {
        if self.db.readers.is_postgres() {
            return Ok(false);
        }
        self.db.write(move |tx| merge(tx, begin, PAGES_IN_A_MERGE).boxed()).await
    }

    /// `secure_delete` misses the copies that are left in a page when rows move to another.
    pub async fn vacuum(&self) -> Result<()> {
        if self.db.readers.is_postgres() {
            return Ok(());
        }
        let size = "SELECT (page_count - freelist_count) * page_size
                    FROM pragma_page_count(), pragma_freelist_count(), pragma_page_size()";
        if sql::query_scalar::<u64>(size).fetch_one(&self.db.readers).await? > LARGEST_REWRITTEN {
            return Ok(());
        }
        self.db.writer.between_commits(|connection| vacuum(connection).boxed()).await.map(drop)
    }
}

/// The copy is made in a file, and not in memory.
async fn vacuum(connection: &mut Tx) -> Result<bool> {
    let done = connection.script("PRAGMA temp_store = FILE; VACUUM").await;
    connection.script("PRAGMA temp_store = MEMORY").await?;
    Ok(done.map(|()| true)?)
}

async fn number(tx: &mut Tx, query: &'static str) -> Result<i64> {
    Ok(sql::query_scalar(query).fetch_one(tx).await?)
}

async fn release_pages(tx: &mut Tx) -> Result<bool> {
    let before = number(tx, "PRAGMA freelist_count").await?;
    tx.script("PRAGMA incremental_vacuum(1000)").await?;
    Ok(number(tx, "PRAGMA freelist_count").await? < before)
}

/// Commits wait behind this, so it does not wait long for readers.
async fn checkpoint_wal(connection: &mut Tx) -> Result<bool> {
    let usual = number(connection, "PRAGMA busy_timeout").await?;
    connection.script("PRAGMA busy_timeout = 200").await?;
    let busy = number(connection, "PRAGMA wal_checkpoint(TRUNCATE)").await;
    sql::query(sqlx::AssertSqlSafe(format!("PRAGMA busy_timeout = {usual}"))).execute(connection).await?;
    Ok(busy? == 0)
}

async fn merge(tx: &mut Tx, begin: bool, pages: i64) -> Result<bool> {
    if begin {
        // A merge of a single part is dropped as soon as another run is indexed. This makes a second, empty one.
        tx.script("INSERT INTO run_words (rowid, words) VALUES (0, 'none'); DELETE FROM run_words WHERE rowid = 0")
            .await?;
    }
    // The index leaves a merge unfinished while it has more new parts than that merge, and too few to merge them.
    let usual = number(tx, "SELECT v FROM run_words_config WHERE k = 'usermerge'").await?;
    merge_from(tx, 2).await?;
    let has_merged = search::merge(tx, if begin { -pages } else { pages }).await?;
    merge_from(tx, usual).await.map(|()| has_merged)
}

async fn merge_from(tx: &mut Tx, parts: i64) -> Result<()> {
    let query = sql::query("INSERT INTO run_words (run_words, rank) VALUES ('usermerge', $1)");
    Ok(query.bind(parts).execute(tx).await.map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::sql::Direct;

    #[tokio::test]
    async fn erased_words_leave_an_index_of_one_part_though_a_run_is_indexed_meanwhile() {
        let tx = &mut Tx::Sqlite(Direct::open(":memory:".as_ref(), &[]).unwrap());
        tx.script(include_str!("../../migrations/sqlite/0006_search.sql")).await.unwrap();
        tx.script(include_str!("../../migrations/sqlite/0019_merges.sql")).await.unwrap();
        let fill = "WITH RECURSIVE runs (number) AS (SELECT 2 UNION ALL SELECT number + 1 FROM runs LIMIT 20000)
            INSERT INTO run_words (rowid, words) SELECT 1, 'zanzibar' UNION ALL SELECT number, 'order' || number FROM runs;
            INSERT INTO run_words (run_words) VALUES ('optimize');
            DELETE FROM run_words WHERE rowid = 1";
        tx.script(fill).await.unwrap();
        let traces = "SELECT COUNT(*) FROM run_words_data WHERE INSTR(block, CAST('zanzibar' AS BLOB))";
        assert_eq!(number(tx, traces).await.unwrap(), 1);

        assert!(merge(tx, true, 5).await.unwrap());
        tx.script("INSERT INTO run_words (rowid, words) VALUES (30000, 'meanwhile')").await.unwrap();
        while merge(tx, false, 5).await.unwrap() {}
        assert_eq!(number(tx, traces).await.unwrap(), 0);
    }
}
