//! The index of the words that find a run. It is filled in batches, apart from the commits that runs wait for.

use futures::{FutureExt, TryStreamExt};
use reprise_model::limits::MEGABYTE;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use uuid::Uuid;

use crate::events::decompress;
use crate::sql::{self, QueryBuilder};
use crate::{DbRow, Journal, Result, Tx};

const BATCH_RUNS: usize = 200;
const BATCH_BYTES: usize = 4 * MEGABYTE;
/// PostgreSQL numbers no more than these in one entry.
const MOST_WORDS: usize = 16_383;
const MOST_COMPLETIONS: u32 = 16;
/// Begins the word that stands for a run's facets in SQLite's index. It is a letter to the index, and on no keyboard.
const FACETS_MARK: char = '\u{E000}';
/// With more, the index would spend longer on them than it saves.
const MOST_FACETS_NAMED: usize = 64;

/// A run that is new, or has new errors.
pub struct Unindexed {
    pub entry: IndexEntry,
    compressed_event: Vec<u8>,
}

pub struct IndexEntry {
    number: i64,
    /// The run may end, with new errors, before its entry is stored.
    had_ended: bool,
    facets: String,
    /// To begin with, its subject, its webhook's id and its errors.
    pub words: String,
}

impl Journal {
    /// A batch of them, and whether more may follow.
    pub async fn unindexed(&self) -> Result<(Vec<Unindexed>, bool)> {
        let query = sql::query(
            "SELECT r.number, r.ended_at IS NOT NULL AS had_ended, r.facets, e.body, CONCAT_WS(' ', r.subject, e.webhook_id,
               r.failure_message,
               (SELECT STRING_AGG(error, ' ') FROM (
                  SELECT error FROM tries WHERE run = r.id AND error IS NOT NULL
                  UNION SELECT error FROM steps WHERE run = r.id AND error IS NOT NULL LIMIT 50) AS errors)) AS words
             FROM runs r CROSS JOIN events e WHERE r.unindexed AND e.id = r.event ORDER BY r.number LIMIT $1",
        );
        let (mut rows, mut batch, mut bytes) = (query.bind(BATCH_RUNS as i64).fetch(&self.readers), Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(row) = rows.try_next().await?
        {
            let run = unindexed(&row)?;
            bytes += run.compressed_event.len();
            batch.push(run);
        }
        let is_full = batch.len() == BATCH_RUNS || bytes >= BATCH_BYTES;
        Ok((batch, is_full))
    }

    pub async fn index(&self, entries: Vec<IndexEntry>) -> Result<()> {
        self.write(move |tx| index(tx, entries).boxed()).await
    }
}

fn unindexed(row: &DbRow) -> Result<Unindexed> {
    let entry = IndexEntry {
        number: row.try_get("number")?,
        had_ended: row.try_get("had_ended")?,
        facets: row.try_get("facets")?,
        words: row.try_get("words")?,
    };
    Ok(Unindexed { entry, compressed_event: row.try_get("body")? })
}

impl Unindexed {
    pub fn event(&self) -> Result<Vec<u8>> {
        decompress(&self.compressed_event)
    }
}

async fn index(tx: &mut Tx, entries: Vec<IndexEntry>) -> Result<()> {
    let mut current = Vec::new();
    for entry in entries {
        let query = sql::query(
            "UPDATE runs SET unindexed = FALSE WHERE number = $1 AND unindexed AND (ended_at IS NOT NULL) = $2",
        );
        if query.bind(entry.number).bind(entry.had_ended).execute(&mut *tx).await?.rows_affected() > 0 {
            current.push(entry);
        }
    }
    // One after the other, so that the index writes them as one segment.
    for entry in current {
        let query = if tx.is_postgres() {
            let sql = "INSERT INTO run_words (number, words) VALUES ($1, TO_TSVECTOR('simple', $2))
                       ON CONFLICT (number) DO UPDATE SET words = excluded.words";
            sql::query(sql).bind(entry.number).bind(words(&entry.words).join(" "))
        } else {
            let words = format!("{} {}", entry.words, facets_word(entry.had_ended.then_some(&entry.facets)));
            sql::query("INSERT OR REPLACE INTO run_words (rowid, words) VALUES ($1, $2)").bind(entry.number).bind(words)
        };
        query.execute(&mut *tx).await?;
    }
    Ok(())
}

