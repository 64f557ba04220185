//! Shopify's refusals of protected customer data. They may come with no code, and beside the rest of the answer.

use reprise_model::PersonalField::{self, Address, Email, Name, Phone};
use serde_json::Value;

pub(super) fn is_denial(message: &str) -> bool {
    message.contains("not approved")
}

/// The field that this error withholds. `None` for any other error, and for the denial of a whole record.
pub(super) fn field_of(error: &Value) -> Option<PersonalField> {
    let message = error["message"].as_str().filter(|message| is_denial(message))?;
    let in_path = error["path"].as_array().and_then(|path| path.last()?.as_str());
    let in_words = message.split_once(" field").and_then(|(before, _)| before.rsplit(' ').next());
    in_path.into_iter().chain(in_words).find_map(|name| match name {
        "name" | "firstName" | "lastName" | "displayName" => Some(Name),
        "email" | "emailAddress" | "defaultEmailAddress" => Some(Email),
        "phone" | "phoneNumber" | "defaultPhoneNumber" => Some(Phone),
        "address1" | "address2" | "zip" | "city" | "company" | "province" | "provinceCode" | "country" => Some(Address),
        "billingAddress" | "shippingAddress" | "defaultAddress" => Some(Address),
        _ => None,
    })
}
