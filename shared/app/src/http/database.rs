//! A project's database: connecting it, backing it up and restoring it. All of it is the owner's alone.

use axum::extract::State;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use shopwright_protocol::{Error, StagedImage};
use shopwright_services::database::{Backup, Scope};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{AppState, Response, Routes, access::OwnedProject, extract::Json};
use crate::{
    database::{
        ProjectDatabase,
        connect::{self, Connected, Credentials},
    },
    repository::head_files,
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_database, connect_database))
        .routes(routes!(get_backup, restore_backup))
        .routes(routes!(restore_image))
        .routes(routes!(get_saved_rows))
}

#[derive(Serialize, ToSchema)]
struct DatabaseView {
    /// The API of the Supabase that is connected, if one is.
    url: Option<String>,
}

/// Says which Supabase the project is connected to.
#[utoipa::path(get, path = "/v1/projects/{project}/database", params(("project" = String, Path)), responses((status = OK, body = DatabaseView)))]
async fn get_database(State(app): AppState, owned: OwnedProject) -> Response<Json<DatabaseView>> {
    let database = ProjectDatabase::of(&app, &owned.project.id).await?;
    Ok(Json(DatabaseView {
        url: if database.is_connected() { Some(database.api().await?.url) } else { None },
    }))
}

/// Connects Supabase. An empty one gets the migrations, and the embedded database's catalog and images.
#[utoipa::path(put, path = "/v1/projects/{project}/database", params(("project" = String, Path)), request_body = Credentials, responses((status = OK, body = Connected)))]
async fn connect_database(
    State(app): AppState,
    owned: OwnedProject,
    Json(credentials): Json<Credentials>,
) -> Response<Json<Connected>> {
    Ok(Json(connect::connect(&app, &owned.project, credentials).await?))
}

/// Gives every row of the shop's tables, and lists its images.
#[utoipa::path(get, path = "/v1/projects/{project}/database/backup", params(("project" = String, Path)), responses((status = OK, body = Object)))]
async fn get_backup(State(app): AppState, owned: OwnedProject) -> Response<Json<Backup>> {
    let database = ProjectDatabase::of(&app, &owned.project.id).await?;
    let sql = database.sql(&head_files(&app, &owned.project).await?).await?;
    Ok(Json(sql.back_up(&database.api().await?, Scope::Everything).await?))
}

/// Gives the rows that approved changes and restores have removed or rewritten in the last 30 days.
#[utoipa::path(get, path = "/v1/projects/{project}/database/saved-rows", params(("project" = String, Path)), responses((status = OK, body = Vec<Object>)))]
async fn get_saved_rows(State(app): AppState, owned: OwnedProject) -> Response<Json<Box<RawValue>>> {
    let database = ProjectDatabase::of(&app, &owned.project.id).await?;
    Ok(Json(database.sql(&head_files(&app, &owned.project).await?).await?.saved_rows().await?))
}

#[derive(Serialize, ToSchema)]
struct Restored {
    rows: u64,
    /// Rows of accounts that this database does not have, such as admins.
    left_out: u64,
}

/// Replaces the rows of the shop's tables with those of a backup.
#[utoipa::path(put, path = "/v1/projects/{project}/database/backup", params(("project" = String, Path)), request_body = Object, responses((status = OK, body = Restored)))]
async fn restore_backup(
    State(app): AppState,
    owned: OwnedProject,
    Json(backup): Json<Backup>,
) -> Response<Json<Restored>> {
    let database = ProjectDatabase::of(&app, &owned.project.id).await?;
    let sql = database.sql(&head_files(&app, &owned.project).await?).await?;
    let left_out = sql.restore(&database.api().await?, &backup).await?;
    Ok(Json(Restored { rows: backup.row_count().saturating_sub(left_out), left_out }))
}

#[derive(Deserialize, ToSchema)]
struct BackedUpImage {
    name: String,
    media_type: String,
    base64: String,
}

#[derive(Serialize, ToSchema)]
struct RestoredImage {
    url: String,
}

/// Puts one image of a backup back in storage.
#[utoipa::path(post, path = "/v1/projects/{project}/database/backup/images", params(("project" = String, Path)), request_body = BackedUpImage, responses((status = OK, body = RestoredImage)))]
async fn restore_image(
    State(app): AppState,
    owned: OwnedProject,
    Json(image): Json<BackedUpImage>,
) -> Response<Json<RestoredImage>> {
    let BackedUpImage { name, media_type, base64 } = image;
    let content = BASE64_STANDARD.decode(base64).map_err(|fault| {
        Error::invalid("bad_image", format_args!("{name} is not base64: {fault}"))
            .hint("Encode the file's bytes.")
    })?;
    let api = ProjectDatabase::of(&app, &owned.project.id).await?.api().await?;
    let url = api.image_url(&name);
    api.upload(&[StagedImage { name, media_type, content: content.into() }]).await?;
    Ok(Json(RestoredImage { url }))
}
