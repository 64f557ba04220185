//! Klaviyo. An event carries the step's key, and the rest are upserts, so no lost answer needs a person.

use crate::prelude::*;

const REVISION: &str = "2026-07-15";
const JSON_API: &str = "application/vnd.api+json";
/// Of ten lists each.
const MOST_PAGES: usize = 50;

pub struct Klaviyo;

impl ConnectionKind for Klaviyo {
    type Settings = KlaviyoConnection;
    const NAME: &str = "klaviyo";
    const LABEL: &str = "Klaviyo";
    const ICON: &str = icons::LuMegaphone.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Services;
    const GUIDE: &[&str] = &[
        "In Klaviyo, open Settings, then API keys, and create a private key.",
        "Give it full access to Events, Profiles and Lists, and copy it here.",
    ];

    fn form() -> Vec<FormField> {
        vec![field("private_key", "Private key", Control::Text).secret().required().placeholder("pk_…"), api_url()]
    }

    fn check(klaviyo: &mut KlaviyoConnection) -> Result<(), FieldError> {
        tidy_secret(&mut klaviyo.private_key);
        klaviyo.private_key.as_ref().ok_or_else(|| FieldError::new("private_key", "it is empty"))?;
        check_api_url(&mut klaviyo.api_url)
    }

    async fn test(world: &World, klaviyo: &KlaviyoConnection) -> ConnectionTest {
        let tested = async { Account::of(klaviyo, TEST_TIMEOUT)?.lists(world, 1).await };
        verdict(tested.await.map(|_| "Logged in to Klaviyo, and read its lists. Nothing was changed".to_owned()))
    }
}

#[async_trait]
impl Service for Klaviyo {
    fn connection(&self) -> ConnectionForm {
        Self::described()
    }

    /// That of profiles. Lists take fewer, which their first refusal shows.
    fn pace(&self) -> Limits {
        Limits { at_once: None, rate: Some(Rate::a_minute(750)) }
    }

    fn actions(&self) -> Vec<Action> {
        let person = || {
            [
                liquid("email", "Email address").usual("a customer"),
                liquid("phone", "Phone number").hint("One of the two is enough."),
            ]
        };
        let properties = || field("properties", "Properties", Control::Data { noun: Some("a property".into()) });
        let value = liquid("value", "Value").hint("An amount, such as the order's total.");
        vec![
            Action {
                name: "track_event",
                label: "Record an event",
                description: "Something that a customer did, which can start a flow in Klaviyo",
                form: [liquid("metric", "Name of the event").required()]
                    .into_iter()
                    .chain(person())
                    .chain([value, properties()])
                    .collect(),
                outputs: &["unique_id"],
                protection: Protection::Key,
                only_tells: false,
                card: "Record “‹metric›” for ‹email›",
                prepare: Request::track_event,
            },
            Action {
                name: "save_profile",
                label: "Add or update a profile",
                description: "What is left blank stays as it is",
                form: person()
                    .into_iter()
                    .chain([liquid("first_name", "First name"), liquid("last_name", "Last name"), properties()])
                    .collect(),
                outputs: &["id"],
                protection: Protection::Upsert,
                only_tells: false,
                card: "Save the profile of ‹email›",
                prepare: Request::save_profile,
            },
            Action {
                name: "add_to_list",
                label: "Add a profile to a list",
                description: "It does not subscribe anyone, or undo an unsubscription",
                form: [picked("list", "List", "lists").required()].into_iter().chain(person()).collect(),
                outputs: &["id"],
                protection: Protection::Upsert,
                only_tells: false,
                card: "Add ‹email› to the list ‹list›",
                prepare: Request::add_to_list,
            },
        ]
    }

    async fn options(&self, world: &World, _: &str, form: &Form<'_>) -> Result<Vec<Fact>, Failure> {
        Account::chosen(form)?.lists(world, MOST_PAGES).await
    }

    fn check(&self, fields: &Value, _: &Connection) -> Result<(), FieldError> {
        let names_nobody = ["email", "phone"].iter().all(|name| text_of(&fields[name]).trim().is_empty());
        if names_nobody {
            Err(FieldError::new("fields.email", "give an email address or a phone number"))
        } else {
            Ok(())
        }
    }
}

struct Account(Link);

impl Account {
    fn of(klaviyo: &KlaviyoConnection, timeout: Duration) -> Result<Self, Failure> {
        let link = Link::new(klaviyo.api_url.as_deref().unwrap_or("https://a.klaviyo.com"), timeout)?;
        let link = link.header("authorization", &format!("Klaviyo-API-Key {}", exposed(&klaviyo.private_key)))?;
        link.header("revision", REVISION)?.header("accept", JSON_API).map(Self)
    }

    fn chosen(form: &Form<'_>) -> Result<Self, Failure> {
        let ConnectionSettings::Klaviyo(klaviyo) = form.settings else { return Err(form.wrong_connection()) };
        Self::of(klaviyo, form.timeout)
    }

    async fn post(
        &self,
        world: &World,
        path: &[&str],
        data: Value,
        received: &mut Received,
    ) -> Result<Answer, Failure> {
        let body = Body::Json(JSON_API, json!({ "data": data }));
        judge(self.0.send(world, Method::POST, self.0.url(path, &[]), body, received).await?)
    }

    /// Returns its id.
    async fn save(&self, world: &World, profile: &Value, received: &mut Received) -> Result<Value, Failure> {
        self.post(world, &["api", "profile-import"], profile.clone(), received)
            .await?
            .part("Klaviyo", "/data/id")
            .cloned()
    }

