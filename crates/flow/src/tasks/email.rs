//! Send internal email.

use crate::carrying::{Carrying, Made};
use crate::prelude::*;

const TAGS: [&str; 14] = ["a", "b", "br", "div", "em", "h1", "h2", "h3", "html", "li", "p", "span", "strong", "table"];

pub(super) fn carry(carrying: &mut Carrying<'_>) -> Carried<Made> {
    let task = carrying.task;
    task.has_only(&["address", "subject", "message"])?;
    let message = task.get("message").unwrap_or_default();
    let mut fields = json!({
        "connection": carrying.around.mail,
        "to": carrying.liquid(task.required("address")?)?,
        "subject": carrying.trimmed(task.required("subject")?)?,
    });
    if is_html(message) {
        fields["html"] = carrying.liquid(message)?.into();
        if message.contains("{{") {
            carrying.differs("HTML within a value is shown as text. To have it laid out, end that value with “| raw”.");
        }
    } else {
        fields["text"] = carrying.liquid(message)?.into();
    }
    carrying.differs("It is sent through your own mail server, from your own address.");
    if carrying.around.mail.is_none() {
        carrying.needs_a_person("Connect a mail server under Connections, and choose it in this step.".to_owned());
    }
    Ok(carrying.step("Send email", "send_email", fields))
}

fn is_html(message: &str) -> bool {
    message.split('<').skip(1).any(|rest| {
        rest.split_once(['>', '/', ' ']).is_some_and(|(name, _)| TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name)))
    })
}
