//! The warehouse calls back with a tracking number.

use anyhow::{Context, bail, ensure};

use crate::Practice;
use crate::prelude::*;
use crate::warehouse::CARRIER;

impl Practice {
    pub(crate) fn warehouse_secret(&self) -> String {
        Uuid::new_v5(&Uuid::NAMESPACE_OID, self.sender.secret.as_bytes()).to_string()
    }

    /// `order` is "#1042", and `address` that of a workflow. A second time makes the same call again.
    pub async fn ship(&self, order: &str, address: &str) -> anyhow::Result<()> {
        let own = self.sender.address_of("/hooks/");
        let address = address.trim();
        ensure!(
            address.starts_with(&own),
            "The practice warehouse calls only its own engine. Paste a workflow's address, which begins with {own}"
        );
        let id = self.store().id_of_order(order).with_context(|| format!("The shop has no order {order}."))?;
        let (parcel, number) =
            self.warehouse.dispatch(order).with_context(|| format!("The warehouse has not been sent {order}."))?;
        let call =
            json!({ "parcel": parcel, "order": order, "order_id": id, "tracking_number": number, "carrier": CARRIER });
        let answer = self.sender.http.post(address).bearer_auth(self.warehouse_secret()).json(&call).send().await?;
        if let Some(status) = Some(answer.status()).filter(|status| !status.is_success()) {
            let problem: Value = answer.json().await.unwrap_or_default();
            bail!("The engine answered {status}. {}", problem["detail"].as_str().unwrap_or_default());
        }
        Ok(())
    }
}
