//! Reads a `curl` command, as manuals and browsers give it, into an HTTP step's fields. Nothing is run.

use url::form_urlencoded;

use crate::auth::basic;
use crate::net;
use crate::prelude::*;

const LONGEST_COMMAND: usize = limits::MEGABYTE;
/// The short options that take a value, each with its long name.
const SHORT: [(char, &str); 14] = [
    ('X', "request"),
    ('H', "header"),
    ('d', "data"),
    ('F', "form"),
    ('u', "user"),
    ('A', "user-agent"),
    ('e', "referer"),
    ('b', "cookie"),
    ('T', "upload-file"),
    ('m', "max-time"),
    ('o', "output"),
    ('w', "write-out"),
    ('x', "proxy"),
    ('D', "dump-header"),
];
const WITH_A_VALUE: &str = "url json data-raw data-binary data-ascii data-urlencode form-string oauth2-bearer \
                            connect-timeout retry cacert cert key";
/// These change only what curl shows, or say what Reprise does anyway.
const OF_NO_CONSEQUENCE: &str = "s S v i L f g # silent show-error verbose include location fail fail-with-body globoff \
                                 compressed basic http1.1 http2 output write-out dump-header connect-timeout";
const LEFT_OUT: &str = "k insecure proxy retry cacert cert key";

pub fn read_curl(command: &str) -> Result<CurlRequest, String> {
    if command.len() > LONGEST_COMMAND {
        return Err("The command is longer than the limit of 1 MB.".to_owned());
    }
    // Each shell has its own mark for a line that goes on, and a word processor bends quotes.
    let command = command.replace("\r\n", "\n");
    let command =
        [" \\\n", " \\ \n", " ^\n", " `\n"].iter().fold(command, |command, ending| command.replace(ending, " "));
    let command = if command.contains(['\'', '"']) {
        command
    } else {
        command.replace(['“', '”'], "\"").replace(['‘', '’'], "'")
    };
    if command.contains(" $'") || command.contains("^\"") {
        return Err("This way of quoting cannot be read. Copy the command for bash, with plain quotes.".to_owned());
    }
    let words = shlex::split(&command).ok_or("A quotation mark in the command is never closed.")?;
    let mut words = words.into_iter().skip_while(|word| word == "$");
    if !words.next().is_some_and(|first| matches!(first.to_lowercase().as_str(), "curl" | "curl.exe")) {
        return Err("This is not a curl command: that begins with the word curl.".to_owned());
    }
    let mut request = Pasted::default();
    while let Some(word) = words.next().filter(|word| !matches!(word.as_str(), "|" | ">" | "&&")) {
        for (option, attached) in options_in(&word) {
            let takes_a_value = is_among(WITH_A_VALUE, &option) || SHORT.iter().any(|(_, long)| *long == option);
            let value = attached.or_else(|| if takes_a_value { words.next() } else { Some(String::new()) });
            request.take(&option, value.ok_or_else(|| format!("The option {word} has no value."))?)?;
        }
    }
    request.finish()
}

fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|it| it == name)
}

/// Each with the value that is written in the same word. `-sXPOST` is two.
fn options_in(word: &str) -> Vec<(String, Option<String>)> {
    if let Some(long) = word.strip_prefix("--") {
        return vec![
            long.split_once('=')
                .map_or((long.to_owned(), None), |(name, value)| (name.to_owned(), Some(value.to_owned()))),
        ];
    }
    let Some(letters) = word.strip_prefix('-') else { return vec![("url".to_owned(), Some(word.to_owned()))] };
    let mut options = Vec::new();
    for (at, letter) in letters.char_indices() {
        if let Some((_, long)) = SHORT.iter().find(|(short, _)| *short == letter) {
            options.push(((*long).to_owned(), Some(letters[at + 1..].to_owned()).filter(|rest| !rest.is_empty())));
            break;
        }
        options.push((letter.to_string(), None));
    }
    options
}

#[derive(Default)]
struct Pasted {
    method: Option<String>,
    url: Option<String>,
    headers: Map<String, Value>,
    data: Vec<String>,
    data_is_the_query: bool,
    form: Map<String, Value>,
    files: Map<String, Value>,
    body_file: Option<String>,
    timeout: Option<f64>,
    notes: Vec<String>,
}

