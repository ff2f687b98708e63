//! A site's variables. Each request names the site: without that, a variable would be the whole team's.

use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::{Value, json};
use shopwright_protocol::Result;

use super::NetlifySite;
use crate::host::{Release, Variable};

#[derive(Deserialize)]
struct Stored {
    key: String,
    values: Vec<StoredValue>,
}

#[derive(Deserialize)]
struct StoredValue {
    context: String,
    value: Option<String>,
}

impl NetlifySite {
    /// Sets values for the release's context alone, so that a draft never sees production's keys.
    /// The owner's other variables stay.
    pub(super) async fn set_variables(&self, release: &Release) -> Result<()> {
        let context = if release.draft { "deploy-preview" } else { "production" };
        let stored: Vec<Stored> = self.api.send(self.variables(Method::GET, None)?).await?;
        let mut new = Vec::new();
        for variable in &release.variables {
            let value = variable.value.expose_secret();
            let is_current =
                |stored: &StoredValue| stored.context == context && stored.value.as_deref() == Some(value);
            match stored.iter().find(|stored| stored.key == variable.name) {
                None if value.is_empty() => {}
                None => new.push(definition(variable, context)),
                Some(stored) if stored.values.iter().any(is_current) => {}
                Some(_) => {
                    let request = self.variables(Method::PATCH, Some(&variable.name))?;
                    self.api
                        .send::<Value>(request.json(&json!({ "context": context, "value": value })))
                        .await?;
                }
            }
        }
        if !new.is_empty() {
            self.api.send::<Value>(self.variables(Method::POST, None)?.json(&new)).await?;
        }
        Ok(())
    }

    fn variables(&self, method: Method, name: Option<&str>) -> Result<RequestBuilder> {
        let path: Vec<_> = ["accounts", &self.link.account, "env"].into_iter().chain(name).collect();
        Ok(self.api.request(method, &path)?.query(&[("site_id", &self.link.id)]))
    }
}

fn definition(variable: &Variable, context: &str) -> Value {
    let values = [json!({ "context": context, "value": variable.value.expose_secret() })];
    let mut definition = json!({ "key": variable.name, "values": values, "is_secret": variable.is_secret });
    if variable.is_secret {
        // Netlify keeps secrets out of post-processing, which the default scopes include.
        definition["scopes"] = json!(["builds", "functions", "runtime"]);
    }
    definition
}
