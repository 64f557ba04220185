//! One try of an HTTP request, and what its answer says about a write.

use std::sync::OnceLock;

use http::StatusCode;
use http::header::CONTENT_TYPE;

use super::body::Upload;
use crate::auth::{Token, WebLogin};
use crate::kit::*;
use crate::net::socket::before_the_work;
use crate::net::{self, Reach, Request, Response};

pub(super) struct HttpCall {
    /// Without its login.
    pub request: Request,
    pub upload: Option<Upload>,
    pub login: Option<WebLogin>,
    pub timeout: Duration,
    /// Whether a 2xx is all that it takes.
    pub success_is_certain: bool,
    /// Set as soon as a status says that the write went through, whatever becomes of the rest of the answer.
    pub applied: OnceLock<Extent>,
}

#[async_trait]
impl Call for HttpCall {
    fn sent(&self) -> Exhibit {
        self.upload.iter().fold(self.request.exhibit(), |sent, upload| sent.body(upload.describe()))
    }

    fn destination(&self) -> Option<String> {
        Some(net::destination(&self.request.url))
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let mut request = self.request.clone();
        if let Some(upload) = &self.upload {
            upload.load(world, &mut request).await.map_err(before_the_work)?;
        }
        let token = match &self.login {
            Some(login) => Some(login.token(world).await?),
            None => None,
        };
        let mut exchange = Exchange { call: self, world, token, received };
        if request.method.is_safe() { exchange.fetch(request).await } else { exchange.write(request).await }
    }

    fn applied_so_far(&self) -> Extent {
        self.applied.get().copied().unwrap_or(Extent::Maybe)
    }
}

struct Exchange<'a> {
    call: &'a HttpCall,
    world: &'a World,
    token: Option<Token>,
    received: &'a mut Received,
}

impl Exchange<'_> {
    fn ready(&self, request: &Request) -> Result<(Request, Reach), Failure> {
        match self.call.login.as_ref().filter(|login| login.covers(&request.url)).zip(self.token.as_ref()) {
            Some((login, token)) => Ok((login.sign(request, token)?, Reach::SavedConnection)),
            None => Ok((request.clone(), Reach::Public)),
        }
    }

    async fn fetch(&mut self, request: Request) -> Result<Value, Failure> {
        let answer = self.world.http.follow_as(request, self.call.timeout, &|hop| self.ready(hop)).await?;
        self.output(answer).await
    }

    async fn write(&mut self, request: Request) -> Result<Value, Failure> {
        let (signed, reach) = self.ready(&request)?;
        let answer = self.world.http.send(&signed, reach, self.call.timeout).await?;
        let status = answer.status();
        let is_see_other = matches!(status, StatusCode::FOUND | StatusCode::SEE_OTHER);
        let applied = match status {
            _ if status.is_success() || is_see_other => *self
                .call
                .applied
                .get_or_init(|| if self.call.success_is_certain { Extent::Yes } else { Extent::Maybe }),
            // Some servers answer so after doing it. 307 and 308 ask for the write to be sent elsewhere.
            StatusCode::MOVED_PERMANENTLY => Extent::Maybe,
            StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT => Extent::No,
            _ if answer.location().is_some() => Extent::Maybe,
            _ => Extent::No,
        };
        let result = match answer.location() {
            None => self.output(answer).await,
            Some(address) if is_see_other => {
                self.show(&answer, "");
                self.fetch(request.redirected_to(address)).await.map_err(|failure| {
                    Failure::unknown(format!("{status}, and its result could not be fetched: {}", failure.message))
                })
            }
            Some(address) => {
                self.show(&answer, "");
                Err(Failure::permanent(self.hidden(format!(
                    "{status}: the address is now {address}. A write is never sent a second time; put the new address \
                     in the step."
                ))))
            }
        };
        result.map_err(|failure| failure.after_applying(applied))
    }

    async fn output(&mut self, mut answer: Response) -> Result<Value, Failure> {
        self.show(&answer, "");
        let body = answer.read(limits::RESPONSE_BYTES).await.map(|body| self.hidden(body));
        if let Ok(body) = &body {
            self.show(&answer, body);
        }
        if !answer.status().is_success() {
            let failure = answer.failure(&body.unwrap_or_default());
            return Err(match self.token.as_ref().filter(|_| answer.status() == StatusCode::UNAUTHORIZED) {
                Some(token) => token.refused(failure).await,
                None => failure,
            });
        }
        let body = body?;
        let mut headers = Map::new();
        for name in answer.headers().keys() {
            let values: Vec<_> = answer.headers().get_all(name).iter().map(net::header_text).collect();
            headers.insert(name.to_string(), self.hidden(values.join(", ")).into());
        }
        let says_json =
            answer.headers().get(CONTENT_TYPE).is_some_and(|value| net::header_text(value).contains("json"));
        let is_json = says_json || body.trim_ascii_start().starts_with(['{', '[']);
        let parsed = is_json.then(|| serde_json::from_str::<Value>(&body).ok()).flatten();
        let mut output = json!({ "status": answer.status().as_u16(), "headers": headers });
        output["body"] = parsed.unwrap_or(Value::String(body));
        Ok(output)
    }

    fn show(&mut self, answer: &Response, body: &str) {
        let mut shown = answer.exhibit(body);
        shown.facts.iter_mut().for_each(|fact| fact.value = self.hidden(std::mem::take(&mut fact.value)));
        *self.received = Some(shown);
    }

    fn hidden(&self, text: String) -> String {
        match &self.token {
            Some(token) => token.hide_in(&text),
            None => text,
        }
    }
}
