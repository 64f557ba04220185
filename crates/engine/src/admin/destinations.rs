//! The places that steps send to: listing them, setting their limits, and looking whether one that is down is back.

use futures::future::try_join_all;
use reprise_journal::{OpenOutage, TrafficStore};
use reprise_model::outage::Phase;
use reprise_steps::{Inputs, World};
use reprise_template::Scope;

use super::connections::kinds;
use crate::base::{About, Actor, Base, Clock, NextLook, Shops, Vault, Versions};
use crate::execute::Traffic;
use crate::prelude::*;

const LONGEST_LOOK: Duration = Duration::from_secs(10);
const MOST_AT_ONCE: u32 = 1_000;
const MOST_REQUESTS: u32 = 100_000;

/// The only part that changes a destination's limits.
pub struct Destinations {
    store: TrafficStore,
    traffic: Arc<Traffic>,
    world: Arc<World>,
    shops: Arc<Shops>,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    clock: Clock,
    stopping: CancellationToken,
    actor: Actor,
}

impl Destinations {
    pub(crate) fn new(base: &Base, traffic: Arc<Traffic>, actor: Actor) -> Self {
        let Base { journal, world, shops, versions, vault, clock, stopping, .. } = base.clone();
        Self { store: journal.traffic, traffic, world, shops, versions, vault, clock, stopping, actor }
    }

    /// By name.
    pub async fn list(&self) -> Result<Vec<Destination>> {
        let (vault, now, mut all) = (self.vault.unlocked(), self.clock.now(), BTreeMap::new());
        let blank = |name: &str| self.blank(name);
        let mut scope = Scope::new(now);
        scope.set("secrets", vault.secrets.clone());
        for version in self.versions.unarchived().await? {
            let index = version.workflow.index();
            let steps = index.values().filter_map(|it| it.step.effect());
            let kinds = steps.flat_map(|step| [Some(&step.effect), step.lookup().map(|it| &it.step)]).flatten();
            let shops = vault.shops();
            let inputs = |shop| Inputs { scope: &scope, connections: &vault.connections, shop, key: "" };
            let of_any_shop = || shops.iter().map(|shop| Some(shop.as_str())).chain([None]);
            let targets = kinds.flat_map(|kind| of_any_shop().filter_map(|shop| kind.target(&inputs(shop))));
            for name in targets.map(|target| vault.mask.line(&target.name)).collect::<BTreeSet<_>>() {
                let using = UsingWorkflow { id: version.id.clone(), name: version.workflow.name.clone() };
                all.entry(name.clone()).or_insert_with(|| blank(&name)).workflows.push(using);
            }
        }
        for watched in self.store.watched().await? {
            let found_pace = watched.pace.found_rate(now).map(|rate| (rate * 100.0).round() / 100.0);
            if watched.limits != Limits::default() || found_pace.is_some() {
                let destination = all.entry(watched.name.clone()).or_insert_with(|| blank(&watched.name));
                (destination.limits, destination.found_pace) = (watched.limits, found_pace);
            }
        }
        for outage in self.store.open_outages().await?.iter().filter(|it| it.course.is_shut()) {
            all.entry(outage.destination.clone()).or_insert_with(|| blank(&outage.destination)).is_down = true;
        }
        Ok(all.into_values().collect())
    }

    fn blank(&self, name: &str) -> Destination {
        let usual = self.vault.unlocked().usual_limits(name);
        Destination {
            name: name.to_owned(),
            label: Destination::label_of(name).to_owned(),
            limits: Limits::default(),
            usual_at_once: usual.at_once,
            usual_rate: usual.rate,
            found_pace: None,
            workflows: Vec::new(),
            is_down: false,
        }
    }

    pub async fn save_limits(&self, typed: &str, limits: Limits) -> Result<Destination> {
        let out_of_bounds = |value: Option<u32>, most| value.is_some_and(|value| !(1..=most).contains(&value));
        if out_of_bounds(limits.at_once, MOST_AT_ONCE) {
            return Err(Error::Invalid("The most at once must be from 1 to 1,000.".to_owned()));
        }
        if out_of_bounds(limits.rate.map(|rate| rate.requests), MOST_REQUESTS) {
            return Err(Error::Invalid("The most requests must be from 1 to 100,000.".to_owned()));
        }
        let name = self.name_for(typed.trim()).await?;
        self.store.save_limits(&name, limits).await?;
        self.traffic.refresh().await?;
        self.actor.audit(format!("Changed the limits of {}", Destination::label_of(&name)), About::Nothing).await;
        Ok(self.list().await?.into_iter().find(|it| it.name == name).unwrap_or_else(|| self.blank(&name)))
    }

