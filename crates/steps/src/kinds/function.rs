//! Run function.

use reprise_template::JsonTemplate;

use crate::kit::*;

#[kind("function")]
pub struct RunFunction {
    /// JavaScript: `export default function (input) { … }`. Values go in through `input`.
    code: String,
    #[serde(default, skip_serializing_if = "JsonTemplate::is_null")]
    input: JsonTemplate,
}

impl Kind for RunFunction {
    fn description() -> Description {
        Description {
            label: "Run function",
            about: "Work something out in JavaScript",
            icon: icons::LuCode.data,
            place: (Group::Advanced, 20),
            form: vec![
                field("input", "Input", Control::Data { noun: None }).initial(json!({ "event": "{{ event }}" })),
                field("code", "Code", Control::Javascript)
                    .hint("What it returns is this step's result.")
                    .initial("export default function (input) {\n  return { id: input.event.id };\n}\n"),
            ],
            outputs: &[],
            only_tells: false,
            lookup: LookedUp::ByItself { rank: 40, fields: json!({}) },
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        format!("{} of JavaScript", words::count(self.code.trim().lines().count(), "line", "lines"))
    }

    fn nature(&self) -> Nature {
        Nature::Read
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "The sandbox was busy or unreachable: the code did not start.",
            never_tried_again: "The code threw an error, ran longer than 5 s or used more than 128 MB: it would again.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        if self.code.len() > limits::MEGABYTE {
            return Err(FieldError::new("code", "it is larger than the limit of 1 MB"));
        }
        let mut advice = Vec::new();
        if !(self.code.contains("export") && self.code.contains("default")) {
            advice.push("Its code must have the form: export default function (input) { … }".to_owned());
        }
        if self.code.contains("{{ ") {
            advice.push("Liquid is not filled in inside the code. Give it values through “input”.".to_owned());
        }
        Ok(advice)
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let input = self.input.render(inputs.scope).in_field("input")?;
        Ok(Box::new(FunctionCall { title: self.describe(), code: self.code.clone(), input }))
    }
}

struct FunctionCall {
    title: String,
    code: String,
    input: Value,
}

#[async_trait]
impl Call for FunctionCall {
    fn sent(&self) -> Exhibit {
        Exhibit::new(format!("Input to {}", self.title)).body(self.input.to_string())
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let mut console = Vec::new();
        let outcome = world.sandbox.run(&self.code, self.input.clone(), &mut console).await;
        if !outcome.as_ref().is_err_and(|failure| failure.class == Class::NotExecuted) {
            let headline = if console.is_empty() { "Nothing was printed to the console" } else { "Console" };
            *received = Some(Exhibit::new(headline).body(console.join("\n")));
        }
        outcome
    }
}