/// What was typed, in the index's own language.
pub(crate) struct Sought {
    expression: String,
    on_postgres: bool,
    run: Option<Uuid>,
}

impl Journal {
    /// Finds the runs with all of these words. Nothing that is typed is taken as an operator. The last word may be
    /// unfinished, unless it ends in a digit: #104 is not #1042.
    pub(crate) async fn sought(&self, text: &str) -> Result<Sought> {
        let mut phrases: Vec<_> =
            text.split_whitespace().filter(|phrase| phrase.contains(char::is_alphanumeric)).collect();
        let (is_open, on_postgres) = (text.ends_with(char::is_alphabetic), self.readers.is_postgres());
        let expression = if on_postgres {
            let phrases = phrases.into_iter().map(words).filter(|words| !words.is_empty());
            phrases.map(|words| words.join(" <-> ")).collect::<Vec<_>>().join(" & ") + if is_open { ":*" } else { "" }
        } else {
            let last = match phrases.pop_if(|_| is_open) {
                Some(unfinished) => Some(self.completed(unfinished).await?),
                None => None,
            };
            phrases.into_iter().map(quoted).chain(last).collect::<Vec<_>>().join(" AND ")
        };
        Ok(Sought { expression, on_postgres, run: Uuid::try_parse(text.trim_start_matches("reprise://runs/")).ok() })
    }

    /// For a prefix the index first collects every run that has it, and most have "com". Whole words it can skip through.
    async fn completed(&self, phrase: &str) -> Result<String> {
        let head = phrase.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric());
        let query = sql::query_scalar::<String>(
            "WITH RECURSIVE hops (term) AS (
               SELECT (SELECT term FROM run_words_vocabulary WHERE term >= $1 AND term < $1 || CHAR(1114111) LIMIT 1)
               UNION ALL
               SELECT (SELECT term FROM run_words_vocabulary
                       WHERE term >= hops.term || CHAR(1) AND term < $1 || CHAR(1114111) LIMIT 1)
               FROM hops WHERE term IS NOT NULL LIMIT $2)
             SELECT term FROM hops WHERE term IS NOT NULL",
        );
        let query = query.bind(phrase[head.len()..].to_lowercase()).bind(MOST_COMPLETIONS + 1);
        let words = if head.is_ascii() { query.fetch_all(&self.readers).await? } else { Vec::new() };
        if !(1..=MOST_COMPLETIONS as usize).contains(&words.len()) {
            return Ok(quoted(phrase) + "*");
        }
        let whole: Vec<_> = words.iter().map(|word| quoted(&format!("{head}{word}"))).collect();
        Ok(format!("({})", whole.join(" OR ")))
    }
}

impl Sought {
    /// Lets the index skip most runs that have none of these facets, however common the words are.
    pub fn among(&mut self, facets: &[String]) {
        if !self.on_postgres && facets.len() <= MOST_FACETS_NAMED {
            let words: Vec<_> =
                facets.iter().map(|facets| Some(facets.as_str())).chain([None]).map(facets_word).collect();
            self.expression = format!("{} AND ({})", self.expression, words.join(" OR "));
        }
    }

    pub fn push_numbers(&self, query: &mut QueryBuilder) {
        if self.on_postgres {
            query.push("SELECT number FROM run_words WHERE words @@ TO_TSQUERY('simple', ");
            query.push_bind(&self.expression).push(")");
        } else {
            query.push("SELECT rowid AS number FROM run_words WHERE run_words MATCH ").push_bind(&self.expression);
        }
        if let Some(run) = self.run {
            query.push(" UNION SELECT number FROM runs WHERE id = ").push_bind(run);
        }
    }
}

/// Until a run ends its facets change, so those indexed before then all get the same word.
fn facets_word(facets: Option<&str>) -> String {
    format!("{FACETS_MARK}{}", Uuid::new_v5(&Uuid::nil(), facets.unwrap_or_default().as_bytes()).simple())
}

fn quoted(phrase: &str) -> String {
    format!("\"{}\"", phrase.replace(['"', '\0'], " "))
}

/// Splits and drops accents as SQLite's index does. PostgreSQL's own parser would keep an email address in one piece.
fn words(text: &str) -> Vec<String> {
    let plain: String = text.nfd().filter(|letter| !is_combining_mark(*letter)).collect();
    let words = plain.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(MOST_WORDS).map(str::to_lowercase).collect()
}
