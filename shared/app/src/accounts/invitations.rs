//! Signing up, which takes an invitation unless the operator has opened it to everyone with an OIDC token.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Error, Result};
use shopwright_storage::{Expect, Key, Write};
use utoipa::ToSchema;

use super::{
    User, digest, identity_key,
    keys::{self, IssuedKey},
    new_secret,
    users::name_taken,
};
use crate::App;

const LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);

/// What an invitation is for.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub(crate) struct Terms {
    /// Whoever uses it becomes an operator.
    operator: bool,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Account {
    user: User,
    /// Absent after signing up with an OIDC token, which then serves as the key.
    #[serde(flatten)]
    key: Option<IssuedKey>,
}

fn key(invitation: &str) -> Key {
    Key::new(format!("invitation#{}", digest(invitation.trim())), "terms")
}

/// Good once, for a week.
pub(crate) async fn invite(app: &App, terms: &Terms) -> Result<String> {
    let invitation = new_secret("swi_");
    app.store().commit(vec![Write::put(key(&invitation), terms).expires_in(LIFETIME)]).await?;
    Ok(invitation)
}

pub(crate) async fn sign_up(
    app: &App,
    name: &str,
    invitation: Option<&str>,
    oidc_token: Option<&str>,
) -> Result<Account> {
    let identity = match oidc_token {
        Some(token) => Some(identity_key(app, token).await?),
        None => None,
    };
    // A commit that fails lost a race, and the next round finds out for what.
    loop {
        let (terms, spend) = match invitation {
            Some(invitation) => redeem(app, invitation).await?,
            None if identity.is_some() && app.settings.access.open_signup => (Terms::default(), None),
            None => return Err(not_invited("Signing up here takes an invitation.")),
        };
        let user = User::new(name, terms.operator)?;
        if app.store().get(&user.key()).await?.is_some() {
            return Err(name_taken(&user.name));
        }
        let (key, mut writes) = match &identity {
            Some(identity) => (None, vec![link(app, identity, &user).await?]),
            None => {
                let (key, writes) = keys::issue(&user.name, "first");
                (Some(key), writes)
            }
        };
        writes.push(Write::put(user.key(), &user).expect(Expect::Absent));
        writes.extend(spend);
        if app.store().commit(writes).await? {
            return Ok(Account { user, key });
        }
    }
}

/// An invitation's terms, and the write that spends it.
async fn redeem(app: &App, invitation: &str) -> Result<(Terms, Option<Write>)> {
    let (terms, unspent) = app.store().read_versioned(&key(invitation)).await?;
    let terms = terms.ok_or_else(|| not_invited("That invitation is wrong, used or over a week old."))?;
    Ok((terms, Some(Write::delete(key(invitation)).expect(unspent))))
}

async fn link(app: &App, identity: &Key, user: &User) -> Result<Write> {
    match app.store().read::<String>(identity).await? {
        None => Ok(Write::put(identity.clone(), &user.name).expect(Expect::Absent)),
        Some(name) => {
            Err(Error::conflict("signed_up", format_args!("You have an account already, as {name}."))
                .hint("Use your token as the key."))
        }
    }
}

fn not_invited(fault: &str) -> Error {
    Error::forbidden("not_invited", fault).hint("An operator makes one with `shopwright admin invite`.")
}
