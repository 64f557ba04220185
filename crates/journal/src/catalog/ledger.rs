//! What steps keep beside their rows: refresh tokens, which arrive here sealed, and claims on messages.

use crate::prelude::*;

#[derive(Clone)]
pub struct LedgerStore {
    pub(crate) db: Arc<Db>,
}

pub enum Renewal {
    /// Another engine is renewing it.
    Taken,
    /// With the newest token, if one has replaced the first.
    Begun(Option<Vec<u8>>),
}

impl LedgerStore {
    #[transition]
    pub async fn begin_renewal(
        &self,
        tx: &mut Tx,
        sign_in: Uuid,
        now: DateTime<Utc>,
        until: DateTime<Utc>,
    ) -> Result<Renewal> {
        // One that ends later than a new one would was begun by a clock that has been set back since.
        let query = sql::query(
            "INSERT INTO sign_ins (id, renewing_until) VALUES ($1, $3)
             ON CONFLICT (id) DO UPDATE SET renewing_until = $3
             WHERE sign_ins.renewing_until IS NULL OR sign_ins.renewing_until NOT BETWEEN $2 AND $4
             RETURNING newest",
        );
        Ok(match query.bind((sign_in, now, until, until + (until - now))).fetch_all(tx).await?.first() {
            Some(row) => Renewal::Begun(row.try_get("newest")?),
            None => Renewal::Taken,
        })
    }

    pub async fn end_renewal(&self, sign_in: Uuid, next: Option<Vec<u8>>) -> Result<()> {
        let query = match next {
            Some(next) => {
                sql::query("UPDATE sign_ins SET renewing_until = NULL, newest = $2 WHERE id = $1").bind((sign_in, next))
            }
            None => sql::query("UPDATE sign_ins SET renewing_until = NULL WHERE id = $1").bind(sign_in),
        };
        self.db.execute(query).await.map(drop)
    }

    pub async fn forget_sign_in(&self, sign_in: Uuid) -> Result<()> {
        self.db.execute(sql::query("DELETE FROM sign_ins WHERE id = $1").bind(sign_in)).await.map(drop)
    }

    /// Returns the key that has the message, which is this one unless another came first.
    #[transition(Lock::Table("claimed_messages"))]
    pub async fn claim_message(
        &self,
        tx: &mut Tx,
        id: String,
        key: String,
        now: DateTime<Utc>,
        expires_at: DateTime<Utc>,
    ) -> Result<String> {
        sql::query("DELETE FROM claimed_messages WHERE expires_at <= $1").bind(now).execute(&mut *tx).await?;
        let claim =
            sql::query("INSERT INTO claimed_messages (id, key, expires_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        claim.bind((&id, key, expires_at)).execute(&mut *tx).await?;
        Ok(sql::query_scalar("SELECT key FROM claimed_messages WHERE id = $1").bind(id).fetch_one(tx).await?)
    }

    pub async fn is_message_claimed(&self, id: &str) -> Result<bool> {
        Ok(sql::query("SELECT 1 FROM claimed_messages WHERE id = $1")
            .bind(id)
            .fetch_optional(&self.db.readers)
            .await?
            .is_some())
    }
}
