//! The programs that the gate runs: the machine's own where they will do, else installed on first use.

mod conda;
mod registry;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
};

use shopwright_protocol::{Context, Error, Result, text};
use tempfile::TempDir;
use tokio::{process::Command, sync::OnceCell};

use crate::{files, lock::Lock};

const OLDEST_NODE: u32 = 26;
const POSTGRES: u32 = 17;

/// An installed program, with the folder that holds its libraries.
#[derive(Clone, Debug)]
pub struct Program {
    pub bin: PathBuf,
    pub root: PathBuf,
}

impl Program {
    fn at(root: PathBuf) -> Self {
        Self { bin: root.join("bin"), root }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.bin.join(name)
    }
}

#[derive(Clone, Debug)]
pub struct Toolchain(Arc<Found>);

#[derive(Debug, Default)]
struct Found {
    cache: PathBuf,
    node: OnceCell<Program>,
    postgres: OnceCell<Program>,
    registry: OnceCell<Vec<(String, String)>>,
}

impl Toolchain {
    pub fn new(cache: PathBuf) -> Self {
        // Sandboxes need real, absolute paths. If the folder cannot be made, its first use says so.
        let real = fs::create_dir_all(&cache).and_then(|()| cache.canonicalize());
        Self(Arc::new(Found { cache: real.unwrap_or(cache), ..Found::default() }))
    }

    pub fn cache(&self) -> &Path {
        &self.0.cache
    }

    /// Node 26 or later, with npm.
    pub async fn node(&self) -> Result<Program> {
        let find = self.find("node-26", "nodejs=26", async {
            let program = on_path("node").filter(|found| found.path("npm").exists())?;
            (major_version(&program.path("node")).await? >= OLDEST_NODE).then_some(program)
        });
        self.0.node.get_or_try_init(|| find).await.cloned()
    }

    pub async fn postgres(&self) -> Result<Program> {
        let find = self.find("postgresql-17", "postgresql=17", async {
            let debian = Program::at(format!("/usr/lib/postgresql/{POSTGRES}").into());
            let program = on_path("initdb").unwrap_or(debian);
            (major_version(&program.path("postgres")).await? == POSTGRES).then_some(program)
        });
        self.0.postgres.get_or_try_init(|| find).await.cloned()
    }

    pub(crate) async fn bubblewrap(&self) -> Result<Program> {
        self.conda_package("bubblewrap", "bubblewrap").await
    }

    /// What we installed earlier comes first, so that a change of `PATH` spoils no build cache.
    async fn find(
        &self,
        name: &str,
        package: &str,
        machines_own: impl Future<Output = Option<Program>>,
    ) -> Result<Program> {
        if !done_marker(&self.folder(name)).exists()
            && let Some(program) = machines_own.await
        {
            return Ok(program);
        }
        self.conda_package(name, package).await
    }

    /// Has `make` fill a folder of the cache, unless this or another process already has. The folder
    /// is made where it stays, since installed programs remember their path.
    pub async fn once(&self, name: &str, make: impl AsyncFnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let folder = self.folder(name);
        let done = done_marker(&folder);
        if done.exists() && folder.exists() {
            return Ok(folder);
        }
        self.area("toolchain")?;
        let _lock = Lock::exclusive(&folder).await?;
        if !(done.exists() && folder.exists()) {
            let preparing = format!("preparing {}", folder.display());
            files::remove(&done).and_then(|()| files::remove(&folder)).context(&preparing)?;
            fs::create_dir(&folder).context(&preparing)?;
            make(&folder).await?;
            fs::write(&done, "").context(&preparing)?;
        }
        Ok(folder)
    }

    /// A temporary folder. Its name starts with our process id, by which a leftover is recognised.
    pub fn scratch(&self) -> Result<TempDir> {
        TempDir::with_prefix_in(format!("{}-", std::process::id()), self.area("scratch")?)
            .context("making a temporary folder")
    }

    /// A top-level folder of the cache.
    pub(crate) fn area(&self, name: &str) -> Result<PathBuf> {
        let area = self.cache().join(name);
        files::create_private(&area).map(|()| area)
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.cache().join("toolchain").join(name)
    }
}

fn done_marker(folder: &Path) -> PathBuf {
    folder.with_added_extension("done")
}

/// The real file behind a command's name.
pub(crate) fn which(name: &str) -> Option<PathBuf> {
    which::which(name).ok()?.canonicalize().ok()
}

/// An installation that can be shown to a sandbox: it is complete in itself, and holds nothing else
/// of the user's. That rules out version managers' shims, Homebrew, and `~/.local`.
fn on_path(name: &str) -> Option<Program> {
    let file = which(name).filter(|file| file.ends_with(Path::new("bin").join(name)))?;
    let root = file.parent()?.parent()?;
    let personal = env::home_dir().is_some_and(|home| root == home || root == home.join(".local"));
    let scattered = root.iter().any(|folder| folder == "Cellar" || folder == "nix" || folder == "snap");
    (!personal && !scattered && root.join("lib").is_dir()).then(|| Program::at(root.into()))
}

async fn major_version(program: &Path) -> Option<u32> {
    let printed = Command::new(program).arg("--version").output().await.ok()?.stdout;
    String::from_utf8(printed).ok()?.split(|c: char| !c.is_ascii_digit()).find_map(|word| word.parse().ok())
}

/// Runs an installer of our own choosing, which needs no sandbox, and says so while it lasts.
async fn install(what: &str, installer: &mut Command) -> Result<()> {
    eprintln!("Installing {what} (first use only)…");
    let finished = installer.stdin(Stdio::null()).kill_on_drop(true).output().await;
    let output = finished.map_err(|cause| not_installed(what, &cause.to_string()))?;
    if !output.status.success() {
        return Err(not_installed(what, text::tail(String::from_utf8_lossy(&output.stderr).trim(), 1500)));
    }
    eprintln!("Installed {what}.");
    Ok(())
}

fn not_installed(what: &str, why: &str) -> Error {
    Error::unavailable("toolchain", format_args!("Could not install {what}: {why}"))
        .hint("Check this machine's network and free disk space, then run `shopwright doctor`.")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[tokio::test]
    async fn a_folder_is_made_once_and_a_failed_attempt_leaves_nothing() {
        let cache = TempDir::new().unwrap();
        let toolchain = Toolchain::new(cache.path().into());
        let failing = toolchain.once("tool", async |folder| {
            fs::write(folder.join("half"), "").unwrap();
            Err(Error::internal("interrupted"))
        });
        assert!(failing.await.is_err());

        let attempts = AtomicUsize::new(0);
        let make = async |_: &Path| {
            attempts.fetch_add(1, Ordering::Relaxed);
            tokio::task::yield_now().await;
            Ok(())
        };
        let (first, second) = tokio::join!(toolchain.once("tool", make), toolchain.once("tool", make));
        assert_eq!(first, second);
        assert_eq!(attempts.into_inner(), 1);
        assert!(!first.unwrap().join("half").exists());
    }
}
