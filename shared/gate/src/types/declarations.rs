//! What a build writes that the compiler reads. A check holds for as long as this stays the same.

use std::{collections::BTreeMap, fs, path::PathBuf};

use shopwright_protocol::Result;
use walkdir::WalkDir;

use crate::{
    Job, files,
    workspace::{Workspace, short_hash},
};

const BUILD: &str = ".next/";
const SETTINGS: [&str; 2] = ["next-env.d.ts", "tsconfig.json"];
const MAX_FILES: usize = 5000;

/// Each file's text, by its path.
#[derive(Debug, PartialEq)]
pub(crate) struct Declarations(BTreeMap<String, Option<String>>);

impl Declarations {
    pub(crate) fn read(workspace: &Workspace) -> Self {
        let of_routes = workspace.find(".next/types").into_iter().flat_map(|folder| {
            let entries = WalkDir::new(&folder).into_iter().flatten().take(MAX_FILES);
            entries.filter_map(move |it| {
                Some(format!("{BUILD}types/{}", it.path().strip_prefix(&folder).ok()?.display()))
            })
        });
        let paths = of_routes.chain(SETTINGS.map(String::from));
        Self(paths.map(|path| (path.clone(), workspace.read(&path))).collect())
    }

    /// Keeps a copy out of the sandbox's reach, so that the next check need not wait for a build to write them.
    pub(crate) async fn keep(self, workspace: &Workspace) -> Result<()> {
        if !workspace.machine.sandbox.has_mounts() || self.are_kept(workspace) {
            return Ok(());
        }
        let keep = move |it: &Workspace| {
            files::remove(&label(it))?;
            files::remove(&folder(it))?;
            fs::create_dir(folder(it))?;
            for (path, text) in
                self.0.iter().filter_map(|(path, text)| Some((path.strip_prefix(BUILD)?, text.as_ref()?)))
            {
                let path = folder(it).join(path);
                path.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::write(path, text)?;
            }
            it.machine.sandbox.hand_over(&folder(it)).map_err(std::io::Error::other)?;
            fs::write(label(it), self.digest())
        };
        workspace.on_disk("keeping the routes' types", keep).await
    }

    pub(crate) fn any_are_kept(workspace: &Workspace) -> bool {
        label(workspace).exists()
    }

    pub(crate) fn are_kept(&self, workspace: &Workspace) -> bool {
        fs::read_to_string(label(workspace)).is_ok_and(|kept| kept == self.digest())
    }

    /// Whether the files that live outside the build are the same in both.
    pub(crate) fn has_the_settings_of(&self, other: &Self) -> bool {
        SETTINGS.iter().all(|path| self.0.get(*path) == other.0.get(*path))
    }

    pub(super) fn show_kept(workspace: &Workspace, job: Job) -> Job {
        job.mount(&folder(workspace), &workspace.inside("project/.next"), false)
    }

    fn digest(&self) -> String {
        short_hash(&format!("{self:?}"))
    }
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.folder().join("declarations")
}

/// Written last, so that it vouches for the folder.
fn label(workspace: &Workspace) -> PathBuf {
    workspace.folder().join("declarations.digest")
}
