//! Good input, damaged at random, for the parsers that Reprise has of its own. Each may refuse, and none may panic or hang.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;
use std::{env, fs};

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use reprise_template::{Escape, Scope, Script, Template};

use super::*;

const TIME_FOR_EACH: Duration = Duration::from_secs(10);
const MOST_FOR_ONE_INPUT: Duration = Duration::from_secs(5);

/// Parted by spaces.
const AWKWARD: &str = "{{ }} {% %} {%- -%} \" ' \\ | : , ; . .. ( ) [ ] { } % %% # @ / * - + = \n \r\n \t \0 é 大 😀 ß İ \u{feff} \
    \u{a0} 0 -1 1e999 8.21E+17 0.1 4294967296 9223372036854775807 -9223372036854775808 99999999999999999999999999999 nil null";

const LIQUID: [&str; 7] = [
    "{% for item in event.line_items limit: 2 offset: 1 reversed %}{{ forloop.index }} {{ item.sku | slice: 1, 3 }}{% else %}-{% endfor %}",
    "{% liquid\nassign a = event.total_price | times: 3 | divided_by: 7 | round: 2\necho a | modulo: 2 | money\n%}{% # note %}",
    "{% if event.id > 1 and event.tags contains 'a' or nil %}x{% elsif (1..3) == empty %}{% raw %}{{{% endraw %}{% endif %}",
    "{% case event.name %}{% when 1, '#1' %}{% cycle 'a': 1, 2 %}{% endcase %}{% capture c %}{% increment n %}{% endcapture %}",
    "{{ event.created_at | date: '%Y-%m-%d %-H:%M %3N %10z' }} {{ event['email'] | truncate: 5, '…' | truncatewords: 1 | sha256 }}",
    "https://a.test/{{ event.line_items | where: 'grams', 1250 | map: 'id' | sort | uniq | join: ',' }}?q={{ event.customer | json }}",
    "{% tablerow i in (1..4) cols: 2 %}<a href='{{ i | minus: 1 | abs | at_most: 2 | plus: 0.5 | ceil }}'>\"{{ i }}\"{% endtablerow %}",
];
const DATES: [&str; 4] =
    ["2026-03-02T09:30:00+01:00", "March 2, 2026 9:30 pm", "1772440200", "Mon, 02 Mar 2026 09:30:00 GMT"];
