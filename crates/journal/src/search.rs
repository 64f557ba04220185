//! The index of the words that find a run, or a delivered event that started none. It is filled in batches, apart from
//! the commits that runs wait for.

use std::iter::once;

use futures::TryStreamExt;
use reprise_model::limits::MEGABYTE;
use sqlx::AssertSqlSafe;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::prelude::*;
use crate::tables::packing::unpack;

/// Every commit waits while SQLite takes a batch in.
const BATCH_RUNS: usize = 100;
const BATCH_BYTES: usize = 4 * MEGABYTE;
/// PostgreSQL numbers no more than these in one entry.
const MOST_WORDS: usize = 16_383;
/// In a long history, each word is merged into a larger part of SQLite's index up to seven times.
const BYTES_FOR_A_MERGE: usize = 6_000;
/// A few milliseconds' work.
const PAGES_IN_A_MERGE: i64 = 12;
const MOST_COMPLETIONS: u32 = 16;
/// Begins the word that stands for a run's facets in SQLite's index. It is a letter to the index, and on no keyboard.
const FACETS_MARK: char = '\u{E000}';
/// With more, the index would spend longer on them than it saves.
const MOST_FACETS_NAMED: usize = 64;
/// Begins the word that stands for a whole email address, so that nothing else that is typed begins like it.
const ADDRESS_MARK: &str = "00000000x";
const LONGEST_ADDRESS: usize = 254;
/// Events that started no run count up from here, as SQLite's index is quickest with rising numbers.
const BEFORE_IDLE_EVENTS: i64 = -1_000_000_000_000_000;
/// How many of the newest runs, or events, that a search finds lead on to deliveries and operations.
const MOST_FOLLOWED: u32 = 2_000;

/// A run that is new or has new errors, or an event that started none.
pub struct Unindexed {
    /// With its subject, its webhook's id and its errors.
    entry: IndexEntry,
    compressed_event: Vec<u8>,
    on_postgres: bool,
}

pub struct IndexEntry {
    number: i64,
    stamp: Uuid,
    /// Until then its facets change.
    had_ended: bool,
    facets: String,
    words: String,
}

const UNINDEXED: [&str; 2] = [
    "SELECT u.number, u.stamp, r.ended_at IS NOT NULL AS had_ended, r.facets, e.body,
       CONCAT_WS(' ', r.subject, e.webhook_id, r.failure_message, CASE WHEN r.status <> 'succeeded' OR r.most_tries > 1 THEN
         (SELECT STRING_AGG(error, ' ') FROM (
            SELECT error FROM tries WHERE run = r.id AND error IS NOT NULL
            UNION SELECT error FROM steps WHERE run = r.id AND error IS NOT NULL LIMIT 50) AS errors) END) AS words
     FROM unindexed u CROSS JOIN runs r CROSS JOIN events e
     WHERE u.number > 0 AND r.number = u.number AND e.id = r.event ORDER BY u.number LIMIT $1",
    "SELECT u.number, u.stamp, TRUE AS had_ended, '' AS facets, e.body, CONCAT_WS(' ', e.subject, e.webhook_id) AS words
     FROM unindexed u CROSS JOIN idle_events i CROSS JOIN events e
     WHERE u.number < 0 AND i.number = u.number AND e.id = i.event ORDER BY u.number LIMIT $1",
];

/// Fills the index, and writes nothing else.
#[derive(Clone)]
pub struct SearchStore {
    pub(crate) db: Arc<Db>,
}

impl SearchStore {
    /// A batch of them, and whether more may follow.
    pub async fn unindexed(&self) -> Result<(Vec<Unindexed>, bool)> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for statement in UNINDEXED {
            let mut rows = sql::query(statement).bind(BATCH_RUNS as i64).fetch(&self.db.readers);
            while let Some(row) = rows.try_next().await? {
                let found = unindexed(&row, self.db.readers.is_postgres())?;
                bytes += found.compressed_event.len();
                batch.push(found);
                if batch.len() == BATCH_RUNS || bytes >= BATCH_BYTES {
                    return Ok((batch, true));
                }
            }
        }
        Ok((batch, false))
    }

    /// Passes over those whose words have changed since they were read.
    pub async fn index(&self, entries: Vec<IndexEntry>) -> Result<()> {
        if !self.db.readers.is_postgres() {
            let mut merges_left = entries.iter().map(|entry| entry.words.len()).sum::<usize>() / BYTES_FOR_A_MERGE;
            let mut has_merged = self.db.write(move |tx| index_on_sqlite(tx, entries).boxed()).await?;
            while has_merged && merges_left > 0 {
                has_merged = self.db.write(|tx| merge(tx, PAGES_IN_A_MERGE).boxed()).await?;
                merges_left -= 1;
            }
            return Ok(());
        }
        let mut records = sql::Records::default();
        for entry in &entries {
            records.push("number, stamp, words", sql::values((entry.number, entry.stamp, &entry.words)));
        }
        // One that is locked is getting a new stamp.
        let query = sql::query(
            "INSERT INTO run_words (number, words)
             SELECT number, TO_TSVECTOR('simple', words) FROM json_to_recordset($1::JSON) g (number BIGINT, stamp UUID, words TEXT)
             WHERE (SELECT stamp FROM unindexed WHERE number = g.number FOR UPDATE SKIP LOCKED) = g.stamp
             ON CONFLICT (number) DO UPDATE SET words = excluded.words RETURNING number",
        );
        self.db
            .under(Lock::Table("run_words"))
            .write(move |tx| index_on_postgres(tx, query.bind(records)).boxed())
            .await
    }
}