    /// People name a shop by its connection, and a host without its port or by an address.
    async fn name_for(&self, typed: &str) -> Result<String> {
        if let Some(known) = self.list().await?.into_iter().find(|it| it.name == typed || it.label == typed) {
            return Ok(known.name);
        }
        let vault = self.vault.unlocked();
        match vault.connections.get(typed) {
            Ok(ConnectionSettings::Shopify(shop)) => Ok(shop.shop.clone()),
            Ok(ConnectionSettings::Secret(_) | ConnectionSettings::Folder(_)) => {
                Err(Error::Invalid(format!("Nothing is sent to “{typed}”, so it has no limits.")))
            }
            Ok(_) => Ok(typed.to_owned()),
            Err(_) if vault.shops().contains(&typed.to_lowercase()) => Ok(typed.to_lowercase()),
            Err(_) => {
                let address = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
                let host = reprise_steps::net::web_address(&address).ok().filter(|_| typed.contains(['.', ':']));
                let name = host.and_then(|url| Some(format!("{}:{}", url.host_str()?, url.port_or_known_default()?)));
                name.ok_or_else(|| Error::no_such("connection or host", words::shorten(typed, 100)))
            }
        }
    }

    pub async fn try_now(&self, id: Uuid) -> Result<()> {
        let is_it = |outage: &OpenOutage| outage.id == id && outage.course.phase == Phase::Down;
        let outage = self.store.open_outages().await?.into_iter().find(is_it);
        let outage = outage.ok_or_else(|| Error::Conflict("This destination is not down any more.".to_owned()))?;
        let now = self.clock.now();
        if self.store.steer(&outage, move |course| course.open_the_door(now)).await? {
            let what = format!("Let a run through to {}", Destination::label_of(&outage.destination));
            self.actor.audit(what, About::Nothing).await;
        }
        Ok(())
    }

    pub(crate) async fn look_at_outages(self: Arc<Self>) -> Result<NextLook> {
        let outages = self.store.open_outages().await?;
        let looks: Vec<_> = outages.iter().map(|outage| self.look_if_due(outage)).collect();
        let next = self.stopping.run_until_cancelled(try_join_all(looks)).await.transpose()?;
        Ok(next.into_iter().flatten().flatten().min())
    }

    async fn look_if_due(&self, outage: &OpenOutage) -> Result<NextLook> {
        let (now, mut course) = (self.clock.now(), outage.course.clone());
        course.catch_up_with(now);
        match course.next_look() {
            Some(at) if at <= now => {}
            Some(_) if course != outage.course => {
                return Ok(self.store.steer(outage, move |course| course.catch_up_with(now)).await.map(|_| None)?);
            }
            later => return Ok(later),
        }
        // Of several engines, the one that moves the next look on makes this one.
        let begin = move |course: &mut reprise_model::outage::Course| match course.next_look() {
            Some(_) if course.is_trial_due(now) => course.open_the_door(now),
            Some(at) if at <= now => course.begin_look(now),
            _ => {}
        };
        if self.store.steer(outage, begin).await? && !course.is_trial_due(now) && self.seems_up(outage).await {
            let now = self.clock.now();
            self.store.steer(outage, move |course| course.seems_up(now)).await?;
        }
        Ok(None)
    }

    /// Nothing that is asked here can write.
    async fn seems_up(&self, OpenOutage { destination, address, .. }: &OpenOutage) -> bool {
        let vault = self.vault.unlocked();
        let look = async {
            match (address, vault.connections.get(destination), self.shops.admin_of(destination)) {
                (Some(address), ..) => self.world.http.seems_up(address, LONGEST_LOOK).await,
                (_, Ok(settings), _) => kinds::test(&self.world, settings).await.ok,
                (.., Ok(shop)) => shop.facts().await.err().is_none_or(|failure| failure.sign != Sign::Trouble),
                _ => true,
            }
        };
        tokio::time::timeout(LONGEST_LOOK, look).await.unwrap_or(false)
    }
}
