//! Shopify accepts a cancellation at once and carries it out later, which can fail. This follows one to its end.

use reprise_steps::World;

use super::document::{CANCELLATION, JOB};
use super::{Document, Request, Shop};
use crate::prelude::*;

const QUERY: &str = include_str!("cancellation.graphql");
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// It is followed for so many times the timeout of one call.
const PATIENCE: u32 = 4;

impl Shop {
    /// Returns once every cancellation in this answer has been carried out.
    pub(super) async fn follow_cancellations(
        &self,
        world: &World,
        request: &Request,
        data: &mut Value,
    ) -> Result<(), Failure> {
        let roots = request.document.roots();
        for root in roots.iter().filter(|root| request.document.is_mutation() && root.name == CANCELLATION) {
            let Some(job) = data[&root.key].get_mut(JOB).filter(|job| job["id"].is_string()) else { continue };
            let patience = request.timeout * PATIENCE;
            let ended = tokio::time::timeout(patience, self.end_of(world, &job["id"], request.timeout)).await;
            let others = if roots.len() > 1 { Extent::Partly } else { Extent::No };
            let unfinished = |_| {
                let waited = words::duration(patience);
                let message =
                    format!("Shopify accepted the cancellation, and had not said how it ended after {waited}");
                // It may still be carried out, whatever a lookup sees now.
                Err(Failure::unknown(message).of_this_request().after_applying(Extent::Partly))
            };
            ended.unwrap_or_else(unfinished).map_err(|failure| failure.after_applying(others))?;
            if let Some(status) = job.get_mut("status") {
                *status = "SUCCEEDED".into();
            }
        }
        Ok(())
    }

    async fn end_of(&self, world: &World, job: &Value, timeout: Duration) -> Result<(), Failure> {
        let document = Document::parse(QUERY).map_err(Failure::unknown)?;
        let request = Request::new(document, Map::from_iter([("id".to_owned(), job.clone())]), timeout);
        let mut pause = FIRST_PAUSE;
        loop {
            tokio::time::sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
            // A read that fails says nothing of the cancellation.
            let Ok(answer) = self.exchange(world, &request, &mut None).await else { continue };
            match answer.data["node"]["status"].as_str() {
                Some("SUCCEEDED") => return Ok(()),
                Some("FAILED") => return Err(failure_of(&answer.data["node"]["errors"])),
                _ => {}
            }
        }
    }
}

fn failure_of(errors: &Value) -> Failure {
    let errors = errors.as_array().map_or(&[][..], Vec::as_slice);
    let said: Vec<_> = errors.iter().filter_map(|error| error["message"].as_str()).map(words::sentence).collect();
    let failure = Failure::permanent(
        format!("Shopify accepted the cancellation, and then could not carry it out. {}", said.join(" ")).trim_end(),
    );
    // Only a stated refusal shows that it did not break off after the refund.
    let is_refusal = !errors.is_empty() && errors.iter().all(|error| error["code"] != "INTERNAL_ERROR");
    if is_refusal { failure } else { failure.after_applying(Extent::Maybe) }
}