/// Makes a first [`merge`] too.
async fn index_on_sqlite(tx: &mut Tx, entries: Vec<IndexEntry>) -> Result<bool> {
    let mut current = Vec::new();
    for entry in entries {
        let query = sql::query("DELETE FROM unindexed WHERE number = $1 AND stamp = $2");
        if query.bind((entry.number, entry.stamp)).execute(&mut *tx).await? > 0 {
            current.push(entry);
        }
    }
    // One after the other, so that the index writes them as one segment.
    for entry in current {
        let query = sql::query("INSERT OR REPLACE INTO run_words (rowid, words) VALUES ($1, $2)");
        query.bind((entry.number, entry.words)).execute(&mut *tx).await?;
    }
    merge(tx, PAGES_IN_A_MERGE).await
}

/// Writes about so many pages of merging the parts of SQLite's index. With a negative number it sets out to merge all.
/// Returns whether it found anything to do.
pub(crate) async fn merge(tx: &mut Tx, pages: i64) -> Result<bool> {
    let before = tx.rows_changed().unwrap_or_default();
    sql::query("INSERT INTO run_words (run_words, rank) VALUES ('merge', $1)").bind(pages).execute(&mut *tx).await?;
    // The command itself counts as one.
    Ok(tx.rows_changed() > Some(before + 1))
}

async fn index_on_postgres(tx: &mut Tx, indexing: Statement) -> Result<()> {
    let indexed = indexing.fetch_all(&mut *tx).await?;
    let indexed = indexed.iter().map(|row| row.try_get("number")).collect::<sqlx::Result<Vec<i64>>>()?;
    let query = sql::query(
        "DELETE FROM unindexed WHERE number = ANY (ARRAY(SELECT json_array_elements_text($1::JSON)::BIGINT))",
    );
    Ok(query.bind(json(&indexed)?).execute(tx).await.map(drop)?)
}

pub(crate) async fn add_idle_event(tx: &mut Tx, event: Uuid) -> Result<()> {
    let query = sql::query(if tx.is_postgres() {
        "INSERT INTO idle_events (event, number) VALUES ($1, NEXTVAL('idle_event_numbers'))"
    } else {
        "INSERT INTO idle_events (event, number) VALUES ($1, COALESCE((SELECT MAX(number) FROM idle_events), $2) + 1)"
    });
    let listed = "INSERT INTO unindexed (number, stamp) SELECT number, event FROM idle_events WHERE event = $1";
    Ok(query.bind((event, BEFORE_IDLE_EVENTS)).execute_then(listed, tx).await.map(drop)?)
}

/// Does nothing for an event that started a run.
pub(crate) async fn drop_idle_event(tx: &mut Tx, event: Uuid) -> Result<()> {
    drop_words(tx, "idle_events WHERE event = $1", event).await?;
    Ok(sql::query("DELETE FROM idle_events WHERE event = $1").bind(event).execute(tx).await.map(drop)?)
}

pub(crate) async fn drop_chain(tx: &mut Tx, chain: Uuid) -> Result<()> {
    drop_words(tx, "runs WHERE chain = $1", chain).await
}

async fn drop_words(tx: &mut Tx, rows: &'static str, id: Uuid) -> Result<()> {
    for (table, number) in [("unindexed", "number"), ("run_words", if tx.is_postgres() { "number" } else { "rowid" })] {
        let query = format!("DELETE FROM {table} WHERE {number} IN (SELECT number FROM {rows})");
        sql::query(AssertSqlSafe(query)).bind(id).execute(&mut *tx).await?;
    }
    Ok(())
}

fn unindexed(row: &DbRow, on_postgres: bool) -> Result<Unindexed> {
    let entry = read_row!(row => IndexEntry { number, stamp, had_ended, facets, words });
    Ok(Unindexed { entry, compressed_event: row.try_get("body")?, on_postgres })
}

impl Unindexed {
    pub fn event(&self) -> Result<Vec<u8>> {
        unpack(&self.compressed_event)
    }

    /// Takes the values of its event that are to be found.
    pub fn into_entry(self, values: impl IntoIterator<Item = String>) -> IndexEntry {
        let mut entry = self.entry;
        let texts: Vec<_> = once(entry.words).chain(values).collect();
        let addresses: Vec<_> =
            texts.iter().filter(|text| text.contains('@')).flat_map(|text| address_words(text)).collect();
        let text = [addresses, texts].concat().join(" ");
        entry.words = match self.on_postgres {
            true => words(&text).join(" "),
            false => format!("{text} {}", facets_word(entry.had_ended.then_some(&entry.facets))),
        };
        entry
    }
}

