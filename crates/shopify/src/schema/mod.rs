//! A shop's GraphQL schema, cut down to what it takes to write queries and to offer fields by plain names. It is read
//! from the shop, and none of it ships with Reprise.

mod inputs;
mod introspection;
mod kept;
mod metafields;
mod plain;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub use self::inputs::{Taking, moves_money};
pub use self::kept::{Keepsake, Kept};
pub use self::metafields::{Definition, Definitions};
pub(crate) use self::plain::{choice_in_words, in_words, nearest};
use crate::prelude::*;

#[derive(Debug, Serialize, Deserialize)]
pub struct Schema {
    types: HashMap<String, Type>,
    query: String,
    mutation: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Type {
    pub name: String,
    pub sort: Sort,
    /// Whether `node(id:)` finds it.
    pub is_node: bool,
    pub fields: Vec<Field>,
    /// An enum's values, or the types that an interface or a union can be.
    pub members: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Sort {
    Scalar,
    Enum,
    Object,
    /// An interface or a union.
    Abstract,
    Input,
}

/// A field, an argument, or a part of an input.
#[derive(Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// "Amount spent".
    pub label: String,
    /// The first sentence of its description.
    pub about: String,
    /// Its type as GraphQL writes it: `[String!]!`.
    pub written: String,
    /// An input that has to be given.
    pub required: bool,
    pub is_deprecated: bool,
    /// Without those for paging.
    pub arguments: Vec<Field>,
    /// The names that its search knows, if its description lists them.
    pub filters: Vec<String>,
}

impl Field {
    pub fn type_name(&self) -> &str {
        self.written.trim_matches(['[', ']', '!'])
    }

    pub fn is_list(&self) -> bool {
        self.written.starts_with('[')
    }
}

impl Type {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.sort, Sort::Scalar | Sort::Enum)
    }

    pub fn is_connection(&self) -> bool {
        self.name.ends_with("Connection") && self.field("pageInfo").is_some()
    }

    /// Of one such value.
    pub fn value_kind(&self) -> ValueKind {
        match (self.sort, self.name.as_str()) {
            (Sort::Enum, _) => ValueKind::Choice,
            (Sort::Scalar, "Boolean") => ValueKind::YesNo,
            (Sort::Scalar, "Int" | "Float" | "Decimal" | "BigInt" | "UnsignedInt64") => ValueKind::Number,
            (Sort::Scalar, "Money") => ValueKind::Money,
            (Sort::Scalar, "Date" | "DateTime") => ValueKind::Date,
            (Sort::Scalar, "ID") => ValueKind::Id,
            (Sort::Scalar, _) => ValueKind::Text,
            _ => ValueKind::Group,
        }
    }

    pub fn choices(&self) -> Vec<Fact> {
        let values = self.members.iter().filter(|_| self.sort == Sort::Enum);
        values.map(|value| Fact { label: choice_in_words(value), value: value.clone() }).collect()
    }
}

impl Schema {
    pub fn named(&self, name: &str) -> Result<&Type, String> {
        self.types.get(name).ok_or_else(|| format!("This shop's Admin API has no {name}"))
    }

    /// What a field holds, and whether it is a list of those. A connection counts as the list of its nodes.
    pub fn held_by(&self, field: &Field) -> Result<(&Type, bool), String> {
        let own = self.named(field.type_name())?;
        if !own.is_connection() {
            return Ok((own, field.is_list()));
        }
        let of_edges = || self.named(own.field("edges")?.type_name()).ok()?.field("node");
        let nodes = own.field("nodes").or_else(of_edges).ok_or_else(|| format!("{} has no entries", own.name))?;
        Ok((self.named(nodes.type_name())?, true))
    }

    pub(crate) fn query(&self, name: &str) -> Result<&Field, String> {
        self.named(&self.query)?.field(name).ok_or_else(|| format!("This shop's Admin API cannot read “{name}”"))
    }

    pub fn mutation(&self, name: &str) -> Result<&Field, String> {
        let all = self.named(&self.mutation)?;
        all.field(name).ok_or_else(|| {
            let meant = nearest(name, all.fields.iter().map(|field| field.name.as_str()));
            format!("Shopify has no change called “{name}”.{meant}")
        })
    }
}
