//! An S3 server that checks signatures.

use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use s3s::auth::SimpleAuth;
use s3s::service::S3ServiceBuilder;
use serde_json::json;

use super::{FileServer, PASSWORD, Proxy, USER, serve};

impl FileServer {
    pub async fn bucket() -> Self {
        let home = Self::new_home();
        let mut service = S3ServiceBuilder::new(s3s_fs::FileSystem::new(home.path()).unwrap());
        service.set_auth(SimpleAuth::from_single(USER, PASSWORD));
        let (service, http) = (service.build(), Builder::new(TokioExecutor::new()));
        let port = serve(move |socket| http.serve_connection(TokioIo::new(socket), service.clone()).into_owned()).await;
        let proxy = Proxy::before(port).await;
        let connection = json!({
            "kind": "s3", "bucket": "files", "endpoint": format!("http://127.0.0.1:{}", proxy.port),
            "access_key_id": USER, "secret_access_key": PASSWORD,
        });
        Self { proxy, connection, home }
    }
}
