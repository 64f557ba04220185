//! Answers to API requests that carried an Idempotency-Key.

use crate::prelude::*;

const KEPT_FOR: TimeDelta = TimeDelta::hours(24);
const REQUESTS: Lock = Lock::Table("requests");

#[derive(Debug, PartialEq)]
pub enum Remembered {
    /// The key is new, and now taken.
    Nothing,
    /// The key was used for a different request.
    OtherRequest,
    /// The first request began, and no answer to it was recorded.
    Unanswered,
    Answer {
        status: u16,
        body: Vec<u8>,
    },
}

/// Remembers keys for a day.
#[derive(Clone)]
pub struct IdempotencyStore {
    pub(crate) db: Arc<Db>,
}

impl IdempotencyStore {
    /// Takes the key before the request is carried out, so that a crash cannot lead to doing it twice.
    #[transition(REQUESTS)]
    pub async fn begin_request(
        &self,
        tx: &mut Tx,
        key: String,
        digest: String,
        now: DateTime<Utc>,
    ) -> Result<Remembered> {
        sql::query("DELETE FROM requests WHERE created_at < $1").bind(now - KEPT_FOR).execute(&mut *tx).await?;
        let take =
            sql::query("INSERT INTO requests (key, digest, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        if take.bind((&key, &digest, now)).execute(&mut *tx).await? > 0 {
            return Ok(Remembered::Nothing);
        }
        let first = sql::query("SELECT * FROM requests WHERE key = $1").bind(&key).fetch_one(tx).await?;
        if first.try_get::<&str, _>("digest")? != digest {
            return Ok(Remembered::OtherRequest);
        }
        Ok(match first.try_get("status")? {
            Some(status) => Remembered::Answer { status, body: first.try_get("answer")? },
            None => Remembered::Unanswered,
        })
    }

    pub async fn answer_request(&self, key: String, status: u16, body: Vec<u8>) -> Result<()> {
        let query = sql::query("UPDATE requests SET status = $2, answer = $3 WHERE key = $1");
        self.db.under(REQUESTS).execute(query.bind((key, status, body))).await.map(drop)
    }

    /// Frees the key of a request that was refused and did nothing.
    pub async fn forget_request(&self, key: String) -> Result<()> {
        self.db.under(REQUESTS).execute(sql::query("DELETE FROM requests WHERE key = $1").bind(key)).await.map(drop)
    }
}
