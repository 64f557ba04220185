//! Key-value store: small values that every workflow shares.

use reprise_template::JsonTemplate;

use crate::fields::refuse_unused;
use crate::kit::*;

const LONGEST_LIFE_SECONDS: u32 = 10 * 365 * 86_400;

#[kind("key_value")]
pub struct KeyValue {
    operation: KeyValueOperation,
    key: Template,
    /// What to set, how much to count up by (1), or what to get when the key is missing.
    value: Option<JsonTemplate>,
    /// A count keeps the expiry that it started with.
    expires_in_seconds: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
enum KeyValueOperation {
    Get,
    Set,
    Delete,
    #[strum(to_string = "Count up")]
    CountUp,
}

impl Kind for KeyValue {
    fn description() -> Description {
        let operations =
            [("get", "Get a value"), ("set", "Set a value"), ("count_up", "Count up"), ("delete", "Delete a value")];
        Description {
            label: "Key-value store",
            about: "Remember or count something between runs",
            icon: icons::LuDatabase.data,
            place: (Group::Keep, 10),
            form: vec![
                choice("operation", "What to do", &operations).initial("get"),
                field("key", "Key", Control::Liquid).hint("All workflows share the same keys."),
                field("value", "Value", Control::Value).when("operation", &["set"]),
                field("value", "Value if there is none", Control::Value).when("operation", &["get"]),
                field("value", "Count up by", Control::Value).placeholder("1").when("operation", &["count_up"]),
                field("expires_in_seconds", "Forget it after", Control::Duration)
                    .placeholder("Never")
                    .when("operation", &["set", "count_up"]),
            ],
            outputs: &["value"],
            only_tells: false,
            lookup: LookedUp::ByItself { rank: 50, fields: json!({ "operation": "get" }) },
            stores: Stores::Values(key_used),
        }
    }

    fn describe(&self) -> String {
        format!("{} {}", <&str>::from(self.operation), self.key.source())
    }

    fn nature(&self) -> Nature {
        match self.operation {
            KeyValueOperation::Get => Nature::Read,
            KeyValueOperation::Set | KeyValueOperation::Delete => Nature::Idempotent,
            KeyValueOperation::CountUp => Nature::Counter,
        }
    }

    fn rules(&self) -> Rules {
        match self.operation {
            KeyValueOperation::CountUp => Rules {
                tried_again: "Nothing.",
                never_tried_again: "Counting up is never tried again, so that nothing is counted twice.",
            },
            _ => Rules {
                tried_again: "The database was unreachable or busy.",
                never_tried_again: "A blank key, or a key or value that is too large: the same answer would come again.",
            },
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        let fields = [("value", self.value.is_some()), ("expires_in_seconds", self.expires_in_seconds.is_some())];
        match self.operation {
            KeyValueOperation::Get => refuse_unused(&fields, &["value"]),
            KeyValueOperation::Delete => refuse_unused(&fields, &[]),
            KeyValueOperation::Set if self.value.is_none() => Err(FieldError::new("value", "it is needed, to be set")),
            KeyValueOperation::Set | KeyValueOperation::CountUp => Ok(()),
        }?;
        if self.expires_in_seconds.is_some_and(|seconds| !(1..=LONGEST_LIFE_SECONDS).contains(&seconds)) {
            return Err(FieldError::new("expires_in_seconds", "it must be from 1 second to 10 years"));
        }
        if self.key.is_literal() {
            check_key(self.key.source().trim()).map_err(|message| FieldError::new("key", message))?;
        }
        Ok(Vec::new())
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let key = self.key.render(inputs.scope).in_field("key")?.trim().to_owned();
        check_key(&key).in_field("key")?;
        let value = self.value.as_ref().map(|value| value.render(inputs.scope)).transpose().in_field("value")?;
        if value.as_ref().is_some_and(|value| value.to_string().len() > limits::VALUE_BYTES) {
            let limit = words::size(limits::VALUE_BYTES as u64);
            return Err(format!("it is larger than the limit of {limit}")).in_field("value");
        }
        let work = match self.operation {
            KeyValueOperation::Get => Work::Get { otherwise: value.unwrap_or_default() },
            KeyValueOperation::Set => Work::Set(value.unwrap_or_default()),
            KeyValueOperation::Delete => Work::Delete,
            KeyValueOperation::CountUp => Work::CountUp(value.as_ref().map_or(Ok(1), whole_number).in_field("value")?),
        };
        let life = self.expires_in_seconds.map(|seconds| Duration::from_secs(seconds.into()));
        Ok(Box::new(Access { verb: self.operation.into(), key, work, life }))
    }
}

/// Rows that are stored already have these headlines, so they stay even if the verbs change.
fn key_used(headline: &str) -> Option<(&str, bool)> {
    let written = ["Set ", "Count up "].iter().find_map(|verb| headline.strip_prefix(verb));
    Some((written.or(headline.strip_prefix("Get "))?, written.is_some()))
}

fn check_key(key: &str) -> Result<(), String> {
    match key.len() {
        0 => Err("it is blank".to_owned()),
        length if length > limits::KEY_BYTES => {
            Err(format!("it is longer than the limit of {} bytes", limits::KEY_BYTES))
        }
        _ if key.contains(char::is_control) => Err("it holds a line break or another control character".to_owned()),
        _ => Ok(()),
    }
}

fn whole_number(value: &Value) -> Result<i64, String> {
    spelling::whole_number(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

enum Work {
    Get { otherwise: Value },
    Set(Value),
    Delete,
    CountUp(i64),
}

struct Access {
    verb: &'static str,
    key: String,
    work: Work,
    life: Option<Duration>,
}

#[async_trait]
impl Call for Access {
    fn sent(&self) -> Exhibit {
        let exhibit = Exhibit::new(format!("{} {}", self.verb, self.key));
        let exhibit = self.life.into_iter().fold(exhibit, |it, life| it.fact("Expires after", words::duration(life)));
        match &self.work {
            Work::Set(value) => exhibit.body(value.to_string()),
            Work::CountUp(by) => exhibit.fact("By", by.to_string()),
            Work::Get { .. } | Work::Delete => exhibit,
        }
    }

    fn place(&self) -> Option<String> {
        Some(format!("value {}", self.key))
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let Self { key, life, .. } = self;
        let (exhibit, output) = match &self.work {
            Work::Get { otherwise } => match world.values.get(key).await? {
                Some(value) => {
                    (Exhibit::new("Found").body(value.to_string()), json!({ "value": value, "found": true }))
                }
                None => (Exhibit::new("There is no such key"), json!({ "value": otherwise, "found": false })),
            },
            Work::Set(value) => {
                world.values.set(key, value, *life).await?;
                (Exhibit::new("Stored"), json!({ "value": value }))
            }
            Work::Delete => {
                world.values.delete(key).await?;
                (Exhibit::new("Deleted"), json!({ "value": null }))
            }
            Work::CountUp(by) => {
                let count = world.values.count_up(key, *by, *life).await?.ok_or_else(|| {
                    Failure::permanent(format!("The value of “{key}” is not a whole number that can be counted up"))
                })?;
                (Exhibit::new(format!("The count is now {count}")), json!({ "value": count }))
            }
        };
        *received = Some(exhibit);
        Ok(output)
    }
}
