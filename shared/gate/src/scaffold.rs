//! The one thing that projects share: our untouched scaffold, installed in one folder and built in another.

use std::{fs, io, os::unix::fs::symlink, sync::LazyLock};

use shopwright_protocol::{Context, Error, Result};

use crate::{
    build, dependencies, files,
    layout::Layout,
    lock::{Lock, RETRY_AFTER},
    variables::Variables,
    workspace::{Machine, Packages, Workspace, digest},
};

/// Next writes these keys into its cache. Each project must make its own.
pub(crate) const GENERATED_KEYS: [&str; 2] = [".next/cache/.rscinfo", ".next/cache/.previewinfo"];
const READY: &str = "ready";

static LAYOUT: LazyLock<Result<Layout, String>> =
    LazyLock::new(|| Layout::of(&shopwright_storefront::scaffold()));

#[derive(Clone)]
pub(crate) struct SharedScaffold {
    machine: Machine,
    packages: Packages,
    /// This very call installed it, so somebody has been waiting for a while.
    is_new: bool,
}

impl SharedScaffold {
    /// Whether a project has exactly the scaffold's dependencies.
    pub(crate) fn fits(layout: &Layout) -> bool {
        LAYOUT.as_ref().is_ok_and(|scaffold| scaffold.key() == layout.key())
    }

    pub(crate) async fn get(machine: &Machine) -> Result<Self> {
        let Some(lambda) = &machine.lambda else { return Self::install(machine).await };
        let packages = Packages { folder: lambda.packages.clone(), _in_use: None };
        Ok(Self { machine: machine.clone(), packages, is_new: false })
    }

    pub(crate) async fn install_in_image(machine: &Machine) -> Result<()> {
        let (installed, image) = (Self::install(machine).await?.packages, Self::get(machine).await?.packages);
        let copy = move || {
            fs::create_dir(&image.folder)?;
            files::copy(&installed.node_modules(), &image.node_modules(), None)
        };
        files::in_background("copying dependencies", copy).await
    }

    async fn install(machine: &Machine) -> Result<Self> {
        let mut is_new = false;
        let install = async |workspace: Workspace| {
            eprintln!("Installing the shop's packages (first use only)…");
            is_new = true;
            dependencies::install(&workspace, layout()?.main().0).await?.map_err(|fault| {
                Error::unavailable("registry", fault)
                    .hint("Check which registry `npm config get registry` names.")
            })
        };
        let installed = once(machine, &layout()?.key(), install).await?;
        let packages = Packages { folder: installed.project(), _in_use: Some(installed.lock) };
        Ok(Self { machine: installed.machine, packages, is_new })
    }

    /// `None` without mounts: each project then builds at a path of its own, where this cache would be of no use.
    pub(crate) async fn built(&self) -> Result<Option<Workspace>> {
        static DIGEST: LazyLock<String> = LazyLock::new(|| digest(&shopwright_storefront::scaffold()));
        if !self.machine.sandbox.has_mounts() {
            return Ok(None);
        }
        let build = async |mut workspace: Workspace| {
            eprintln!("Building the shop's scaffold (first use only)…");
            self.clone().lend_to(&mut workspace).await?;
            let tree = shopwright_storefront::scaffold();
            build::warm_up(&workspace, &tree, layout()?, &Variables::for_checks(None)).await?;
            let keys =
                GENERATED_KEYS.iter().try_for_each(|key| files::remove(&workspace.project().join(key)));
            keys.context("preparing the scaffold")
        };
        once(&self.machine, &DIGEST, build).await.map(Some)
    }

    /// Shows the dependencies to a project read-only, at no cost: by a mount if the sandbox has those, or by a link.
    pub(crate) async fn lend_to(self, workspace: &mut Workspace) -> Result<()> {
        let shared = self.packages.node_modules();
        let make_room = |it: &Workspace| {
            let node_modules = it.project().join("node_modules");
            if it.installed().contains_key("") {
                it.set_installed("", None)?;
                files::remove(&node_modules)?;
            }
            if it.machine.sandbox.has_mounts() {
                return files::ensure_folder(&node_modules, it.owner());
            }
            files::remove(&node_modules)?;
            symlink(shared, node_modules)
        };
        workspace.on_disk("making room for dependencies", make_room).await?;
        workspace.borrowed = Some(self.packages);
        Ok(())
    }

    /// Gives a project dependencies of its own. Hard links would let it write to everyone's.
    pub(crate) async fn copy_to(&self, workspace: &Workspace) -> Result<()> {
        let packages = self.packages.clone();
        let copy = move |it: &Workspace| {
            let node_modules = it.project().join("node_modules");
            files::remove(&node_modules)?;
            files::copy(&packages.node_modules(), &node_modules, it.owner())
        };
        workspace.on_disk("copying dependencies", copy).await
    }

    /// Starts a project that has no build cache from the scaffold's. A machine's very first goes without, since
    /// building the scaffold as well would take longer than it saves.
    pub(crate) async fn seed(&self, workspace: &Workspace) -> Result<()> {
        if self.is_new || workspace.find(".next/cache").is_some() {
            return Ok(());
        }
        let Some(built) = self.built().await? else { return Ok(()) };
        let seed = move |it: &Workspace| -> io::Result<()> {
            files::ensure_folder(&it.project().join(".next"), it.owner())?;
            for path in ["project/.next/cache", "state"] {
                if let Some(original) = files::within(&built.guest(), path) {
                    files::remove(&it.guest().join(path))?;
                    files::copy(&original, &it.guest().join(path), it.owner())?;
                }
            }
            Ok(())
        };
        workspace.on_disk("copying the scaffold's build cache", seed).await
    }
}

fn layout() -> Result<&'static Layout> {
    LAYOUT.as_ref().map_err(Error::internal)
}

/// A folder of the scaffold's files that `make` has worked on: now, earlier, or in a process that this waits for.
async fn once(
    machine: &Machine,
    name: &str,
    make: impl AsyncFnOnce(Workspace) -> Result<()>,
) -> Result<Workspace> {
    let (folder, mut make) = (machine.folder("scaffolds", name)?, Some(make));
    loop {
        let reading = Lock::shared(&folder).await?;
        if folder.join(READY).exists() {
            return Ok(Workspace::at(machine, reading, folder));
        }
        drop(reading);
        let Some(lock) = Lock::if_idle(&folder)?.filter(|_| !folder.join(READY).exists()) else {
            tokio::time::sleep(RETRY_AFTER).await;
            continue;
        };
        let workspace = Workspace::at(machine, lock, folder.clone());
        let start_afresh =
            |it: &Workspace| files::remove(it.folder()).and_then(|()| it.claim_for("scaffold"));
        workspace.on_disk("preparing the scaffold", start_afresh).await?;
        workspace.sync(&shopwright_storefront::scaffold(), layout()?).await?;
        make.take().context("the scaffold was evicted as soon as it was made")?(workspace.clone()).await?;
        fs::write(folder.join(READY), "").context("preparing the scaffold")?;
    }
}