impl Pasted {
    fn take(&mut self, option: &str, value: String) -> Result<(), String> {
        let dashes = if option.chars().count() == 1 { "-" } else { "--" };
        match option {
            "url" if self.url.is_some() => {
                return Err(format!("The command has a second address, “{value}”. Are quotes missing?"));
            }
            "url" => {
                self.url = Some(if value.contains("://") || value.starts_with("{{") {
                    value
                } else {
                    format!("https://{value}")
                })
            }
            "request" => self.method = Some(value.to_uppercase()),
            "I" | "head" => self.method = Some("HEAD".to_owned()),
            "G" | "get" => self.data_is_the_query = true,
            "header" => {
                let (name, text) =
                    value.split_once(':').ok_or_else(|| format!("The header “{value}” has no colon."))?;
                self.header(name.trim(), text.trim());
            }
            "user" => {
                let (name, password) = value.split_once(':').unwrap_or((&value, ""));
                self.header("Authorization", &format!("Basic {}", basic(name, password)));
                self.notes.push(
                    "The user name and password are now in a header. A connection would keep them encrypted."
                        .to_owned(),
                );
            }
            "oauth2-bearer" => self.header("Authorization", &format!("Bearer {value}")),
            "user-agent" => self.header("User-Agent", &value),
            "referer" => self.header("Referer", &value),
            "cookie" => self.header("Cookie", &value),
            "max-time" => self.timeout = value.parse().ok(),
            "upload-file" => {
                self.method.get_or_insert_with(|| "PUT".to_owned());
                self.body_file = Some(self.file(&value));
            }
            "data" | "data-binary" | "data-ascii" | "json" if value.starts_with('@') => {
                self.body_file = Some(self.file(&value[1..]))
            }
            "data" | "data-binary" | "data-ascii" | "data-raw" | "json" => self.data.push(value),
            "data-urlencode" => {
                let (name, text) =
                    value.split_once('=').ok_or_else(|| format!("“{value}” is not a name, = and a value."))?;
                self.data.push(form_urlencoded::Serializer::new(String::new()).append_pair(name, text).finish());
            }
            "form" | "form-string" => self.part(&value, option == "form")?,
            _ if is_among(OF_NO_CONSEQUENCE, option) => {}
            _ if is_among(LEFT_OUT, option) => {
                self.notes.push(format!("{dashes}{option} was left out: a step has no such setting."))
            }
            _ => {
                return Err(format!(
                    "The option {dashes}{option} is not known here. Take it out, and paste the command again."
                ));
            }
        }
        if option == "json" {
            self.header("Content-Type", "application/json");
            self.header("Accept", "application/json");
        }
        Ok(())
    }

    fn header(&mut self, name: &str, value: &str) {
        if !is_among("content-length transfer-encoding accept-encoding connection host", &name.to_lowercase()) {
            self.headers.retain(|known, _| !known.eq_ignore_ascii_case(name));
            self.headers.insert(name.to_owned(), value.into());
        }
    }

    fn part(&mut self, written: &str, may_be_a_file: bool) -> Result<(), String> {
        let (name, value) =
            written.split_once('=').ok_or_else(|| format!("“{written}” is not a name, = and a value."))?;
        let earlier = match value.strip_prefix('@').filter(|_| may_be_a_file) {
            Some(path) => {
                let file = self.file(path.split(';').next().unwrap_or(path));
                self.files.insert(name.to_owned(), file.into())
            }
            None => self.form.insert(name.to_owned(), value.trim_matches('"').into()),
        };
        earlier.map_or(Ok(()), |_| Err(format!("The form has “{name}” twice, and a step can send it only once.")))
    }

    /// A step reads Files, and never this computer's own folders.
    fn file(&mut self, path: &str) -> String {
        let name = path.trim_matches('"').rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
        self.notes.push(format!("“{name}” has to be in Files. An earlier step can put it there."));
        name
    }

    fn finish(mut self) -> Result<CurlRequest, String> {
        let mut url = self.url.take().ok_or("The command has no address.")?;
        let mut data = Some(self.data.join("&")).filter(|_| !self.data.is_empty());
        if let Some(query) = data.take_if(|_| self.data_is_the_query) {
            url = format!("{url}{}{query}", if url.contains('?') { '&' } else { '?' });
        }
        if !url.contains("{{") {
            net::web_address(&url).map_err(|why| words::capitalized(&words::sentence(&why)))?;
        }
        let is_multipart = !self.form.is_empty() || !self.files.is_empty();
        if is_multipart {
            self.header("Content-Type", "multipart/form-data");
        }
        let (json, body) = data.as_deref().map(|data| self.body_of(data)).unwrap_or_default();
        let has_a_body = is_multipart || data.is_some() || self.body_file.is_some();
        let method = self.method.unwrap_or_else(|| if has_a_body { "POST" } else { "GET" }.to_owned());
        let filled = |pairs: Map<String, Value>| Some(pairs).filter(|pairs| !pairs.is_empty());
        let mut fields = json!({
            "method": method, "url": url, "query": null, "headers": filled(self.headers), "json": json, "body": body,
            "form": filled(self.form), "files": filled(self.files), "body_file": self.body_file, "only_reads": null,
        });
        if let Some(seconds) = self.timeout {
            fields["timeout_seconds"] = seconds.into();
        }
        Ok(CurlRequest { fields: fields.to_string(), notes: self.notes })
    }

    /// As JSON or as text, unless it makes a form's fields.
    fn body_of(&mut self, data: &str) -> (Option<Value>, Option<String>) {
        if let Some(json) = serde_json::from_str(data).ok().filter(|json: &Value| json.is_object() || json.is_array()) {
            return (Some(json), None);
        }
        let content_type = self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let is_a_form = content_type.map(|(_, value)| value.to_string().contains("urlencoded"));
        let pairs: Map<_, _> =
            form_urlencoded::parse(data.as_bytes()).map(|(name, value)| (name.into(), value.into())).collect();
        let are_pairs =
            data.split('&').all(|pair| pair.contains('=')) && !data.trim_start().starts_with(['{', '[', '<']);
        match (is_a_form, are_pairs) {
            (None | Some(true), true) if pairs.len() == data.split('&').count() => {
                self.form = pairs;
                return (None, None);
            }
            (None, true) => self.header("Content-Type", "application/x-www-form-urlencoded"),
            _ => {}
        }
        (None, Some(data.to_owned()))
    }
}