/// What was typed, in the index's own language.
pub(crate) struct Sought {
    expression: String,
    on_postgres: bool,
    run: Option<Uuid>,
}

impl Sought {
    /// Finds the runs with all of these words. Nothing that is typed is taken as an operator. The last word may be
    /// unfinished, unless it ends in a digit or is a whole email address: #104 is not #1042.
    pub async fn of(readers: &Pool, text: &str) -> Result<Self> {
        let typed: Vec<_> = text.split_whitespace().filter(|phrase| phrase.contains(char::is_alphanumeric)).collect();
        let is_open = match typed.last().and_then(|last| address::all_in(last).last()) {
            Some(address) => !address::is_whole(address) && !address.ends_with(char::is_numeric),
            None => text.ends_with(char::is_alphabetic),
        };
        let whole = |phrase: &&str| address_words(phrase).next().unwrap_or_else(|| (*phrase).to_owned());
        let phrases: Vec<_> = typed.iter().map(whole).collect();
        let (mut phrases, on_postgres): (Vec<&str>, _) =
            (phrases.iter().map(String::as_str).collect(), readers.is_postgres());
        let expression = if on_postgres {
            let phrases = phrases.into_iter().map(words).filter(|words| !words.is_empty());
            phrases.map(|words| words.join(" <-> ")).collect::<Vec<_>>().join(" & ") + if is_open { ":*" } else { "" }
        } else {
            let last = match phrases.pop_if(|_| is_open) {
                Some(unfinished) => Some(Self::completed(readers, unfinished).await?),
                None => None,
            };
            phrases.into_iter().map(quoted).chain(last).collect::<Vec<_>>().join(" AND ")
        };
        let after_link = text.rsplit_once("/runs/").map_or(text, |(_, id)| id);
        Ok(Self { expression, on_postgres, run: Uuid::try_parse(after_link).ok() })
    }

    /// For a list that is also searched by parts of its own columns, and so takes any text.
    pub async fn if_words(readers: &Pool, text: Option<&str>) -> Result<Option<Self>> {
        match text.filter(|text| !words(text).is_empty()) {
            Some(text) => Self::of(readers, text.trim()).await.map(Some),
            None => Ok(None),
        }
    }

    /// For a prefix the index first collects every run that has it, and most have "com". Whole words it can skip through.
    async fn completed(readers: &Pool, phrase: &str) -> Result<String> {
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
        let query = query.bind((phrase[head.len()..].to_lowercase(), MOST_COMPLETIONS + 1));
        let words = if head.is_ascii() { query.fetch_all(readers).await? } else { Vec::new() };
        if !(1..=MOST_COMPLETIONS as usize).contains(&words.len()) {
            return Ok(quoted(phrase) + "*");
        }
        let whole: Vec<_> = words.iter().map(|word| quoted(&format!("{head}{word}"))).collect();
        Ok(format!("({})", whole.join(" OR ")))
    }

    /// Lets the index skip most runs that have none of these facets, however common the words are.
    pub fn among(&mut self, facets: &[String]) {
        if !self.on_postgres && facets.len() <= MOST_FACETS_NAMED {
            let words: Vec<_> =
                facets.iter().map(|facets| Some(facets.as_str())).chain([None]).map(facets_word).collect();
            self.expression = format!("{} AND ({})", self.expression, words.join(" OR "));
        }
    }

    /// A table `found`, of the numbers of the newest runs that it finds.
    pub fn push_newest_runs(&self, query: &mut QueryBuilder) {
        self.push_newest(query, "number > 0");
    }

    /// The same, of the events that started no run.
    pub fn push_newest_idle_events(&self, query: &mut QueryBuilder) {
        self.push_newest(query, "number < 0");
    }

    fn push_newest(&self, query: &mut QueryBuilder, condition: &str) {
        self.push_numbers(query.push("(SELECT number FROM ("));
        query.push(format_args!(") AS matches WHERE {condition} ORDER BY number DESC LIMIT {MOST_FOLLOWED}) AS found"));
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

/// The index splits at punctuation, and would find jon@example.com in mary.jon@example.com. So each address is also
/// spelled as one word, in hexadecimal.
fn address_words(text: &str) -> impl Iterator<Item = String> {
    let addresses = address::all_in(text).filter(|address| address.len() <= LONGEST_ADDRESS);
    addresses.map(|address| format!("{ADDRESS_MARK}{}", hex::encode(without_accents(address).to_lowercase())))
}

fn without_accents(text: &str) -> String {
    text.nfd().filter(|letter| !is_combining_mark(*letter)).collect()
}

fn quoted(phrase: &str) -> String {
    format!("\"{}\"", phrase.replace(['"', '\0'], " "))
}

/// Splits and drops accents as SQLite's index does. PostgreSQL's own parser would keep an email address in one piece.
fn words(text: &str) -> Vec<String> {
    let plain = without_accents(text);
    let words = plain.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(MOST_WORDS).map(str::to_lowercase).collect()
}
