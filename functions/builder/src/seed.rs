//! What the image holds so that a new environment need not fetch or build it: the untouched scaffold's
//! packages and build cache, and the programs behind the throwaway database. `infra/image/seed.sh` makes it.

use std::{
    fs,
    io::{self, ErrorKind},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use shopwright_gate::{Builder, Candidate, Layer, LocalBuilder};
use shopwright_protocol::{CheckStatus, Context, Error, Result, Tree};

const PROJECT: &str = "scaffold";

pub(crate) struct Seed(pub(crate) PathBuf);

impl Seed {
    /// Builds read them where they lie, so Lambda loads only the few that they open.
    pub(crate) fn packages(&self) -> PathBuf {
        self.0.join("packages")
    }

    /// Exists only for the build cache of a tree with exactly the scaffold's dependencies.
    pub(crate) fn archive(&self, layer: Layer, tree: &Tree) -> PathBuf {
        self.0.join(format!("layers/{}.tar.zst", layer.key(tree)))
    }

    /// Runs the whole gate, so an image whose programs do not work is never built.
    pub(crate) async fn make(&self, builder: &LocalBuilder) -> Result<()> {
        builder.install_image_packages().await?;
        let tree = shopwright_storefront::scaffold();
        let candidate = Candidate { project: PROJECT.into(), tree: tree.clone(), changed: Vec::new() };
        let checks = builder.verify(candidate, &drop).await?;
        if checks.iter().any(|check| check.status != CheckStatus::Passed) {
            return Err(Error::internal(format_args!("the scaffold does not pass the gate: {checks:?}")));
        }
        fs::create_dir(self.0.join("layers")).context("making the seed")?;
        builder.export(Layer::Build, PROJECT, &tree, &self.archive(Layer::Build, &tree)).await.map(drop)
    }

    /// Links them one by one, since the image is read-only and a project may need more, such as pnpm.
    pub(crate) fn lend_programs(&self, cache: &Path) -> io::Result<()> {
        let toolchain = cache.join("toolchain");
        fs::create_dir_all(&toolchain)?;
        for program in fs::read_dir(self.0.join("toolchain"))? {
            let program = program?;
            match symlink(program.path(), toolchain.join(program.file_name())) {
                // Lambda keeps the disk when it restarts a function that timed out.
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                linked => linked?,
            }
        }
        Ok(())
    }
}
