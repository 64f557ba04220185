//! What the module of a kind is written with, here or in another crate.

pub use reprise_macros::kind;
pub use reprise_template::{Scope, Template};
pub use schemars::JsonSchema;

pub use crate::prelude::*;
pub use crate::{
    Call, FieldError, InField, Inputs, Kind, OwnChange, Received, Rules, ShopUse, SuccessRule, Target, Timeout, World,
};
pub use crate::{Description, Group, LookedUp, Registered, Registration, Stores};
