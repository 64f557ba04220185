//! Made-up workflows, their edits, and what the judge needs to know of each write in them.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::prelude::*;

const DEEPEST: usize = 3;
const MOST_LOOPS_AROUND: usize = 2;

#[derive(Debug, Clone)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub event_retries: bool,
    pub holds: bool,
    pub takes_turns: bool,
    /// Otherwise only a person or another workflow starts it.
    pub by_webhook: bool,
    /// Its writes take the order's edition from the store, and not from the event.
    pub reads_the_store: bool,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub id: String,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Write(Write),
    /// A read, and a condition on what it says.
    Fork {
        carries_on: bool,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    Loop {
        carries_on: bool,
        steps: Vec<Step>,
    },
    Wait,
    Child {
        effect: String,
    },
}

#[derive(Debug, Clone)]
pub struct Write {
    /// What the destination knows it by. No edit changes it.
    pub effect: String,
    pub call: WriteKind,
    pub guard: Guard,
    pub extra_tries: u32,
    pub carries_on: bool,
    pub fallback: Option<Box<Step>>,
    pub fallback_waits: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WriteKind {
    Post,
    Put,
    KeyedPost,
    KeyedMutation,
    TwoMutations,
    /// In Slack, which has a lookup of its own.
    Message,
    /// A POST that is refused under a 200.
    JudgedPost,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Guard {
    None,
    Once,
    OnceWithLookup,
}

/// What holds of an effect in every version.
#[derive(Debug, Clone, Default)]
pub struct Role {
    pub is_once_only: bool,
    /// The most that one run may make.
    pub tries: usize,
    /// The conditions above it.
    pub sides: Vec<Side>,
    /// The effect whose fallback it is, and whether it waits for that one's review.
    pub fallback_of: Option<(String, bool)>,
}

#[derive(Debug, Clone)]
pub struct Side {
    pub fork: String,
    pub is_then: bool,
    /// How many loops the condition stands in.
    pub loops: usize,
}

pub struct Author<'a> {
    pub random: &'a mut StdRng,
    pub roles: &'a mut HashMap<String, Role>,
    pub steps_made: u32,
    /// Whether its workflows may start the child.
    pub has_child: bool,
}

impl Author<'_> {
    pub fn plan(&mut self, most_steps: usize) -> Plan {
        let count = self.random.random_range(most_steps.div_ceil(2)..=most_steps);
        let steps = self.steps(count, &[], 0);
        let [event_retries, holds, takes_turns, reads_the_store] =
            [0.5, 0.6, 0.6, 0.4].map(|share| self.random.random_bool(share));
        Plan { steps, event_retries, holds, takes_turns, by_webhook: self.has_child, reads_the_store }
    }

    fn steps(&mut self, count: usize, sides: &[Side], loops: usize) -> Vec<Step> {
        (0..count).map(|_| self.step(sides, loops)).collect()
    }

    fn inner_steps(&mut self, sides: &[Side], loops: usize) -> Vec<Step> {
        let count = if self.random.random_bool(0.25) { 2 } else { 1 };
        self.steps(count, sides, loops)
    }

    fn step(&mut self, sides: &[Side], loops: usize) -> Step {
        let (id, carries_on) = (self.new_id(), self.random.random_bool(0.6));
        let may_nest = sides.len() + loops < DEEPEST;
        let role = Role { sides: sides.to_vec(), ..Role::default() };
        let kind = match self.random.random_range(0..14) {
            0..=2 if may_nest => {
                let side = |is_then| [sides, &[Side { fork: id.clone(), is_then, loops }]].concat();
                let (then, otherwise) = (self.inner_steps(&side(true), loops), self.inner_steps(&side(false), loops));
                Kind::Fork { carries_on, then, otherwise }
            }
            3 | 4 if may_nest && loops < MOST_LOOPS_AROUND => {
                Kind::Loop { carries_on, steps: self.inner_steps(sides, loops + 1) }
            }
            5 => Kind::Wait,
            6 if self.has_child => {
                self.roles.insert(id.clone(), role);
                Kind::Child { effect: id.clone() }
            }
            _ => Kind::Write(self.write(&id, role)),
        };
        Step { id, kind }
    }

