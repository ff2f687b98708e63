//! Sending a message, and joining its answer again.

use axum::{
    extract::{FromRequest, Request, State},
    response::Response as Stream,
};
use serde::Deserialize;
use serde_json::value::RawValue;
use shopwright_protocol::{Error, Mode, Result, Tier};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::{Bearer, InProject},
    extract::{Json, Path, bad_request},
    stream::{StreamEvent, Streamer},
};
use crate::{
    accounts,
    admit::{Arrival, NewMessage},
    attachments::Attachment,
    records::{project::Project, thread::Thread},
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(send_message)).routes(routes!(resume_thread))
}

/// What the AI SDK's `useChat` sends.
#[derive(Deserialize, ToSchema)]
struct ChatRequest {
    /// The thread.
    id: String,
    /// Only the last is read, since the history is the server's.
    #[schema(value_type = Vec<UiMessage>)]
    messages: Vec<Box<RawValue>>,
    mode: Option<Mode>,
    tier: Option<Tier>,
}

#[derive(Deserialize, ToSchema)]
struct UiMessage {
    /// Sending the same message with the same id again joins the run that it began.
    id: Option<String>,
    role: String,
    parts: Vec<Part>,
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part {
    Text {
        text: String,
    },
    /// An image: a data URL, or the `url` of an upload.
    File {
        url: String,
        filename: Option<String>,
    },
}

impl TryFrom<ChatRequest> for NewMessage {
    type Error = Error;

    fn try_from(ChatRequest { id: thread, messages, mode, tier }: ChatRequest) -> Result<Self> {
        let last = messages.last().ok_or_else(|| bad_request("`messages` is empty."))?;
        let UiMessage { id, role, parts } = serde_json::from_str(last.get())
            .map_err(|fault| bad_request(format_args!("The last message: {fault}")))?;
        if role != "user" {
            return Err(bad_request("The last message must have the role \"user\"."));
        }
        let (mut texts, mut attachments) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Part::Text { text } => texts.push(text),
                Part::File { url, filename } => attachments.push(Attachment { url, name: filename }),
            }
        }
        Ok(Self { thread, id, text: texts.join("\n\n"), attachments, mode, tier, ..Self::default() })
    }
}

/// Sends a message, and streams its run. The last data part is `data-receipt`.
#[utoipa::path(post, path = "/v1/projects/{project}/chat", params(("project" = String, Path)), request_body = ChatRequest, responses((status = OK, content_type = "text/event-stream", body = StreamEvent)))]
async fn send_message(
    State(app): AppState,
    Bearer(token): Bearer,
    Path(project): Path<String>,
    streamer: Streamer,
    request: Request,
) -> Response<Stream> {
    // The message's reads go beside those of its key. A stranger's body is still never read.
    let arrive = async |user: String| {
        let read = Json::<ChatRequest>::from_request(request, &app).await;
        match read.map_err(Error::from).and_then(|Json(request)| request.try_into()) {
            Ok(message) => Arrival::read(&app, &user, &project, message).await,
            Err(fault) => Project::for_user(&app, &user, &project).await.and(Err(fault)),
        }
    };
    let run = accounts::authenticate(&app, &token, arrive).await?.1.admit(&app).await?;
    Ok(streamer.follow(app, run))
}

/// Streams the thread's active run from its start, or only `[DONE]` if it has none.
#[utoipa::path(get, path = "/v1/projects/{project}/chat/{thread}/stream", params(("project" = String, Path), ("thread" = String, Path)), responses((status = OK, content_type = "text/event-stream", body = StreamEvent)))]
async fn resume_thread(
    State(app): AppState,
    InProject { user, project }: InProject,
    Path(names): Path<(String, String)>,
    streamer: Streamer,
) -> Response<Stream> {
    Ok(match Thread::new(&project.id, &user, &names.1)?.active_run(app.store()).await? {
        Some(run) => streamer.follow(app, run),
        None => streamer.nothing(),
    })
}