const TABLES: [&str; 3] = [
    include_str!("../../../items/tests/samples/orders_export.csv"),
    "Stock\n\nsku;id;price\n\"A;1\";820982911946154509;1,50\n;;\n",
    "sep=,\r\nid,customer.email,tags\r\n=\"17\",a@example.com,\"a, b\"\r\n",
];
const LISTS: [&str; 2] = [r#"[{"id":1,"a":[1.5,"x"]},{"id":"2"}]"#, r#"{"orders":[{"id":820982911946154509}]}"#];
const GRAPHQL: [&str; 2] = [
    "mutation A($id: ID!) { a: tagsAdd(id: $id, tags: [\"x\"]) @idempotent(key: $idempotencyKey) { ...F } } fragment F on P { e: userErrors { message } }",
    "query { order(id: 1) { ... on Order { name } ...G } } fragment G on Order { id ...G }",
];
const CURL: [&str; 2] = [
    "curl -sSX POST 'https://a.test/b?c=d' -H \"A: b\" \\\n --data-raw '{\"a\": [1]}' -u a:b -m 5",
    "curl -G a.test --data-urlencode 'q=a b' -d n=1 -F 'f=@/a/b.csv;type=text/csv' -T c --url=https://a.test",
];
const SCHEDULES: [&str; 3] = ["30 8 * * 1,5", "*/7 3-5 1-31/2 JAN,JUL *", "0 2 L 3 SUN#2"];
const FLOW_FILES: [&str; 3] = [
    include_str!("../../../../tests/flow/every-task.flow"),
    include_str!("../../../../tests/flow/reward-big-orders.flow"),
    include_str!("../../../../tests/flow/tag-trade-preorders.flow"),
];

pub fn run(seed: u64) -> Result<()> {
    heading(format_args!("Inputs that each parser survived, seed {seed}"));
    let (mut random, folder) = (StdRng::seed_from_u64(seed), tempfile::tempdir()?);
    let mut scope = Scope::new(chrono::Utc::now());
    scope.set("event", serde_json::from_str::<Value>(&order::body(1))?);
    let text = |input: &[u8]| String::from_utf8_lossy(input).into_owned();
    let items = |name: &str, input: &[u8]| {
        let file = folder.path().join(name);
        fs::write(&file, input).expect("the temporary folder can be written to");
        reprise_items::read(&file, name, |_| ControlFlow::Continue(())).ok();
    };
    let workflow = |trigger: Value, step: Value| {
        reprise_workflow::read(
            json!({ "format": 1, "name": "A", "trigger": trigger, "steps": [step] }).to_string().as_bytes(),
        )
        .ok();
    };
    let files = [include_str!("../../../../tests/tests/e2e/editor/every-kind.json")];
    let flow_settings = flow_settings()?;
    let mut fuzz = |name, seeds: &[&str], parse: &dyn Fn(&[u8])| fuzz(name, seeds, parse, &mut random);
    let survived = [
        fuzz("Liquid", &LIQUID, &|input| {
            let escapes = [
                Escape::Url,
                Escape::Html,
                Escape::Json,
                Escape::Csv,
                Escape::Form,
                Escape::FileName,
                Escape::Recipients,
                Escape::Slack,
            ];
            Script::parse(&text(input)).ok();
            Template::parse(&text(input))
                .and_then(|template| template.render_as(escapes[input.len() % escapes.len()], &scope))
                .ok();
        })?,
        fuzz("Dates", &DATES, &|input| _ = reprise_template::parse_date(&text(input)))?,
        fuzz("Tables", &TABLES, &|input| items("a.csv", input))?,
        fuzz("Lists in JSON", &LISTS, &|input| ["a.json", "a.jsonl"].into_iter().for_each(|name| items(name, input)))?,
        fuzz("Workflow files", &files, &|input| {
            reprise_workflow::read(input).ok();
            reprise_workflow::Sketch::read(text(input)).map(|mut sketch| sketch.replace_credentials("")).ok();
        })?,
        fuzz("GraphQL", &GRAPHQL, &|input| {
            workflow(
                json!({ "kind": "manual" }),
                json!({ "id": "a", "kind": "shopify_graphql", "document": text(input) }),
            );
        })?,
        fuzz("curl commands", &CURL, &|input| _ = reprise_steps::read_curl(&text(input)))?,
        fuzz("Schedules", &SCHEDULES, &|input| {
            let trigger = json!({ "kind": "schedule", "cron": text(input), "time_zone": "Europe/Amsterdam" });
            workflow(trigger, json!({ "id": "a", "kind": "log", "message": "" }));
        })?,
        fuzz("Flow files", &FLOW_FILES, &|input| {
            reprise_flow::text_of(input).iter().for_each(|file| import_flow(file))
        })?,
        // Damage to the whole file seldom gets past its JSON, to the languages inside it.
        fuzz("Flow's settings", &Vec::from_iter(flow_settings.iter().map(|(_, _, seed)| seed.as_str())), &|input| {
            let input = text(input);
            let (number, value) = input.split_once(' ').unwrap_or_default();
            if let Some((export, place, _)) = number.parse().ok().and_then(|number: usize| flow_settings.get(number)) {
                let mut export = export.clone();
                export.pointer_mut(place).into_iter().for_each(|setting| *setting = value.into());
                import_flow(&export.to_string());
            }
        })?,
    ];
    ensure!(!survived.contains(&false), "a parser failed");
    Ok(())
}

/// Each setting of a step: its export, its place there, and its number in this list followed by its value.
fn flow_settings() -> Result<Vec<(Value, String, String)>> {
    let mut settings = Vec::new();
    for file in FLOW_FILES {
        let export: Value = serde_json::from_str(file.split_once(':').unwrap_or_default().1)?;
        let place = |step, field| format!("/root/steps/{step}/config_field_values/{field}/value");
        for place in (0..20).flat_map(|step| (0..10).map(move |field| place(step, field))) {
            let seed =
                export.pointer(&place).and_then(Value::as_str).map(|value| format!("{} {value}", settings.len()));
            settings.extend(seed.map(|seed| (export.clone(), place, seed)));
        }
    }
    Ok(settings)
}

/// A file that is said to need no person must be one that can be published.
fn import_flow(file: &str) {
    let around = reprise_flow::Surroundings { mail: Some("mail".to_owned()), ..Default::default() };
    if let Some(done) = reprise_flow::convert(file, &around).ok().filter(|it| it.report.needs_a_person.is_empty()) {
        reprise_workflow::read(done.file.to_string().as_bytes()).expect("the draft can be published");
    }
}

/// Returns whether it survived. If not, the input is left in a file.
fn fuzz(name: &str, seeds: &[&str], parse: &dyn Fn(&[u8]), random: &mut StdRng) -> Result<bool> {
    let (deadline, awkward) = (Instant::now() + TIME_FOR_EACH, Vec::from_iter(AWKWARD.split(' ')));
    let mut inputs = 0;
    while Instant::now() < deadline {
        let (input, began) = (damaged(seeds, &awkward, random), Instant::now());
        if catch_unwind(AssertUnwindSafe(|| parse(&input))).is_err() || began.elapsed() > MOST_FOR_ONE_INPUT {
            let file = env::temp_dir().join(format!("reprise-finding-{name}"));
            fs::write(&file, input)?;
            figure(name, format_args!("failed on {}", file.display()));
            return Ok(false);
        }
        inputs += 1;
    }
    figure(name, inputs);
    Ok(true)
}

fn damaged(seeds: &[&str], awkward: &[&str], random: &mut StdRng) -> Vec<u8> {
    let pick =
        |from: &[&str], random: &mut StdRng| from.choose(random).copied().unwrap_or_default().as_bytes().to_vec();
    let mut input = pick(seeds, random);
    for _ in 0..random.random_range(1..4) {
        let at = random.random_range(0..=input.len());
        // Half of the changes take a whole word or number, which more often leaves something that parses.
        let place = if random.random() {
            let in_word = |byte: &&u8| byte.is_ascii_alphanumeric();
            at - input[..at].iter().rev().take_while(in_word).count()
                ..at + input[at..].iter().take_while(in_word).count()
        } else {
            at..input.len().min(at + random.random_range(0..4))
        };
        let replacement = match random.random_range(0..10) {
            0 => Vec::new(),
            1 => vec![random.random()],
            2 => input[at..input.len().min(at + random.random_range(1..12))].repeat(random.random_range(2..400)),
            3 | 4 => pick(seeds, random)
                .into_iter()
                .skip(random.random_range(0..100))
                .take(random.random_range(1..40))
                .collect(),
            _ => pick(awkward, random),
        };
        input.splice(place, replacement);
    }
    input
}
