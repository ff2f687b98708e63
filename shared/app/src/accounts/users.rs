use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result, text};
use shopwright_storage::{Expect, Key, Range, Write};
use utoipa::ToSchema;

use super::{LOCAL_OWNER, keys};
use crate::{App, app::now};

const PARTITION: &str = "users";
const MAX_NAME_BYTES: usize = 64;
/// The account that deploying makes.
const FIRST_OPERATOR: &str = "operator";

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct User {
    /// Also the user's id: it never changes, and is never given to another.
    pub(crate) name: String,
    /// May invite and suspend users, replace their keys and grant credit.
    pub(crate) operator: bool,
    pub(crate) suspended: bool,
    pub(crate) created_at: u64,
}

impl User {
    pub(super) fn new(typed: &str, operator: bool) -> Result<Self> {
        let name = normalize(typed).ok_or_else(|| {
            Error::invalid("bad_user_name", "That cannot be a user's name.").hint(format_args!(
                "Use up to {MAX_NAME_BYTES} ASCII letters, digits and . _ - + @, starting with a letter or digit."
            ))
        })?;
        if [LOCAL_OWNER, FIRST_OPERATOR].contains(&name.as_str()) {
            return Err(name_taken(&name));
        }
        Ok(Self { name, operator, suspended: false, created_at: now() })
    }

    fn built_in(name: &str) -> Self {
        Self { name: name.to_owned(), operator: true, suspended: false, created_at: now() }
    }

    pub(super) fn key(&self) -> Key {
        Key::new(PARTITION, &self.name)
    }

    pub(crate) fn ensure_not_suspended(&self) -> Result<()> {
        if self.suspended {
            return Err(Error::forbidden("suspended", "This account is suspended.")
                .hint("Ask whoever runs this server. Your projects are kept."));
        }
        Ok(())
    }

    /// Takes a name as someone typed it.
    pub(crate) async fn load(app: &App, typed: &str) -> Result<Self> {
        let found = match normalize(typed) {
            Some(name) if name == LOCAL_OWNER && app.local.is_some() => Some(Self::built_in(&name)),
            Some(name) => app.store().read(&Key::new(PARTITION, name)).await?,
            None => None,
        };
        found.ok_or_else(|| {
            Error::not_found(
                "no_such_user",
                format_args!("Nobody here is named {:?}.", text::head(typed, 100)),
            )
            .hint(
                "`shopwright account` shows someone their name. Without an account, they need an invitation.",
            )
        })
    }

    pub(crate) async fn all(app: &App) -> Result<Vec<Self>> {
        app.store().list(Range::prefix(PARTITION, "")).await
    }

    /// The local owner reaches the machine's own files, so no other operator has power over them.
    pub(super) fn ensure_managed(&self) -> Result<()> {
        if self.name != LOCAL_OWNER {
            return Ok(());
        }
        Err(Error::forbidden("local_owner", "That account belongs to whoever runs this process.")
            .hint("They change its key by setting SHOPWRIGHT_API_KEY."))
    }

    pub(crate) async fn set_suspended(self, app: &App, suspended: bool) -> Result<Self> {
        self.ensure_managed()?;
        let user = Self { suspended, ..self };
        app.store().commit(vec![Write::put(user.key(), &user)]).await?;
        Ok(user)
    }
}

impl App {
    /// A key for the first operator: the first time, and after that only if `again`. No route leads here.
    pub async fn operator_key(&self, again: bool) -> Result<Option<String>> {
        let user = User::built_in(FIRST_OPERATOR);
        let (issued, mut writes) = keys::issue(&user.name, "deploy");
        writes.push(Write::put(user.key(), &user).expect(if again {
            Expect::Anything
        } else {
            Expect::Absent
        }));
        Ok(self.store().commit(writes).await?.then_some(issued.key))
    }
}

/// ASCII in one case, so that no name can pass for another.
fn normalize(typed: &str) -> Option<String> {
    let name = typed.trim().to_ascii_lowercase();
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-+@".contains(c));
    (is_plain && name.len() <= MAX_NAME_BYTES).then_some(name)
}

pub(super) fn name_taken(name: &str) -> Error {
    Error::conflict("name_taken", format_args!("The name {name} is taken."))
        .hint("Choose another. The invitation is still good.")
}
