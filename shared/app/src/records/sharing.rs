//! Who is in a project: one owner, and the collaborators that the owner adds.

use shopwright_protocol::{Error, Result};
use shopwright_storage::{Expect, Key, Range, Write};

use super::project::{self, Project, name_key};
use crate::{App, accounts::User};

/// Deleting a project takes it off everyone's list in one commit.
const MAX_COLLABORATORS: usize = 50;

impl Project {
    pub(crate) fn admits(&self, user: &str) -> bool {
        self.owner == user || self.collaborators.iter().any(|name| name == user)
    }

    pub(crate) fn ensure_owner(&self, user: &str) -> Result<()> {
        if self.owner == user {
            return Ok(());
        }
        Err(Error::forbidden("owner_only", "Only the project's owner can do that.")
            .hint(format_args!("Ask {}.", self.owner)))
    }

    pub(crate) async fn add_collaborator(&self, app: &App, user: &str) -> Result<Self> {
        let user = User::load(app, user).await?.name;
        loop {
            let (mut project, unchanged) = self.reload(app).await?;
            if project.admits(&user) {
                return Ok(project);
            }
            if project.collaborators.len() >= MAX_COLLABORATORS {
                let fault = format!("A project can have {MAX_COLLABORATORS} collaborators at most.");
                return Err(Error::conflict("too_many_collaborators", fault).hint("Remove one first."));
            }
            project.collaborators.push(user.clone());
            // A name that they already use goes on meaning their own project.
            let is_taken = app.store().get(&name_key(&user, &project.name)).await?.is_some();
            let listing = name_key(&user, if is_taken { &project.id } else { &project.name });
            if project.save(app, unchanged, [Write::put(listing, &project.id).expect(Expect::Absent)]).await?
            {
                return Ok(project);
            }
        }
    }

    pub(crate) async fn remove_collaborator(&self, app: &App, user: &str) -> Result<Self> {
        loop {
            let (mut project, unchanged) = self.reload(app).await?;
            let place = project.place_of(user)?;
            let user = project.collaborators.remove(place);
            if project.save(app, unchanged, project.unlist(app, &user).await?).await? {
                return Ok(project);
            }
        }
    }

    /// The owner and a collaborator change places.
    pub(crate) async fn transfer(&self, app: &App, to: &str) -> Result<Self> {
        loop {
            let (mut project, unchanged) = self.reload(app).await?;
            let place = project.place_of(to)?;
            std::mem::swap(&mut project.owner, &mut project.collaborators[place]);
            if project.save(app, unchanged, []).await? {
                return Ok(project);
            }
        }
    }

    /// Makes the project unreachable at once. Its data is then [`purge`](crate::purge)'s to remove.
    pub(crate) async fn erase(&self, app: &App) -> Result<()> {
        loop {
            let (project, unchanged) = self.reload(app).await?;
            let mut writes = vec![Write::delete(project::key(&project.id)).expect(unchanged)];
            for user in project.collaborators.iter().chain([&project.owner]) {
                writes.extend(project.unlist(app, user).await?);
            }
            if app.store().commit(writes).await? {
                return Ok(());
            }
        }
    }

    /// The project as it is now, unless it has changed hands since this request was allowed.
    pub(crate) async fn reload(&self, app: &App) -> Result<(Self, Expect)> {
        let (project, unchanged) = app.store().read_versioned::<Self>(&project::key(&self.id)).await?;
        let project = project.ok_or_else(|| project::no_such_project(&self.name))?;
        project.ensure_owner(&self.owner)?;
        Ok((project, unchanged))
    }

    pub(crate) async fn save(
        &self,
        app: &App,
        unchanged: Expect,
        alongside: impl IntoIterator<Item = Write>,
    ) -> Result<bool> {
        let record = Write::put(project::key(&self.id), self).expect(unchanged);
        app.store().commit(alongside.into_iter().chain([record]).collect()).await
    }

    fn place_of(&self, user: &str) -> Result<usize> {
        self.collaborators.iter().position(|name| name.eq_ignore_ascii_case(user.trim())).ok_or_else(|| {
            Error::not_found("not_a_collaborator", "That user is not a collaborator on this project.")
                .hint("`shopwright project share` lists them, and adds one.")
        })
    }

    /// The write that takes this project off a user's list.
    async fn unlist(&self, app: &App, user: &str) -> Result<Option<Write>> {
        let Key { partition, sort } = name_key(user, "");
        let listed = app.store().range(Range::prefix(partition, sort)).await?;
        let ours = listed.into_iter().find(|item| item.decode::<String>().is_ok_and(|id| id == self.id));
        Ok(ours.map(|item| Write::delete(item.key)))
    }
}
