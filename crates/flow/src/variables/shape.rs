//! What a variable holds, as far as it bears on how a path through it is written.

use reprise_shopify::data::Name;

use super::Patches;
use crate::prelude::*;

/// The Admin API names its lists in the plural. These are the exceptions near an order, a customer or a product.
const LISTS: [&str; 5] = ["media", "trackingInfo", "combinedListingChildren", "locationsForMove", "referencedBy"];
const NO_LISTS: [&str; 9] = [
    "capabilities",
    "currencyFormats",
    "features",
    "internationalDuties",
    "localPickupSettingsV2",
    "paymentTerms",
    "resourceLimits",
    "statistics",
    "utmParameters",
];
const SINGULAR_ENDINGS: [&str; 3] = ["ss", "tatus", "Details"];

#[derive(Clone)]
pub(crate) struct Held {
    /// Of a list, that of its entries.
    pub shape: Shape,
    pub is_list: bool,
}

#[derive(Clone)]
pub(crate) enum Shape {
    /// With the name of its type, if that is known.
    Store(Option<&'static str>),
    /// One of the types that a Run code step declares.
    Code(Rc<Outputs>, String),
    Parts(&'static [Part]),
    Plain,
    /// The result of the step with this title, which Reprise does not have.
    Missing(String),
}

/// Each type's fields, with their types and whether they are lists.
pub(crate) type Outputs = HashMap<String, HashMap<String, (String, bool)>>;

/// A name, and the filter that makes its value what it is in Flow.
pub(crate) type Part = (&'static str, Option<&'static str>);

/// A field of what is held.
pub(crate) struct Member {
    pub held: Held,
    /// The keys that stand for it, if not its own name.
    pub keys: Option<Vec<String>>,
    pub filter: Option<&'static str>,
}

impl Shape {
    pub const UNKNOWN: Self = Self::Store(None);

    pub fn member(&self, name: &str, patches: &Patches) -> Carried<Member> {
        let plain = |held| Member { held, keys: None, filter: None };
        match self {
            Self::Store(owner) => Ok(match patches.find(*owner, name)? {
                Some(keys) => {
                    let held = Held { shape: Self::Store(Some("Field")), is_list: is_a_list(&keys[0]) };
                    Member { held, keys: Some(keys), filter: None }
                }
                None => plain(Held { shape: Self::Store(type_of(name)), is_list: is_a_list(name) }),
            }),
            Self::Code(outputs, own) => match outputs.get(own).and_then(|fields| fields.get(name)) {
                Some((kind, is_list)) if outputs.contains_key(kind) => {
                    Ok(plain(Held { shape: Self::Code(outputs.clone(), kind.clone()), is_list: *is_list }))
                }
                Some((_, is_list)) => Ok(plain(Held { shape: Self::Plain, is_list: *is_list })),
                None => Err(format!("It reads {}, which the code does not give.", quoted(name))),
            },
            Self::Parts(parts) => match parts.iter().find(|(part, _)| *part == name) {
                Some((_, filter)) => Ok(Member { filter: *filter, ..plain(Held::one(Self::Plain)) }),
                None => Err(format!("It reads {} of an earlier step, which Reprise does not have.", quoted(name))),
            },
            Self::Plain | Self::Missing(_) => Ok(plain(Held::one(Self::Plain))),
        }
    }
}

impl Held {
    pub fn one(shape: Shape) -> Self {
        Self { shape, is_list: false }
    }

    pub fn entry(&self) -> Self {
        Self::one(self.shape.clone())
    }
}

fn is_a_list(field: &str) -> bool {
    let name = field.trim_end_matches("V2");
    let is_plural = name.ends_with('s') && !SINGULAR_ENDINGS.iter().any(|ending| name.ends_with(ending));
    LISTS.contains(&field) || (is_plural && !NO_LISTS.contains(&field) && field.starts_with(char::is_lowercase))
}

fn type_of(field: &str) -> Option<&'static str> {
    let one = match field.trim_end_matches('s') {
        "variant" => "productVariant",
        "lastOrder" => "order",
        "lineItem" => return Some("LineItem"),
        // It may be the shop's or a company's.
        "location" => return None,
        one => one,
    };
    let by_type = || reprise_shopify::data::NAMES.iter().find(|name| name.kind == field);
    Name::called(one).or_else(by_type).map(|name| name.kind)
}
