//! Sending an image ahead of its message, and getting it back.

use axum::{
    body::{Body, to_bytes},
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Deserialize;
use shopwright_protocol::Error;
use shopwright_storage::unix_millis;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    AppState, Response, Routes,
    caller::InProject,
    extract::{Json, Path},
};
use crate::{
    attachments::{
        self,
        upload::{Ticket, Upload},
    },
    rate,
};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(open_upload)).routes(routes!(put_upload)).routes(routes!(get_attachment))
}

#[derive(Deserialize, ToSchema)]
struct NewUpload {
    /// The file's exact size in bytes.
    size: u64,
    /// A name that ends in `.csv`, `.tsv` or `.xlsx` gets the limit of a sheet, and any other that of an image.
    #[serde(default)]
    name: String,
}

/// Gives a short-lived address to PUT an image or a sheet to, and the URL by which a message then attaches it.
#[utoipa::path(post, path = "/v1/projects/{project}/uploads", params(("project" = String, Path)), request_body = NewUpload, responses((status = OK, body = Upload)))]
async fn open_upload(
    State(app): AppState,
    InProject { user, project }: InProject,
    Json(NewUpload { size, name }): Json<NewUpload>,
) -> Response<Json<Upload>> {
    let each = app.settings.conversation.max_images.max(1);
    rate::Window::of_user(&app, &user, "uploads", each).await?.take(app.store(), unix_millis()).await?;
    Ok(Json(Upload::open(&app, &project.id, &name, size).await?))
}

/// Where `upload_url` points in a local process. Needs no key.
#[utoipa::path(put, path = "/v1/uploads/{token}", params(("token" = String, Path)), request_body(content_type = "application/octet-stream"), responses((status = OK)))]
async fn put_upload(State(app): AppState, Path(token): Path<String>, body: Body) -> Response<StatusCode> {
    let Ticket { blob, size } = Ticket::find(&app, &token).await?;
    let bytes =
        to_bytes(body, size as usize).await.ok().filter(|bytes| bytes.len() as u64 == size).ok_or_else(
            || {
                Error::invalid("wrong_size", format_args!("This address takes exactly {size} bytes."))
                    .hint("Send the whole file again.")
            },
        )?;
    app.storage.blobs.put(&blob, bytes).await?;
    Ok(StatusCode::OK)
}

/// Gives the original of the image that a message calls `attachment:{id}`.
#[utoipa::path(get, path = "/v1/projects/{project}/attachments/{id}", params(("project" = String, Path), ("id" = String, Path)), responses((status = OK, content_type = "image/*")))]
async fn get_attachment(
    State(app): AppState,
    InProject { project, .. }: InProject,
    Path(names): Path<(String, String)>,
) -> Response<impl IntoResponse> {
    let (_, id) = names;
    let bytes = attachments::original(&app, &project.id, &format!("{}{id}", attachments::SCHEME)).await?;
    let media_type =
        image::guess_format(&bytes).map_or("application/octet-stream", |format| format.to_mime_type());
    Ok(([(header::CONTENT_TYPE, media_type), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], bytes))
}