    fn write(&mut self, effect: &str, role: Role) -> Write {
        let (call, guard) = match self.random.random_range(0..17) {
            0..=3 => (WriteKind::Post, Guard::None),
            4 | 5 => (WriteKind::Post, Guard::Once),
            6 | 7 => (WriteKind::Post, Guard::OnceWithLookup),
            8 => (WriteKind::KeyedPost, Guard::Once),
            9 => (WriteKind::Put, Guard::None),
            10 => (WriteKind::TwoMutations, Guard::None),
            11 => (WriteKind::KeyedMutation, Guard::Once),
            12 => (WriteKind::TwoMutations, Guard::OnceWithLookup),
            // A fallback that only tells someone waits for no review.
            13 | 14 if role.fallback_of.is_none() => (WriteKind::Message, Guard::None),
            15 if role.fallback_of.is_none() => (WriteKind::Message, Guard::Once),
            _ => (WriteKind::JudgedPost, Guard::None),
        };
        let fallback_waits = self.random.random();
        let fallback = (role.fallback_of.is_none() && self.random.random_bool(0.2)).then(|| {
            let (id, fallback_of) = (self.new_id(), Some((effect.to_owned(), fallback_waits)));
            let kind = Kind::Write(self.write(&id, Role { fallback_of, ..role.clone() }));
            Box::new(Step { id, kind })
        });
        let (extra_tries, carries_on) = (self.random.random_range(0..2), self.random.random_bool(0.5));
        self.roles.insert(
            effect.to_owned(),
            Role { is_once_only: guard != Guard::None, tries: 1 + extra_tries as usize, ..role },
        );
        Write { effect: effect.to_owned(), call, guard, extra_tries, carries_on, fallback, fallback_waits }
    }

    fn new_id(&mut self) -> String {
        self.steps_made += 1;
        format!("s{}", self.steps_made)
    }
}

impl Plan {
    /// Whether an edit has given the step of this effect another id.
    pub fn has_renamed(&self, effect: &str) -> bool {
        let mut is_renamed = false;
        each_write(&mut self.steps.clone(), &mut |id, write| is_renamed |= write.effect == effect && id != effect);
        is_renamed
    }

    /// A change that an author might make while runs are failing. None makes a write a different one.
    pub fn edit(&mut self, random: &mut StdRng) {
        let mark: u16 = random.random();
        match random.random_range(0..8) {
            0 => self.steps.shuffle(random),
            1 if random.random() => self.holds = !self.holds,
            1 => self.event_retries = !self.event_retries,
            2 if random.random_bool(0.5) => self.by_webhook = !self.by_webhook,
            2 | 3 => {
                let at = random.random_range(0..=self.steps.len());
                self.steps.insert(at, Step { id: format!("wait{mark}x{}", self.steps.len()), kind: Kind::Wait });
            }
            4 => {
                let mut effects = Vec::new();
                each_write(&mut self.steps, &mut |_, write| effects.push(write.effect.clone()));
                let renamed = effects.choose(random);
                each_write(&mut self.steps, &mut |id, write| {
                    if Some(&write.effect) == renamed {
                        *id = format!("{}r{mark}", write.effect);
                    }
                });
            }
            5 => each_write(&mut self.steps, &mut |_, write| write.carries_on = random.random()),
            _ => each_write(&mut self.steps, &mut |_, write| {
                if write.guard == Guard::None
                    && matches!(write.call, WriteKind::Post | WriteKind::Message)
                    && random.random_bool(0.7)
                {
                    write.guard = Guard::Once;
                }
            }),
        }
    }
}

fn each_write(steps: &mut [Step], change: &mut impl FnMut(&mut String, &mut Write)) {
    for Step { id, kind } in steps {
        match kind {
            Kind::Write(write) => change(id, write),
            Kind::Fork { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|it| each_write(it, change)),
            Kind::Loop { steps, .. } => each_write(steps, change),
            Kind::Wait | Kind::Child { .. } => {}
        }
    }
}
