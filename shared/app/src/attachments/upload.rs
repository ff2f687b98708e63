//! Uploads that go around the chat request, which on Lambda can hold only 6 MB.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result};
use shopwright_storage::{Key, Write};
use utoipa::ToSchema;

use super::{SCHEME, blob_name, check_size, names_a_spreadsheet};
use crate::{
    App,
    app::{derived_id, new_id},
};

const TICKET_LIFETIME: Duration = Duration::from_secs(15 * 60);

#[derive(Serialize, ToSchema)]
pub(crate) struct Upload {
    /// PUT the file here, with no key. It may be relative to the API's address.
    upload_url: String,
    /// The `url` of the message's `file` part.
    url: String,
}

/// Stands in for a presigned URL where the blobs are a folder.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub(crate) blob: String,
    pub(crate) size: u64,
}

impl Upload {
    pub(crate) async fn open(app: &App, project: &str, name: &str, size: u64) -> Result<Self> {
        check_size(app, "The file", size, !names_a_spreadsheet(name))?;
        let id = new_id();
        let blob = blob_name(project, &id);
        let upload_url = match app.storage.blobs.upload_url(&blob, size).await? {
            Some(presigned) => presigned,
            None => {
                let token = new_id();
                let ticket =
                    Write::put(Ticket::key(&token), &Ticket { blob, size }).expires_in(TICKET_LIFETIME);
                app.store().commit(vec![ticket]).await?;
                format!("/v1/uploads/{token}")
            }
        };
        Ok(Self { upload_url, url: format!("{SCHEME}{id}") })
    }
}

impl Ticket {
    fn key(token: &str) -> Key {
        Key::new("uploads", derived_id(&[token]))
    }

    pub(crate) async fn find(app: &App, token: &str) -> Result<Self> {
        app.store().read(&Self::key(token)).await?.ok_or_else(|| {
            Error::not_found("no_such_upload", "This upload address is wrong or has expired.")
                .hint("Ask for a new one.")
        })
    }
}
