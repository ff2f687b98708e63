//! A project's caches as `tar.zst` files, for builders that start with an empty disk.

use std::{fs::File, io, path::Path, thread};

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Result, Tree};

use crate::{
    LocalBuilder, files,
    install::layout_of,
    layout::Layout,
    scaffold::{GENERATED_KEYS, SharedScaffold},
    workspace::{Workspace, short_hash},
};

const COMPRESSION_LEVEL: i32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    Dependencies,
    /// The caches of the bundler, the type checker and Node, without the keys that Next generated.
    Build,
}

impl Layer {
    /// Changes when the layer must be made again.
    pub fn key(self, tree: &Tree) -> String {
        let dependencies = Layout::of(tree).map(|layout| layout.key()).unwrap_or_default();
        short_hash(&format!("{self:?} {dependencies}"))
    }

    /// From the workspace's `guest/`.
    fn paths(self, layout: &Layout) -> Vec<String> {
        let in_project = |path: String| format!("project/{path}");
        match self {
            Self::Dependencies => layout.packages().map(|it| in_project(it.path("node_modules"))).collect(),
            Self::Build => {
                let caches = layout.applications().map(|it| in_project(it.path(".next/cache")));
                caches.chain(["state/node".into(), "state/types".into()]).collect()
            }
        }
    }

    fn is_in(self, workspace: &Workspace, layout: &Layout) -> bool {
        match self {
            Self::Dependencies => {
                let installed = workspace.installed();
                layout.roots.iter().all(|root| installed.get(&root.package.dir) == Some(&root.key))
            }
            Self::Build => layout.applications().any(|it| workspace.find(&it.path(".next/cache")).is_some()),
        }
    }
}

impl LocalBuilder {
    pub async fn has_layer(&self, layer: Layer, project: &str, tree: &Tree) -> bool {
        let (Ok(layout), Ok(workspace)) = (Layout::of(tree), self.workspace(project).await) else {
            return false;
        };
        (layer == Layer::Dependencies && SharedScaffold::fits(&layout)) || layer.is_in(&workspace, &layout)
    }

    /// Returns `false`, and writes nothing, if the project does not have the layer.
    pub async fn export(&self, layer: Layer, project: &str, tree: &Tree, to: &Path) -> Result<bool> {
        let workspace = self.workspace(project).await?;
        let Some(layout) = Layout::of(tree).ok().filter(|layout| layer.is_in(&workspace, layout)) else {
            return Ok(false);
        };
        let to = to.to_owned();
        let pack = move |it: &Workspace| {
            let keys =
                layout.applications().flat_map(|application| GENERATED_KEYS.map(|key| application.path(key)));
            keys.filter_map(|key| it.find(&key)).try_for_each(|key| files::remove(&key))?;
            let mut archive = tar::Builder::new(zstd::Encoder::new(File::create(to)?, COMPRESSION_LEVEL)?);
            archive.follow_symlinks(false);
            for path in layer.paths(&layout) {
                if let Some(folder) = files::within(&it.guest(), &path) {
                    archive.append_dir_all(path, folder)?;
                }
            }
            archive.into_inner()?.finish()
        };
        workspace.on_disk("packing a cache", pack).await.map(|_| true)
    }

    /// Takes in what [`Self::export`] wrote for a tree with the same [key](Layer::key).
    pub async fn import(&self, layer: Layer, project: &str, tree: &Tree, from: &Path) -> Result<()> {
        let layout = layout_of(tree)?;
        let workspace = self.workspace(project).await?;
        workspace.sync(tree, &layout).await?;
        let from = from.to_owned();
        let take_in = move |it: &Workspace| {
            let roots = layout.roots.iter().filter(|_| layer == Layer::Dependencies);
            let clear =
                || layer.paths(&layout).iter().try_for_each(|path| files::remove(&it.guest().join(path)));
            roots.clone().try_for_each(|root| it.set_installed(&root.package.dir, None))?;
            clear()?;
            if let Err(error) = unpack(&from, &it.guest()) {
                return clear().and(Err(error));
            }
            it.machine.sandbox.hand_over(&it.guest()).map_err(io::Error::other)?;
            roots.clone().try_for_each(|root| it.set_installed(&root.package.dir, Some(&root.key)))
        };
        workspace.on_disk("unpacking a cache", take_in).await
    }
}

/// One core decompresses while another writes the files.
fn unpack(archive: &Path, folder: &Path) -> io::Result<()> {
    let (compressed, (mut reader, writer)) = (File::open(archive)?, io::pipe()?);
    thread::scope(|scope| {
        let decompressing = scope.spawn(|| zstd::stream::copy_decode(compressed, writer));
        let unpacked = tar::Archive::new(&mut reader).unpack(folder);
        // What follows the last file, or a failure, must still be read for the other thread to end.
        io::copy(&mut reader, &mut io::sink())?;
        decompressing.join().expect("decompressing does not panic").and(unpacked)
    })
}
