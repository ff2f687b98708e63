//! The caller's own threads, and the project's preferences.

use axum::extract::State;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shopwright_protocol::{Error, Result, Status};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::InProject,
    extract::{Json, Path, Query},
};
use crate::{
    App, cards,
    records::{
        journal::Journal,
        preferences::{self, Preference},
        thread::{Exchange, Summary, Thread},
    },
};

const EXCHANGES_PER_PAGE: usize = 25;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_threads))
        .routes(routes!(read_thread))
        .routes(routes!(list_preferences))
        .routes(routes!(delete_preference))
}

/// Lists the caller's threads, the latest first.
#[utoipa::path(get, path = "/v1/projects/{project}/threads", params(("project" = String, Path)), responses((status = OK, body = Vec<Summary>)))]
async fn list_threads(
    State(app): AppState,
    InProject { user, project }: InProject,
) -> Response<Json<Vec<Summary>>> {
    Ok(Json(Thread::all_of(app.store(), &project.id, &user).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// The `earlier` of the page after this one.
    before: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ThreadPage {
    thread: Summary,
    goal: Option<String>,
    /// The AI SDK's UI messages, oldest first. An answer's id is its run's, and one still running is left out.
    messages: Vec<Value>,
    /// Set if there may be older messages.
    earlier: Option<String>,
}

/// Gives a thread's latest messages, ready for `useChat`.
#[utoipa::path(get, path = "/v1/projects/{project}/threads/{thread}", params(("project" = String, Path), ("thread" = String, Path), Page), responses((status = OK, body = ThreadPage)))]
async fn read_thread(
    State(app): AppState,
    InProject { user, project }: InProject,
    Path(names): Path<(String, String)>,
    Query(Page { before }): Query<Page>,
) -> Response<Json<ThreadPage>> {
    let (_, id) = names;
    let (thread, store) = (Thread::new(&project.id, &user, &id)?, app.store());
    let (summary, goal, (exchanges, earlier)) = tokio::try_join!(
        thread.summary(store),
        thread.goal(store),
        thread.page(store, before, EXCHANGES_PER_PAGE)
    )?;
    let summary = summary.ok_or_else(|| {
        Error::not_found("no_such_thread", "You have no thread with that id.")
            .hint("A thread begins with its first message.")
    })?;
    let messages =
        try_join_all(exchanges.into_iter().rev().map(|exchange| ui_messages(&app, &project.id, exchange)))
            .await?;
    Ok(Json(ThreadPage { thread: summary, goal, messages: messages.concat(), earlier }))
}

async fn ui_messages(
    app: &App,
    project: &str,
    Exchange { run, request, status, .. }: Exchange,
) -> Result<Vec<Value>> {
    let text = |text: &str| json!({"type": "text", "text": text});
    let request = json!({"id": format!("{run}-request"), "role": "user", "parts": [text(&request)]});
    if status == Status::Running {
        return Ok(vec![request]);
    }
    let receipt = Journal::of(&app.storage, &run).receipt().await?;
    let (mut parts, mut metadata) = (vec![text(&receipt.text)], json!({}));
    if let Some(card) = &receipt.card {
        parts.push(json!({"type": "data-card", "id": run, "data": card}));
        metadata = json!({"card": cards::state(app, project, &run).await?});
    }
    parts.push(json!({"type": "data-receipt", "data": receipt}));
    Ok(vec![request, json!({"id": run, "role": "assistant", "metadata": metadata, "parts": parts})])
}

/// Lists the brand rules that every conversation about the project is told.
#[utoipa::path(get, path = "/v1/projects/{project}/preferences", params(("project" = String, Path)), responses((status = OK, body = Vec<Preference>)))]
async fn list_preferences(
    State(app): AppState,
    InProject { project, .. }: InProject,
) -> Response<Json<Vec<Preference>>> {
    Ok(Json(preferences::list(app.store(), &project.id).await?))
}

/// Forgets one, and gives those that are left.
#[utoipa::path(delete, path = "/v1/projects/{project}/preferences/{id}", params(("project" = String, Path), ("id" = String, Path)), responses((status = OK, body = Vec<Preference>)))]
async fn delete_preference(
    State(app): AppState,
    InProject { project, .. }: InProject,
    Path(names): Path<(String, String)>,
) -> Response<Json<Vec<Preference>>> {
    let (_, id) = names;
    Ok(Json(preferences::delete(app.store(), &project.id, &id).await?))
}
