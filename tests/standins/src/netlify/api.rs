//! The API's state machine.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read},
    sync::Arc,
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Query, State},
    http::{StatusCode, request::Parts},
};
use serde_json::{Value, json};

use super::{Account, Deploy, Fate, Netlify, Shared, Urls, contract::Exchange};

const SITE: &str = "site-1";
const TEAM: &str = "team-1";

type Parameters = BTreeMap<String, String>;
type Reply = (u16, Value);

#[derive(Debug, Default)]
pub(super) struct Variable {
    is_secret: bool,
    by_context: BTreeMap<String, String>,
}

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new().fallback(answer).layer(DefaultBodyLimit::disable()).with_state(shared)
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    Query(query): Query<Parameters>,
    request: Parts,
    body: Bytes,
) -> (StatusCode, Json<Value>) {
    let method = request.method.as_str();
    let path: Vec<_> = request.uri.path().trim_start_matches("/api/v1/").split('/').collect();
    let json = serde_json::from_slice(&body).unwrap_or_default();
    let bearer = format!("Bearer {}", Netlify::TOKEN);
    let (status, reply, is_unanswered) = {
        let mut account = shared.account.lock();
        let is_build = path.last() == Some(&"builds");
        let is_unanswered = is_build && account.script.front() == Some(&Fate::Unanswered);
        let (status, reply) = if request.headers.get("authorization").is_none_or(|sent| *sent != bearer) {
            error(401, "Access Denied")
        } else if is_build {
            account.build(&query, &body)
        } else {
            account.answer(shared.urls(), method, &path, &query, &json)
        };
        // Netlify's CLI reads the log, but its description leaves that out.
        if path.last() != Some(&"log") {
            let query = query.keys().map(String::as_str).collect();
            let exchange = Exchange { method, path: &path, query, request: &json, status, reply: &reply };
            let violations = shared.contract.violations(&exchange);
            account
                .violations
                .extend(violations.iter().map(|what| format!("{method} {}: {what}", request.uri)));
        }
        shared.builds.send_replace(account.deploys.len());
        (status, reply, is_unanswered)
    };
    if is_unanswered {
        std::future::pending::<()>().await;
    }
    (StatusCode::from_u16(status).expect("a status"), Json(reply))
}

