//! Installs a project's packages.
//!
//! Packages are fetched with the network on and every script off. Their scripts run afterwards, with
//! the network off, so no one else's code ever runs while a connection can be made.

use std::{path::Path, time::Duration};

use shopwright_protocol::{Error, Result, Tree};

use crate::{
    Job, Network, Outcome, Program, Toolchain, files,
    layout::{Manager, Root},
    report,
    workspace::Workspace,
};

/// What went wrong in the project itself, as opposed to in the gate.
pub(crate) type Fault = String;

const NETWORK_TROUBLE: [&str; 11] = [
    "EAI_AGAIN",
    "ENOTFOUND",
    "ECONNREFUSED",
    "ECONNRESET",
    "ENETUNREACH",
    "ETIMEDOUT",
    "ERR_SOCKET_TIMEOUT",
    "code E429",
    "code E50",
    "FETCH_50",
    "_CERT",
];
/// A project's `.npmrc` could otherwise name a program of its own as git, which npm would run.
pub(crate) const NPM_OPTIONS: &str =
    "--ignore-scripts --git=/bin/false --no-audit --no-fund --no-update-notifier --loglevel=error";
pub(crate) const PNPM_OPTIONS: &str =
    "--ignore-scripts --ignore-pnpmfile --reporter=append-only --loglevel=error";
/// Keep pnpm from fetching whichever version of itself the project names, and from asking the registry
/// about packages that it already has.
const PNPM_SETTINGS: [(&str, &str); 4] = [
    ("pnpm_config_trust_lockfile", "true"),
    ("npm_config_manage_package_manager_versions", "false"),
    ("pnpm_config_pm_on_fail", "ignore"),
    ("pnpm_config_verify_deps_before_run", "false"),
];

const RETRIES: [&str; 2] = ["npm_config_fetch_retries", "pnpm_config_fetch_retries"];
const SCRIPTS_TIME: Duration = Duration::from_secs(120);

/// Installs as strictly as a clean clone would, but keeps the packages that are already there.
pub(crate) async fn install(workspace: &Workspace, root: &Root) -> Result<Result<(), Fault>> {
    let (package, sandbox) = (&root.package, &workspace.machine.sandbox);
    let previous = workspace.installed().remove(&package.dir);
    record(workspace, &package.dir, None).await?;
    if previous.is_none_or(|key| key.split('-').next() != root.key.split('-').next()) {
        let found: Vec<_> =
            root.packages().filter_map(|it| workspace.find(&it.path("node_modules"))).collect();
        workspace
            .on_disk("removing old dependencies", move |_| found.iter().try_for_each(|it| files::remove(it)))
            .await?;
    }

    let npm_install = format!("npm install --no-save --include=dev {NPM_OPTIONS}");
    let (fetch, scripts) = match (root.manager, &root.lockfile) {
        (Manager::Npm, Some(_)) => {
            (format!("npm ci --dry-run {NPM_OPTIONS} >/dev/null && {npm_install}"), "npm rebuild")
        }
        (Manager::Npm, None) => (npm_install, "npm rebuild"),
        (Manager::Pnpm, lockfile) => {
            let strictness = if lockfile.is_some() { "--frozen-lockfile" } else { "--no-frozen-lockfile" };
            (format!("pnpm install {strictness} {PNPM_OPTIONS}"), "pnpm rebuild --recursive")
        }
    };
    let managed = |job| with_manager_settings(job, &workspace.inside("state/pnpm"));
    let fetch = managed(workspace.fetch(package, &fetch));
    let fetched = sandbox.run(online(fetch, &workspace.machine.toolchain).await?).await?;
    if let Err(fault) = verdict(&fetched, &workspace.inside("project"))? {
        return Ok(Err(format!("The dependencies could not be installed.\n{fault}")));
    }
    // Most scripts that fail here wanted to download something that no build needs. If one did, the build says so.
    let rebuilt = sandbox.run(managed(workspace.job(package, scripts)).time_limit(SCRIPTS_TIME)).await?;
    if !rebuilt.succeeded() {
        tracing::debug!(output = rebuilt.output, "an install script failed");
    }
    record(workspace, &package.dir, Some(root.key.clone())).await.map(Ok)
}

pub(crate) async fn record(workspace: &Workspace, dir: &str, key: Option<String>) -> Result<()> {
    let dir = dir.to_owned();
    workspace.on_disk("recording what is installed", move |it| it.set_installed(&dir, key.as_deref())).await
}

/// Settings for any job that may start a package manager. Without a network, retries would only waste minutes.
pub(crate) fn with_manager_settings(job: Job, store: &Path) -> Job {
    job.envs(PNPM_SETTINGS)
        .envs(RETRIES.map(|setting| (setting, "0")))
        .env("npm_config_store_dir", store)
        .env("pnpm_config_store_dir", store)
}

/// Lets a package manager reach this machine's registry, with none of its credentials.
pub(crate) async fn online(job: Job, toolchain: &Toolchain) -> Result<Job> {
    let mut job = job.network(Network::Internet).envs(RETRIES.map(|setting| (setting, "2")));
    for (name, value) in toolchain.registry_variables().await? {
        job = job.env(name, value);
        if name.starts_with("npm_config_") {
            job = job.env(&format!("p{name}"), value);
        }
        if value.starts_with('/') {
            // Certificates. Binding the real file leaves any link to it in a system folder working.
            job = job.read(Path::new(value).canonicalize().unwrap_or_else(|_| value.into()));
        }
    }
    Ok(job)
}

/// Tells a project's fault, which is red, from an unreachable registry, which is worth another try.
pub(crate) fn verdict(outcome: &Outcome, project: &Path) -> Result<Result<(), Fault>> {
    if outcome.succeeded() {
        return Ok(Ok(()));
    }
    let log = report::failure(outcome, project);
    if NETWORK_TROUBLE.iter().any(|sign| log.contains(sign)) {
        return Err(Error::unavailable(
            "registry",
            format_args!("The package registry could not be reached.\n{log}"),
        )
        .hint("Check this machine's network, and the registry that `npm config get registry` names."));
    }
    Ok(Err(log))
}

/// The major version that the project names, or else the one that its files look written by.
pub(crate) async fn pnpm_for(toolchain: &Toolchain, tree: &Tree, root: &Root) -> Result<Program> {
    let named = root.package.manifest["packageManager"].as_str().and_then(|it| it.strip_prefix("pnpm@"));
    let lockfile = root.lockfile.as_ref().and_then(|path| tree.text(path)).unwrap_or_default();
    let settings = tree.text(&root.package.path("pnpm-workspace.yaml")).unwrap_or_default();
    let major: u8 = match named.and_then(|version| version.split('.').next()?.parse().ok()) {
        Some(major @ 8..) => major,
        _ if lockfile.starts_with("lockfileVersion: '6") => 8,
        _ if lockfile.starts_with("---") || settings.contains("allowBuilds:") => 12,
        _ => 10,
    };
    toolchain.npm_package(&format!("pnpm@{major}")).await
}
