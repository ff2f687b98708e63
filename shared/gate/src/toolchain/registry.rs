//! Programs from the npm registry, and the settings by which this machine reaches it.

use std::{env, ffi::OsString, fs, path::PathBuf};

use shopwright_protocol::{Context, Result};
use tokio::process::Command;

use super::{Program, Toolchain, install};

/// The npm settings that say where the registry is. Credentials are not among them.
const ROUTE_SETTINGS: [&str; 5] = ["registry", "cafile", "proxy", "https-proxy", "noproxy"];
const ROUTE_VARIABLES: [&str; 8] = [
    "NODE_EXTRA_CA_CERTS",
    "SSL_CERT_FILE",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

impl Toolchain {
    /// A package that we chose, such as `pnpm@10`, installed with its scripts off.
    pub async fn npm_package(&self, package: &str) -> Result<Program> {
        let name = package.trim_start_matches('@').replace(['/', '@'], "-");
        let root = self.once(&name, async |folder| {
            let downloads = self.scratch()?;
            let mut npm = self.npm().await?;
            npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"])
                .arg(folder)
                .arg("--cache")
                .arg(downloads.path())
                .arg(package);
            install(package, &mut npm).await
        });
        root.await.map(|root| Program { bin: root.join("node_modules/.bin"), root })
    }

    /// A folder of `files`, with exactly the packages that the lockfile among them names, scripts off.
    pub(crate) async fn npm_project(
        &self,
        what: &str,
        name: &str,
        files: &[(&str, &str)],
    ) -> Result<PathBuf> {
        self.once(name, async |folder| {
            for (file, content) in files {
                fs::write(folder.join(file), content).context(format_args!("writing {file}"))?;
            }
            let downloads = self.scratch()?;
            let mut npm = self.npm().await?;
            npm.args(["ci", "--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--no-fund", "--cache"]);
            install(what, npm.arg(downloads.path()).current_dir(folder)).await
        })
        .await
    }

    /// The variables that let a package manager in a sandbox reach the registry that this machine uses.
    pub async fn registry_variables(&self) -> Result<&[(String, String)]> {
        let read = async {
            let mut npm = self.npm().await?;
            let listed = npm.args(["config", "list", "--json"]).output().await.context("running npm")?;
            let settings: serde_json::Value =
                serde_json::from_slice(&listed.stdout).context("reading npm's settings")?;
            let settings = ROUTE_SETTINGS.into_iter().filter_map(|name| {
                let value = settings[name].as_str()?;
                Some((format!("npm_config_{}", name.replace('-', "_")), value.to_owned()))
            });
            let variables =
                ROUTE_VARIABLES.into_iter().filter_map(|name| Some((name.into(), env::var(name).ok()?)));
            Ok(settings.chain(variables).collect())
        };
        self.0.registry.get_or_try_init(|| read).await.map(Vec::as_slice)
    }

    /// npm with the user's own settings, away from any project's `.npmrc`.
    async fn npm(&self) -> Result<Command> {
        let node = self.node().await?;
        let mut path = OsString::from(&node.bin);
        path.push(":/usr/bin:/bin");
        let mut npm = Command::new(node.path("npm"));
        npm.env("PATH", path).current_dir("/");
        Ok(npm)
    }
}
