//! What every kind of connection provides, and the one kind that reaches nowhere.

use crate::prelude::*;
use crate::{FieldError, World};

#[derive(Clone, Copy, strum::Display)]
pub enum ConnectionGroup {
    #[strum(to_string = "Your shop")]
    Shop,
    Services,
    Email,
    #[strum(to_string = "Other systems")]
    Systems,
    Files,
}

pub trait ConnectionKind {
    type Settings;
    /// The `kind` of its settings.
    const NAME: &str;
    const LABEL: &str;
    /// The `data` of one of [`icons`].
    const ICON: &str;
    const GROUP: ConnectionGroup;
    /// How to get its login, step by step.
    const GUIDE: &[&str] = &[];

    /// A field for each setting. The first tells a saved connection from others of its kind.
    fn form() -> Vec<FormField>;

    /// Tidies settings as people type them, and refuses those that cannot work.
    fn check(settings: &mut Self::Settings) -> Result<(), FieldError>;

    /// Reaches the other side with these settings, changing nothing there.
    fn test(world: &World, settings: &Self::Settings) -> impl Future<Output = ConnectionTest> + Send;

    fn described() -> ConnectionForm {
        let [kind, label, icon] = [Self::NAME, Self::LABEL, Self::ICON].map(String::from);
        let (fields, guide) = (Self::form(), Self::GUIDE.iter().map(|&step| step.into()).collect());
        let signs_in = fields.iter().any(|field| field.name == "authorize_url");
        ConnectionForm { kind, label, icon, fields, group: Self::GROUP.to_string(), guide, signs_in }
    }
}

impl ConnectionKind for PlainSecret {
    type Settings = Self;
    const NAME: &str = "secret";
    const LABEL: &str = "Secret";
    const ICON: &str = icons::LuKeyRound.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Systems;

    fn form() -> Vec<FormField> {
        vec![field("value", "Value", Control::Text).secret().hint("An API key, say. Steps use it by its name.")]
    }

    fn check(secret: &mut Self) -> Result<(), FieldError> {
        secret.value.as_ref().map(drop).ok_or_else(|| FieldError::new("value", "it is empty"))
    }

    async fn test(_: &World, _: &Self) -> ConnectionTest {
        ConnectionTest { message: "This kind of connection has no test.".to_owned(), ..ConnectionTest::default() }
    }
}