    async fn lists(&self, world: &World, most_pages: usize) -> Result<Vec<Fact>, Failure> {
        let (mut lists, mut cursor) = (Vec::new(), None::<String>);
        for _ in 0..most_pages {
            let url = self.0.url(&["api", "lists"], &Vec::from_iter(cursor.as_deref().map(|it| ("page[cursor]", it))));
            let page = judge(self.0.send(world, Method::GET, url, Body::None, &mut None).await?)?;
            lists.extend(
                entries(page.part("Klaviyo", "/data")?)
                    .iter()
                    .map(|it| option(text_of(&it["attributes"]["name"]), &it["id"])),
            );
            let next = page.json["links"]["next"].as_str().and_then(|next| url::Url::parse(next).ok());
            cursor = next.and_then(|next| Some(next.query_pairs().find(|(name, _)| name == "page[cursor]")?.1.into()));
            if cursor.is_none() {
                break;
            }
        }
        Ok(lists)
    }
}

struct Request {
    account: Account,
    work: Work,
    shown: Exhibit,
}

enum Work {
    Event(Value),
    Profile(Value),
    Membership { list: String, profile: Value },
}

impl Request {
    fn track_event(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let metric = json!({ "type": "metric", "attributes": { "name": form.text("metric")? } });
        let mut event = json!({
            "metric": { "data": metric }, "profile": { "data": profile(form, Map::new())? },
            "properties": form.pairs("properties")?, "unique_id": form.key,
        });
        if let Some(typed) = form.optional("value")? {
            let number = spelling::float(&typed).map_err(|unclear| form.refuse("value", unclear))?;
            event["value"] = number.ok_or_else(|| form.refuse("value", format!("“{typed}” is not a number")))?.into();
        }
        let shown = form.exhibit("Record an event in Klaviyo").body(format!("{event:#}"));
        Self::boxed(form, Work::Event(json!({ "type": "event", "attributes": event })), shown)
    }

    fn save_profile(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let mut properties = form.pairs("properties")?;
        // A null would clear what is there.
        properties.retain(|_, value| !text_of(value).trim().is_empty());
        let profile = profile(form, properties)?;
        let shown = form.exhibit("Save a profile in Klaviyo").body(format!("{:#}", profile["attributes"]));
        Self::boxed(form, Work::Profile(profile), shown)
    }

    fn add_to_list(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let (list, profile) = (form.text("list")?, profile(form, Map::new())?);
        if !list.chars().all(|letter| letter.is_ascii_alphanumeric()) {
            return Err(
                form.refuse("list", format!("“{list}” is not a list's id. Choose it from those that are offered"))
            );
        }
        let shown = form
            .exhibit("Add a profile to a list in Klaviyo")
            .fact("List", &list)
            .body(format!("{:#}", profile["attributes"]));
        Self::boxed(form, Work::Membership { list, profile }, shown)
    }

    fn boxed(form: &Form<'_>, work: Work, shown: Exhibit) -> Result<Box<dyn Call>, Failure> {
        Ok(Box::new(Self { account: Account::chosen(form)?, work, shown }))
    }
}

fn profile(form: &Form<'_>, properties: Map<String, Value>) -> Result<Value, Failure> {
    let (email, phone) = (form.optional("email")?, form.phone("phone")?);
    if email.is_none() && phone.is_none() {
        return Err(form.refuse("email", "it is blank, and so is the phone number"));
    }
    let texts = [
        ("email", email),
        ("phone_number", phone),
        ("first_name", form.optional("first_name")?),
        ("last_name", form.optional("last_name")?),
    ];
    let mut attributes: Value = texts.into_iter().filter_map(|(name, text)| Some((name, text?))).collect();
    if !properties.is_empty() {
        attributes["properties"] = properties.into();
    }
    Ok(json!({ "type": "profile", "attributes": attributes }))
}

#[async_trait]
impl Call for Request {
    fn sent(&self) -> Exhibit {
        self.shown.clone()
    }

    fn destination(&self) -> Option<String> {
        self.account.0.host()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let expect = |status, answer: Answer| match answer.status == status {
            true => Ok(()),
            false => {
                Err(Failure::unknown(format!("The answer was {}, but is not one that Klaviyo gives", answer.status)))
            }
        };
        match &self.work {
            Work::Event(event) => {
                expect(
                    StatusCode::ACCEPTED,
                    self.account.post(world, &["api", "events"], event.clone(), received).await?,
                )?;
                Ok(json!({ "unique_id": event["attributes"]["unique_id"] }))
            }
            Work::Profile(profile) => Ok(json!({ "id": self.account.save(world, profile, received).await? })),
            Work::Membership { list, profile } => {
                // That only gets the profile's id, and makes an empty profile if there is none.
                let id = self.account.save(world, profile, received).await.map_err(before_the_work)?;
                let path = ["api", "lists", list, "relationships", "profiles"];
                let added = self.account.post(world, &path, json!([{ "type": "profile", "id": id }]), received).await?;
                expect(StatusCode::NO_CONTENT, added).map(|()| json!({ "id": id }))
            }
        }
    }
}

fn judge(answer: Answer) -> Result<Answer, Failure> {
    answer.judged("Klaviyo", |answer| {
        let advice = match answer.status.as_u16() {
            401 => "Klaviyo does not accept the private key. Copy it into the connection again.",
            403 => "The private key may not do this. Make one with full access to Events, Profiles and Lists.",
            404 => "Klaviyo has no such list.",
            _ => return None,
        };
        Some(advice.to_owned())
    })
}