fn error(status: u16, message: &str) -> Reply {
    (status, json!({ "code": status, "message": message }))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Account {
    fn answer(
        &mut self,
        urls: &Urls,
        method: &str,
        path: &[&str],
        query: &Parameters,
        body: &Value,
    ) -> Reply {
        match (method, path) {
            ("GET", ["accounts"]) => (200, json!([{ "id": TEAM, "slug": "the-team" }])),
            ("GET", ["sites"]) => {
                let matches = |name: &&String| name.contains(query.get("name").map_or("", String::as_str));
                (200, self.site_name.iter().filter(matches).map(|_| self.site(urls)).collect())
            }
            ("POST", ["the-team", "sites"]) if self.site_name.is_none() => {
                self.site_name = Some(text(&body["name"]));
                (201, self.site(urls))
            }
            ("GET", ["sites", SITE]) => (200, self.site(urls)),
            ("PATCH", ["sites", SITE]) => {
                self.custom_domain = Some(text(&body["custom_domain"]));
                (200, self.site(urls))
            }
            (_, ["sites", SITE, "ssl"]) => self.certify(method),
            ("GET", ["sites", SITE, "deploys"]) => {
                (200, self.deploys.iter().rev().map(|deploy| self.describe(deploy, urls)).collect())
            }
            (_, ["deploys", id, action @ ..] | ["sites", SITE, "deploys", id, action @ ..]) => {
                match self.deploys.iter().position(|deploy| deploy.id == *id) {
                    Some(index) => self.act_on(index, action, urls),
                    None => error(404, "Not Found"),
                }
            }
            (_, ["accounts", TEAM, "env", ..]) if query.get("site_id").is_none_or(|site| site != SITE) => {
                self.violations.push("a variable was shared with the whole team".to_owned());
                error(422, "Not for the whole team")
            }
            (_, ["accounts", TEAM, "env", name @ ..]) => {
                self.set_variables(method, name.first().copied(), body)
            }
            _ => error(404, "Not Found"),
        }
    }

    fn site(&self, urls: &Urls) -> Value {
        let is_parked = self.custom_domain.is_some() && self.certificate != Some("issued");
        let url = if is_parked { &urls.parked } else { &urls.site };
        let mut site = json!({ "id": SITE, "account_id": TEAM, "name": self.site_name, "ssl_url": url });
        if let Some(domain) = &self.custom_domain {
            site["custom_domain"] = json!(domain);
        }
        if let Some(deploy) = self.deploys.iter().find(|deploy| Some(&deploy.id) == self.published.as_ref()) {
            site["published_deploy"] = self.describe(deploy, urls);
        }
        site
    }

    fn describe(&self, deploy: &Deploy, urls: &Urls) -> Value {
        let url = if deploy.draft { &urls.draft } else { &urls.site };
        let locked = self.is_locked && Some(&deploy.id) == self.published.as_ref();
        let mut described = json!({ "id": deploy.id, "state": deploy.state, "title": deploy.title, "deploy_ssl_url": url, "locked": locked });
        if deploy.state == "error" {
            described["error_message"] = json!("Build script returned non-zero exit code: 2");
        }
        described
    }

    fn build(&mut self, query: &Parameters, multipart: &[u8]) -> Reply {
        if self.outages > 0 {
            self.outages -= 1;
            return error(503, "Service Unavailable");
        }
        let fate = self.script.pop_front().unwrap_or_default();
        if let Fate::Refused(status, message) = fate {
            return error(status, message);
        }
        let Some(zip) = zip_field(multipart) else { return error(422, "No zip was sent") };
        let draft = query.get("draft").is_some_and(|draft| draft == "true");
        let context = if draft { "deploy-preview" } else { "production" };
        let in_context = |(name, variable): (&String, &Variable)| {
            Some((name.clone(), variable.by_context.get(context)?.clone()))
        };
        let id = format!("deploy-{}", self.deploys.len() + 1);
        self.deploys.push(Deploy {
            id: id.clone(),
            title: query.get("title").cloned().unwrap_or_default(),
            draft,
            state: "enqueued",
            variables: self.variables.iter().filter_map(in_context).collect(),
            files: unzip(zip),
            zip: zip.to_vec(),
            fate,
        });
        (200, json!({ "id": format!("build-of-{id}"), "deploy_id": id, "done": false }))
    }

    fn act_on(&mut self, index: usize, action: &[&str], urls: &Urls) -> Reply {
        let deploy = &mut self.deploys[index];
        let status = match (action, &deploy.fate) {
            (["log"], Fate::Fails(log)) => {
                return (200, log.lines().map(|line| json!({ "log": line })).collect());
            }
            (["cancel"], _) => {
                deploy.state = "error";
                201
            }
            (["restore"], _) if deploy.state == "ready" => {
                self.published = Some(deploy.id.clone());
                self.restored.push(deploy.id.clone());
                201
            }
            // Time passes as a client looks: each look moves the build on by one state.
            ([], fate) => {
                let was_building = deploy.state == "building";
                deploy.state = match (deploy.state, fate) {
                    ("enqueued", _) | ("building", Fate::Stuck) => "building",
                    ("building", Fate::Fails(_)) => "error",
                    ("building", _) => "ready",
                    (settled, _) => settled,
                };
                if was_building && deploy.state == "ready" && !deploy.draft && !self.is_locked {
                    self.published = Some(deploy.id.clone());
                }
                200
            }
            _ => return error(404, "Not Found"),
        };
        (status, self.describe(&self.deploys[index], urls))
    }

    fn set_variables(&mut self, method: &str, name: Option<&str>, body: &Value) -> Reply {
        match (method, name) {
            ("GET", None) => {
                (200, self.variables.iter().map(|(name, variable)| variable.describe(name)).collect())
            }
            ("POST", None) => {
                for new in body.as_array().into_iter().flatten() {
                    let values = new["values"].as_array().into_iter().flatten();
                    let by_context =
                        values.map(|value| (text(&value["context"]), text(&value["value"]))).collect();
                    let variable = Variable { is_secret: new["is_secret"] == true, by_context };
                    if self.variables.insert(text(&new["key"]), variable).is_some() {
                        return error(422, "An environment variable with that key already exists");
                    }
                }
                (201, json!([]))
            }
            ("PATCH", Some(name)) => {
                let Some(variable) = self.variables.get_mut(name) else { return error(404, "Not Found") };
                variable.by_context.insert(text(&body["context"]), text(&body["value"]));
                (201, variable.describe(name))
            }
            _ => error(404, "Not Found"),
        }
    }

    fn certify(&mut self, method: &str) -> Reply {
        self.certificate = match (method, self.certificate) {
            ("POST", Some(_)) => {
                return error(422, "certificate parameter is required when updating an existing certificate");
            }
            ("POST", None) if !self.dns_points_here => return error(422, "bad dns for custom domain"),
            ("POST", None) => Some("pending"),
            (_, None) => return error(404, "Not Found"),
            (_, Some(_)) => Some("issued"),
        };
        (200, json!({ "state": self.certificate, "domains": [self.custom_domain] }))
    }

    pub fn is_secret(&self, variable: &str) -> bool {
        self.variables[variable].is_secret
    }
}

impl Variable {
    fn describe(&self, name: &str) -> Value {
        let shown = |value: &str| if self.is_secret { "****".to_owned() } else { value.to_owned() };
        let values: Vec<_> = self
            .by_context
            .iter()
            .map(|(context, value)| json!({ "context": context, "value": shown(value) }))
            .collect();
        json!({ "key": name, "is_secret": self.is_secret, "values": values })
    }
}

/// The content of a form whose only field is `zip`.
fn zip_field(multipart: &[u8]) -> Option<&[u8]> {
    let start = multipart.windows(4).position(|window| window == b"\r\n\r\n")? + 4;
    let end = multipart.windows(4).rposition(|window| window == b"\r\n--")?;
    String::from_utf8_lossy(&multipart[..start]).contains("name=\"zip\"").then(|| &multipart[start..end])
}

fn unzip(zip: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zip)).expect("a zip");
    let count = archive.len();
    let read = |index| {
        let mut file = archive.by_index(index).expect("a whole zip");
        let mut content = Vec::new();
        file.read_to_end(&mut content).expect("a whole zip");
        (String::from_utf8_lossy(file.name_raw()).into_owned(), content)
    };
    (0..count).map(read).collect()
}
