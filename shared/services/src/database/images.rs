//! A project's own HTTP API, of which we use Storage.

use reqwest::{Method, RequestBuilder, StatusCode, header::CONTENT_TYPE};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result, StagedImage, text};

use super::StoredImage;
use crate::web;

const BUCKET: &str = "images";

#[derive(Clone, Debug)]
pub struct Api {
    /// With no slash at its end.
    pub url: String,
    pub publishable_key: String,
    pub secret_key: SecretString,
}

impl Api {
    pub fn image_url(&self, name: &str) -> String {
        format!("{}/storage/v1/object/public/{BUCKET}/{name}", self.url)
    }

    /// Makes the bucket if it is missing, which also proves the address and the secret key.
    pub async fn ensure_bucket(&self) -> Result<()> {
        let bucket = json!({ "id": BUCKET, "name": BUCKET, "public": true });
        match send(self.request(Method::POST, &["bucket"])?.json(&bucket)).await {
            Err(error) if error.code == "already_stored" => Ok(()),
            result => result.map(drop),
        }
    }

    /// Safe to repeat: an image of the same name is replaced.
    pub async fn upload(&self, images: &[StagedImage]) -> Result<()> {
        self.ensure_bucket().await?;
        let one = async |image: &StagedImage| {
            let request =
                self.request(Method::POST, &object(&image.name))?.header(CONTENT_TYPE, &image.media_type);
            let request = request.header("x-upsert", "true").header("cache-control", "max-age=31536000");
            send(request.body(image.content.to_vec())).await
        };
        for batch in images.chunks(6) {
            futures::future::try_join_all(batch.iter().map(&one)).await?;
        }
        Ok(())
    }

    pub async fn download(&self, image: &StoredImage) -> Result<StagedImage> {
        let content = send(self.request(Method::GET, &object(&image.name))?)
            .await?
            .bytes()
            .await
            .map_err(|error| unreachable(web::cause_of(&error)))?;
        Ok(StagedImage {
            name: image.name.clone(),
            media_type: image.media_type.clone(),
            content: content.into(),
        })
    }

    fn request(&self, method: Method, path: &[&str]) -> Result<RequestBuilder> {
        let url = web::endpoint(&web::api_base(&self.url)?, &[&["storage", "v1"], path].concat());
        let key = self.secret_key.expose_secret();
        let request = web::client()?.request(method, url).header("apikey", key);
        // Only the older keys are tokens themselves.
        Ok(if key.starts_with("sb_") { request } else { request.bearer_auth(key) })
    }
}

fn object(name: &str) -> Vec<&str> {
    ["object", BUCKET].into_iter().chain(name.split('/')).collect()
}

fn unreachable(cause: String) -> Error {
    Error::unavailable("storage_unreachable", format_args!("Supabase Storage cannot be reached: {cause}"))
        .hint("Check the project's address, and try again in a moment.")
}

async fn send(request: RequestBuilder) -> Result<reqwest::Response> {
    let response = request.send().await.map_err(|error| unreachable(web::cause_of(&error)))?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
        return Err(unreachable(status.to_string()));
    }
    // Storage answers 400 to most faults, and puts the real status in the body.
    let body = web::read_body(response, 64 << 10).await.ok().flatten().unwrap_or_default();
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let message = text::head(body["message"].as_str().unwrap_or(status.as_str()), 300);
    let code = if body["statusCode"] == "409" { "already_stored" } else { "storage_refused" };
    Err(Error::invalid(code, format_args!("Supabase Storage refused: {message}"))
        .hint("Check the secret key, and the limits of the bucket `images` in Supabase's dashboard."))
}

#[cfg(test)]
mod tests {
    use shopwright_standins::{Faults, HttpFault, Server};

    use super::*;

    #[tokio::test]
    async fn a_busy_storage_is_worth_another_try_and_a_refusing_one_is_not() {
        let faults = Faults::default();
        let server = Server::start(faults.around(axum::Router::new().fallback(async || "{}"))).await;
        let api = Api { url: server.url.clone(), publishable_key: String::new(), secret_key: "sb_".into() };
        for (status, is_transient) in [(429, true), (503, true), (400, false)] {
            faults.fail_after(0, HttpFault::Status(status));
            assert_eq!(api.ensure_bucket().await.unwrap_err().is_transient(), is_transient, "{status}");
        }
    }
}
