//! Download file: from a web address into Files.

use futures::stream;
use http::header::CONTENT_LENGTH;
use http::{Method, StatusCode};
use indexmap::IndexMap;
use reprise_template::Escape;

use crate::files::{FilePath, OWN_STORE, Source};
use crate::kit::*;
use crate::net::{self, Request};

const LONGEST_REFUSAL: usize = 64 * 1024;

#[kind("download_file")]
pub struct DownloadFile {
    url: Template,
    /// Its name in Files.
    name: Template,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    headers: IndexMap<String, Template>,
    /// At most 1 GB, which is the default.
    max_bytes: Option<u64>,
    /// How long the server may stay silent.
    #[serde(default)]
    timeout_seconds: Timeout,
}

impl Kind for DownloadFile {
    fn description() -> Description {
        Description {
            label: "Download file",
            about: "From a web address into Files",
            icon: icons::LuDownload.data,
            place: (Group::Keep, 30),
            form: vec![
                field("url", "Address", Control::Url).placeholder("https://"),
                field("name", "Save in Files as", Control::Liquid).placeholder("prices.csv"),
                field("headers", "Headers", Control::Pairs { noun: "a header".into() }).rare(),
                field("max_bytes", "Largest size (bytes)", Control::Number).placeholder("Up to 1 GB").rare(),
                Timeout::field(),
            ],
            outputs: &["name", "size"],
            only_tells: false,
            lookup: LookedUp::By("http_request"),
            stores: Stores::Files,
        }
    }

    fn describe(&self) -> String {
        format!("{} as {}", self.url.source(), self.name.source())
    }

    fn nature(&self) -> Nature {
        Nature::Idempotent
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "No connection, a timeout, a broken connection, or the answer 408, 429 or 5xx. Half a file is \
                          never kept.",
            never_tried_again: "A refused address, a file that is too large, or any other answer: it would come again.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        if self.url.is_literal() {
            net::web_address(self.url.source()).map_err(|message| FieldError::new("url", message))?;
        }
        if let Some(name) = self.headers.keys().find(|name| http::HeaderName::try_from(*name).is_err()) {
            return Err(FieldError::new("headers", format!("“{name}” is not a header's name")));
        }
        if self.max_bytes.is_some_and(|bytes| !(1..=limits::FILE_BYTES).contains(&bytes)) {
            let limit = format!("{} ({})", limits::FILE_BYTES, words::size(limits::FILE_BYTES));
            return Err(FieldError::new("max_bytes", format!("it must be from 1 to {limit}")));
        }
        FilePath::check("name", &self.name).map(|()| Vec::new())
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        Target::on_the_web(&self.url, inputs.scope)
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let scope = inputs.scope;
        let url = net::web_address(&self.url.render_as(Escape::Url, scope).in_field("url")?).in_field("url")?;
        Ok(Box::new(Download {
            request: Request {
                method: Method::GET,
                url,
                headers: net::render_headers(&self.headers, scope)?,
                body: None,
            },
            name: FilePath::render("name", &self.name, scope)?,
            max_bytes: self.max_bytes.unwrap_or(limits::FILE_BYTES),
            timeout: self.timeout_seconds.duration(),
        }))
    }
}

struct Download {
    request: Request,
    name: FilePath,
    max_bytes: u64,
    timeout: Duration,
}

#[async_trait]
impl Call for Download {
    fn sent(&self) -> Exhibit {
        self.request.exhibit().fact("Into Files", self.name.as_str())
    }

    fn destination(&self) -> Option<String> {
        Some(net::destination(&self.request.url))
    }

    fn place(&self) -> Option<String> {
        Some(format!("{OWN_STORE} {}", self.name))
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let source = self.open(world, received).await.map_err(Failure::before_applying)?;
        let (output, exhibit) = world.files.receive(&self.name, source).await?;
        *received = Some(exhibit);
        Ok(output)
    }

    async fn rehearse(&self, world: &World) -> Result<Exhibit, Failure> {
        Ok(self.open(world, &mut None).await.map_err(Failure::before_applying)?.measured(self.sent()))
    }
}

impl Download {
    async fn open(&self, world: &World, received: &mut Received) -> Result<Source, Failure> {
        let timeout = self.timeout;
        let mut answer = world.http.download(self.request.clone(), timeout).await?;
        *received = Some(answer.exhibit(""));
        if !answer.status().is_success() {
            let body = tokio::time::timeout(timeout, answer.read(LONGEST_REFUSAL)).await;
            let body = body.ok().and_then(Result::ok).unwrap_or_default();
            *received = Some(answer.exhibit(&body));
            let failure = answer.failure(&body);
            return Err(match answer.status() {
                StatusCode::TOO_EARLY => Failure::new(Class::Permanent, failure.message),
                _ => failure,
            });
        }
        let size = answer.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
        let host = net::destination(&self.request.url);
        let chunks = stream::try_unfold((answer, host), move |(mut answer, host)| async move {
            let chunk =
                tokio::time::timeout(timeout, answer.chunk()).await.map_err(|_| net::silence(&host, timeout))??;
            Ok(chunk.map(|chunk| (chunk, (answer, host))))
        });
        Source::new(size, chunks)?.at_most(self.max_bytes)
    }
}
