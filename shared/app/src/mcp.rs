//! What an outside assistant can do: all that the registry offers, each call a run of its own, and the
//! few things that come before a run. Answering a card is not among them, since that is the owner's.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::RequestContext,
};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use shopwright_protocol::{Error, Mode, Receipt, Result, Status, Tier};
use shopwright_tools::{Access, Definition};

use crate::{
    App,
    admit::{self, NewMessage},
    follow::Follower,
    records::{journal::Journal, project::Project, signals::Signals},
};

/// Clients give up on a call after a minute.
const LONGEST_WAIT: Duration = Duration::from_secs(45);
const INSTRUCTIONS: &str = "Shopwright changes a shop's own Next.js repository and Supabase database. Every \
    change is built and rendered first, and committed only if that succeeds. Each call is a run of its own, \
    so to change a file that exists, pass the `sha` that read_file gave. `send_message` hands a whole task \
    to Shopwright's own model, and makes one commit of it.";

pub(crate) struct Assistant {
    pub(crate) app: Arc<App>,
    pub(crate) user: String,
}

#[derive(Deserialize, JsonSchema)]
struct NewProject {
    name: String,
    /// A git remote. Locally, the default is a new bare repository
    repo: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Message {
    project: String,
    message: String,
    /// Names the conversation to carry on
    thread: Option<String>,
    /// ask, plan, build or agent
    #[schemars(with = "Option<String>")]
    mode: Option<Mode>,
    /// simple, medium or complex
    #[schemars(with = "Option<String>")]
    tier: Option<Tier>,
}

#[derive(Deserialize, JsonSchema)]
struct Run {
    run: String,
}

#[derive(Deserialize)]
struct InProject {
    project: String,
    #[serde(flatten)]
    arguments: JsonObject,
}

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let own = |name: &'static str, description: &'static str| {
        Tool::new(name, description, object(json!({"type": "object"})))
    };
    let reading = ToolAnnotations::new().read_only(true);
    let own = [
        own("list_projects", "List your projects.").annotate(reading.clone()),
        own("create_project", "Make an empty project.").with_input_schema::<NewProject>(),
        own("send_message", "Have Shopwright's model answer a message, or make the change that it asks for.")
            .with_input_schema::<Message>(),
        own("get_run", "Wait for a run that was still going, and give its receipt.")
            .with_input_schema::<Run>()
            .annotate(reading),
        own("stop_run", "Stop a run, so that it ships nothing.").with_input_schema::<Run>(),
    ];
    own.into_iter().chain(shopwright_tools::allowed(Mode::Build).map(in_a_project)).collect()
});

fn in_a_project(tool: &Definition) -> Tool {
    let spec = tool.spec();
    let mut schema = Value::clone(&spec.parameters);
    schema["properties"]["project"] = json!({"type": "string", "description": "Its name or id"});
    if shopwright_tools::TAKE_A_SHA.contains(&tool.name) {
        schema["properties"]["sha"] =
            json!({"type": "string", "description": "From read_file, if the file exists"});
    }
    let required = schema["required"].as_array().into_iter().flatten().cloned();
    schema["required"] = required.chain([json!("project")]).collect();
    Tool::new(tool.name, spec.description.clone(), object(schema))
        .annotate(ToolAnnotations::new().read_only(tool.access == Access::Read))
}

fn object(mut schema: Value) -> JsonObject {
    schema.as_object_mut().map(std::mem::take).unwrap_or_default()
}

impl ServerHandler for Assistant {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("shopwright", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.clone()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let result = self.call(&call.name, call.arguments.unwrap_or_default()).await;
        Ok(result
            .unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error.to_string())]))
            .into())
    }
}

impl Assistant {
    async fn call(&self, name: &str, arguments: JsonObject) -> Result<CallToolResult> {
        let Self { app, user } = self;
        let describe = |Project { id, name, repo, .. }| json!({"id": id, "name": name, "repo": repo});
        let run = match name {
            "list_projects" => {
                let projects: Value = Project::all_of(app, user).await?.into_iter().map(describe).collect();
                return Ok(CallToolResult::structured(json!({"projects": projects})));
            }
            "create_project" => {
                let NewProject { name, repo } = parse(arguments)?;
                let project = Project::create(app, user, &name, repo.as_deref(), None).await?;
                return Ok(CallToolResult::structured(describe(project)));
            }
            "send_message" => {
                let Message { project, message: text, thread, mode, tier } = parse(arguments)?;
                let thread = thread.unwrap_or_else(|| {
                    if mode == Some(Mode::Agent) { "mcp-automations" } else { "mcp" }.into()
                });
                let message = NewMessage { thread, text, mode, tier, ..NewMessage::default() };
                admit::message(app, user, &project, message).await?
            }
            "get_run" | "stop_run" => {
                let Run { run } = parse(arguments)?;
                let receipt = Journal::for_user(app, user, &run).await?.receipt().await?;
                if name == "stop_run" && receipt.status == Status::Running {
                    Signals(&run).request_stop(app.store()).await?;
                }
                run
            }
            tool => {
                let InProject { project, arguments } = parse(arguments)?;
                let project = Project::for_user(app, user, &project).await?;
                admit::tool(app, user, &project, tool, Value::Object(arguments).to_string()).await?
            }
        };
        let mut follower = Follower::new(app.clone(), run.clone());
        _ = tokio::time::timeout(LONGEST_WAIT, async { while let Ok(Some(_)) = follower.next().await {} })
            .await;
        Ok(report(&Journal::of(&app.storage, &run).receipt().await?))
    }
}

fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|fault| {
        Error::invalid("bad_arguments", format_args!("These arguments cannot be used: {fault}"))
            .hint("Nothing ran. Mend them and call it again.")
    })
}

/// Some clients show their model only the text, so that says all that it needs to go on.
fn report(receipt: &Receipt) -> CallToolResult {
    let Receipt { run, text, status, commit, card, result, .. } = receipt;
    let sha = result.as_ref().and_then(|result| result["sha"].as_str()).map(|sha| format!("sha: {sha}"));
    let outcome = match (status, commit) {
        (Status::Running, _) => Some(format!("Run {run} is still going. Call get_run to wait for it.")),
        (Status::NeedsInput, _) => Some(format!(
            "Nothing shipped. This waits for the owner, in the studio or the terminal: {}",
            json!(card)
        )),
        (_, commit) => commit.as_ref().map(|commit| format!("Committed {commit}.")),
    };
    let words = [Some(text.clone()), sha, outcome].into_iter().flatten().filter(|words| !words.is_empty());
    let mut report = CallToolResult::success(words.map(ContentBlock::text).collect());
    report.is_error = Some(matches!(status, Status::Rejected | Status::Refused | Status::Failed));
    report.structured_content = Some(json!(receipt));
    report
}
