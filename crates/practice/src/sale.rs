//! What a customer buys, and how: the order that a test asks the shop for.

use crate::prelude::*;

#[derive(Debug, Clone, Default)]
pub struct Sale {
    pub(crate) lines: Vec<(String, u32)>,
    pub(crate) buyer: Buyer,
    pub(crate) age: TimeDelta,
    pub(crate) risk: Risk,
    pub(crate) payment: Payment,
    pub(crate) currency: Currency,
    pub(crate) tags: Vec<String>,
    pub(crate) is_picked_up: bool,
    pub(crate) discount_code: Option<String>,
    pub(crate) campaign: Option<String>,
    pub(crate) company: Option<String>,
    pub(crate) terms: Option<Terms>,
}

/// The whole of an order is paid later, at once.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    /// Such as `NET` or `FULFILLMENT`.
    pub kind: &'static str,
    pub saved_cards: usize,
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Buyer {
    #[default]
    New,
    WithEmail(String),
    Nobody,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Risk {
    #[default]
    Low,
    Medium,
    High,
    /// Not assessed yet.
    Pending,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Payment {
    #[default]
    Paid,
    /// Paid half by gift card, and half by card.
    Split,
    Authorized,
    Pending,
}

/// What a customer pays in. The shop keeps its books in dollars.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Currency {
    #[default]
    Usd,
    /// 0.80 to the dollar.
    Eur,
    /// 140 to the dollar.
    Jpy,
}

impl Sale {
    /// SKUs and their quantities, which a new customer has just paid for.
    pub fn of(lines: &[(&str, u32)]) -> Self {
        Self { lines: lines.iter().map(|&(sku, quantity)| (sku.to_owned(), quantity)).collect(), ..Self::default() }
    }

    /// To the customer who has this email address, or else to a new one.
    pub fn to(self, email: &str) -> Self {
        Self { buyer: Buyer::WithEmail(email.to_owned()), ..self }
    }

    /// With no customer and no address, as over the counter.
    pub fn to_nobody(self) -> Self {
        Self { buyer: Buyer::Nobody, ..self }
    }

    pub fn aged(self, age: TimeDelta) -> Self {
        Self { age, ..self }
    }

    pub fn risk(self, risk: Risk) -> Self {
        Self { risk, ..self }
    }

    pub fn payment(self, payment: Payment) -> Self {
        Self { payment, ..self }
    }

    /// The customer buys for a company of this name.
    pub fn for_company(self, name: &str) -> Self {
        Self { company: Some(name.to_owned()), ..self }
    }

    pub fn on_terms(self, terms: Terms) -> Self {
        Self { terms: Some(terms), payment: Payment::Pending, ..self }
    }

    pub fn currency(self, currency: Currency) -> Self {
        Self { currency, ..self }
    }

    pub fn tagged(mut self, tag: &str) -> Self {
        self.tags.push(tag.to_owned());
        self
    }

    pub fn picked_up(self) -> Self {
        Self { is_picked_up: true, ..self }
    }

    /// Any code takes a tenth off the items.
    pub fn with_code(self, code: &str) -> Self {
        Self { discount_code: Some(code.to_owned()), ..self }
    }

    /// The customer came by a link in this campaign's newsletter.
    pub fn after_campaign(self, campaign: &str) -> Self {
        Self { campaign: Some(campaign.to_owned()), ..self }
    }
}
