//! Finding the events and chains that a privacy request concerns, by reading them all.

use reprise_journal::{PackedEvent, Reach, Tie};

use super::Privacy;
use super::person::Person;
use crate::base::{blocking, event_json};
use crate::prelude::*;

/// One request's search.
#[derive(Clone)]
pub(super) struct Search {
    pub privacy: Privacy,
    pub person: Person,
    pub reach: Reach,
    pub whole_shop: bool,
}

#[derive(Default)]
pub(super) struct Chains {
    pub ties: BTreeMap<Uuid, Tie>,
    /// Those whose children have yet to be looked at.
    unfollowed: BTreeSet<Uuid>,
}

impl Chains {
    pub fn add(&mut self, chains: impl IntoIterator<Item = Uuid>, tie: Tie) {
        for chain in chains {
            if self.ties.get(&chain) < Some(&tie) {
                self.ties.insert(chain, tie);
                self.unfollowed.insert(chain);
            }
        }
    }

    pub fn next_batch(&mut self, most: usize) -> Vec<(Uuid, Tie)> {
        std::iter::from_fn(|| self.unfollowed.pop_first()).take(most).map(|chain| (chain, self.ties[&chain])).collect()
    }
}

impl Search {
    /// `None` once the request's own event is gone.
    pub async fn new(privacy: &Privacy, request: &PrivacyRequest) -> Result<Option<Self>> {
        let Some(event) = privacy.store.unerased_event(request.id).await? else { return Ok(None) };
        Ok(Some(Self {
            privacy: privacy.clone(),
            person: Person::of(request.kind, &event_json::parse(&event.body)?)?,
            reach: Reach { shop: request.shop.clone(), before: request.received_at },
            whole_shop: request.kind == PrivacyKind::ShopErasure,
        }))
    }

    pub fn go_on(&self) -> Result<()> {
        if self.privacy.stopping.is_cancelled() {
            Err(Error::Conflict("Reprise is stopping.".to_owned()))
        } else {
            Ok(())
        }
    }

    pub async fn events(&self) -> Result<Vec<(Uuid, Tie)>> {
        let (mut found, mut after) = (Vec::new(), Uuid::nil());
        loop {
            self.go_on()?;
            let page = self.privacy.store.events_within(&self.reach, after).await?;
            let Some(last) = page.last() else { return Ok(found) };
            after = last.id;
            let (person, whole_shop) = (self.person.clone(), self.whole_shop);
            let is_the_only_shop = self.privacy.vault.shops().iter().all(|shop| *shop == self.reach.shop);
            let tie = move |event: &PackedEvent| match event.body() {
                _ if whole_shop && (event.shop.is_some() || (event.was_delivered && is_the_only_shop)) => {
                    Some(Tie::Theirs)
                }
                Ok(body) if !person.in_bytes(&body) => None,
                Ok(body) if event_json::parse(&body).is_ok_and(|event| person.is_only_named_in(&event)) => {
                    Some(Tie::Derived)
                }
                // An event that cannot be read could be anybody's, and is of use to nobody.
                _ => Some(Tie::Theirs),
            };
            let sift = move || Ok(Vec::from_iter(page.iter().filter_map(|event| Some((event.id, tie(event)?)))));
            found.extend(blocking(sift).await?);
        }
    }

    /// The rows that name them, outside the chains that are known: by chain, each as its run and position.
    pub async fn rows(&self, known: &Chains) -> Result<BTreeMap<Uuid, Vec<(Uuid, u32)>>> {
        let (mut found, mut after) = (BTreeMap::<_, Vec<_>>::new(), (Uuid::nil(), 0));
        loop {
            self.go_on()?;
            let mut page = self.privacy.store.rows_within(&self.reach, after).await?;
            let Some(last) = page.last() else { return Ok(found) };
            after = (last.run, last.position);
            page.retain(|row| !known.ties.contains_key(&row.chain));
            let person = self.person.clone();
            let sift = move || {
                page.retain(|row| person.in_bytes(row.text.as_bytes()));
                Ok(page)
            };
            for row in blocking(sift).await? {
                found.entry(row.chain).or_default().push((row.run, row.position));
            }
        }
    }

    /// Adds the chains that this one started, and returns their events. A run that merely mentions a customer may go
    /// through a thousand others, so the children of its loops are left to be judged by what they hold.
    pub async fn follow(&self, chain: Uuid, tie: Tie, chains: &mut Chains) -> Result<Vec<Uuid>> {
        let mut children = self.privacy.store.children_of_chain(chain).await?;
        match tie {
            Tie::Theirs | Tie::Request => {}
            Tie::Derived => children.retain(|child| !child.from_a_loop),
            Tie::Mentions => children.retain(|child| !child.from_a_loop && !child.same_event),
        }
        chains.add(children.iter().map(|child| child.chain), tie.max(Tie::Derived));
        Ok(children.iter().map(|child| child.event).collect())
    }
}
