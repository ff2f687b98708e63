//! The one thing that projects share: our untouched scaffold, installed and built.

use std::{fs, io, path::PathBuf, sync::LazyLock};

use shopwright_protocol::{Context, Error, Result};

use super::{Machine, Workspace, digest, sync::GENERATED_TYPES};
use crate::{
    build, dependencies, files,
    layout::Layout,
    lock::{Lock, RETRY_AFTER},
    render::Variables,
};

/// Next writes these keys into its cache. Each project must make its own.
pub(crate) const GENERATED_KEYS: [&str; 2] = [".next/cache/.rscinfo", ".next/cache/.previewinfo"];
const READY: &str = "ready";

static LAYOUT: LazyLock<Result<Layout, String>> =
    LazyLock::new(|| Layout::of(&shopwright_storefront::scaffold()));

/// Of all its files, since a build cache of an older scaffold would be of little use.
static DIGEST: LazyLock<String> = LazyLock::new(|| digest(&shopwright_storefront::scaffold()));

/// Held for reading, which keeps it from eviction.
#[derive(Clone)]
pub(crate) struct SharedScaffold(Box<Workspace>);

impl SharedScaffold {
    /// Whether a project has exactly the scaffold's dependencies.
    pub(crate) fn fits(layout: &Layout) -> bool {
        LAYOUT.as_ref().is_ok_and(|scaffold| scaffold.key() == layout.key())
    }

    /// Makes it on first use, or waits for the process that is making it.
    pub(crate) async fn get(machine: &Machine) -> Result<Self> {
        let layout = LAYOUT.as_ref().map_err(Error::internal)?;
        let folder = machine.folder("scaffolds", &DIGEST)?;
        loop {
            let reading = Lock::shared(&folder).await?;
            if folder.join(READY).exists() {
                return Ok(Self(Box::new(Workspace::at(machine, reading, folder))));
            }
            drop(reading);
            match Lock::if_idle(&folder)? {
                Some(lock) if !folder.join(READY).exists() => {
                    make(Workspace::at(machine, lock, folder.clone()), layout).await?;
                }
                _ => tokio::time::sleep(RETRY_AFTER).await,
            }
        }
    }

    pub(super) fn node_modules(&self) -> PathBuf {
        self.0.project().join("node_modules")
    }

    /// Shows the dependencies to a project read-only, at no cost. The sandbox must have mounts.
    pub(crate) async fn mount_in(self, workspace: &mut Workspace) -> Result<()> {
        let make_room = |it: &Workspace| {
            let node_modules = it.project().join("node_modules");
            if it.installed().contains_key("") {
                it.set_installed("", None)?;
                files::remove(&node_modules)?;
            }
            files::ensure_folder(&node_modules, it.owner())
        };
        workspace.on_disk("making room for dependencies", make_room).await?;
        workspace.mounted = Some(self);
        Ok(())
    }

    /// Gives a project dependencies of its own. Hard links would let it write to everyone's.
    pub(crate) async fn copy_to(&self, workspace: &Workspace) -> Result<()> {
        let scaffold = self.clone();
        let copy = move |it: &Workspace| {
            let node_modules = it.project().join("node_modules");
            files::remove(&node_modules)?;
            files::copy(&scaffold.node_modules(), &node_modules, it.owner())
        };
        workspace.on_disk("copying dependencies", copy).await
    }

    /// Starts a project that has no build cache from the scaffold's.
    pub(crate) async fn seed(&self, workspace: &Workspace) -> Result<()> {
        let scaffold = self.clone();
        let seed = move |it: &Workspace| -> io::Result<()> {
            if it.find(".next/cache").is_some() || scaffold.0.find(".next/cache").is_none() {
                return Ok(());
            }
            files::ensure_folder(&it.project().join(".next"), it.owner())?;
            let same_settings =
                ["next.config.ts", "tsconfig.json"].map(|file| it.read(file) == scaffold.0.read(file));
            let types = (same_settings == [true; 2]).then(|| format!("project/{GENERATED_TYPES}"));
            for path in ["project/.next/cache".into(), "state".into()].into_iter().chain(types) {
                if let Some(original) = files::within(&scaffold.0.guest(), &path) {
                    files::remove(&it.guest().join(&path))?;
                    files::copy(&original, &it.guest().join(&path), it.owner())?;
                }
            }
            Ok(())
        };
        workspace.on_disk("copying the scaffold's build cache", seed).await
    }
}

async fn make(workspace: Workspace, layout: &Layout) -> Result<()> {
    eprintln!("Preparing the shop's scaffold (first use only)…");
    let tree = shopwright_storefront::scaffold();
    let start_afresh = |it: &Workspace| files::remove(&it.folder).and_then(|()| it.claim_for("scaffold"));
    workspace.on_disk("preparing the scaffold", start_afresh).await?;
    workspace.sync(&tree, layout).await?;
    if let Err(fault) = dependencies::install(&workspace, layout.main().0).await? {
        return Err(Error::unavailable("registry", fault)
            .hint("Check which registry `npm config get registry` names."));
    }
    // Without mounts each project builds at a path of its own, where this cache would be of no use.
    if workspace.machine.sandbox.has_mounts() {
        build::warm_up(&workspace, &tree, layout, &Variables::for_checks(None)).await?;
    }
    let done = GENERATED_KEYS.iter().try_for_each(|key| files::remove(&workspace.project().join(key)));
    done.and_then(|()| fs::write(workspace.folder.join(READY), "")).context("preparing the scaffold")
}
