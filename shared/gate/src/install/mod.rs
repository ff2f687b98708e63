//! Adds registry packages to a project's manifest and to the lockfile that it has.

mod accept;

use std::{fs, sync::LazyLock, time::Duration};

use regex::Regex;
use shopwright_protocol::{Context, Error, FileChanges, Result, Tree};

pub use self::accept::accept_install;
use crate::{
    Install, Job,
    dependencies::{self, NPM_OPTIONS, PNPM_OPTIONS},
    files,
    layout::{Layout, Manager, Root},
    report::pattern,
    workspace::{Machine, write_files},
};

const MAX_PACKAGES: usize = 20;
const TIME_LIMIT: Duration = Duration::from_secs(300);
const PUBLIC_REGISTRY: &str = "https://registry.npmjs.org/";
const OTHER_LOCKFILES: [&str; 3] = ["yarn.lock", "bun.lock", "bun.lockb"];

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?-u)(@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*$"));
static RANGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?-u)[\w^~<>=*][\w .^~<>=|*+-]*$"));

/// npm reads a name or a range that ends like an archive as a file.
fn is_archive(text: &str) -> bool {
    [".tgz", ".tar", ".tar.gz"].iter().any(|ending| text.to_ascii_lowercase().ends_with(ending))
}

/// A version, a range or a tag, as opposed to an address, a path or an alias.
fn is_range(text: &str) -> bool {
    RANGE.is_match(text) && !is_archive(text)
}

fn split_name(package: &str) -> (&str, Option<&str>) {
    match package.rsplit_once('@') {
        Some((name, range)) if !name.is_empty() => (name, Some(range)),
        _ => (package, None),
    }
}

fn check_request(packages: &[String]) -> Result<()> {
    if packages.is_empty() || packages.len() > MAX_PACKAGES {
        return Err(Error::invalid(
            "bad_package",
            format_args!("Name between 1 and {MAX_PACKAGES} packages."),
        ));
    }
    let is_from_registry = |package: &str| {
        let (name, range) = split_name(package);
        package.len() < 300 && NAME.is_match(name) && !is_archive(name) && range.is_none_or(is_range)
    };
    match packages.iter().find(|package| !is_from_registry(package)) {
        Some(other) => Err(Error::invalid("bad_package", format_args!("{other:?} is not a package of the npm registry."))
            .hint("Give a name, or a name and a range such as zod@^4. Addresses, paths and aliases are not installed.")),
        None => Ok(()),
    }
}

pub(crate) fn layout_of(tree: &Tree) -> Result<Layout> {
    Layout::of(tree).map_err(|fault| Error::invalid("no_application", fault))
}

pub(crate) async fn run(machine: &Machine, request: &Install) -> Result<FileChanges> {
    check_request(&request.packages)?;
    let tree = &request.tree;
    let layout = layout_of(tree)?;
    let (root, application) = layout.main();
    if root.lockfile.is_none()
        && let Some(lockfile) = OTHER_LOCKFILES.iter().find(|file| tree.contains(&root.package.path(file)))
    {
        return Err(Error::invalid(
            "other_package_manager",
            format_args!("Only npm's and pnpm's lockfiles can be updated, not {lockfile}."),
        )
        .hint("The owner can add the package with their own package manager, and push."));
    }

    // No source is needed to resolve versions, so none is there.
    let folder = machine.toolchain.scratch()?;
    let manifests = root.packages().map(|package| package.path("package.json"));
    let needed = manifests.chain(root.lockfile.clone()).chain(root.settings(tree));
    let needed: Tree = needed.filter_map(|path| Some((path.clone(), tree.get(&path)?.clone()))).collect();
    write_files(folder.path(), &needed, &layout, machine.sandbox.guest())
        .and_then(|()| fs::create_dir(folder.path().join(".pnpm-store")))
        .context("copying the manifests")?;
    machine.sandbox.hand_over(folder.path())?;

    let mut job = Job::shell(&command(tree, root, request.dev)).arg("install").args(&request.packages);
    if root.manager == Manager::Pnpm {
        job = job.uses(&dependencies::pnpm_for(&machine.toolchain, tree, root).await?);
    }
    let job = job.uses(&machine.node).write(folder.path()).dir(folder.path().join(&application.dir));
    let job =
        dependencies::with_manager_settings(job, &folder.path().join(".pnpm-store")).time_limit(TIME_LIMIT);
    let outcome = machine.sandbox.run(dependencies::online(job, &machine.toolchain).await?).await?;
    dependencies::verdict(&outcome, folder.path())?.map_err(|fault| {
        Error::invalid("install_failed", fault)
            .hint("Check the name and the version, or choose another package.")
    })?;

    let mirror =
        machine.toolchain.registry_variables().await?.iter().find(|(name, _)| name == "npm_config_registry");
    let mirror = mirror.map_or(PUBLIC_REGISTRY.into(), |(_, url)| format!("{}/", url.trim_end_matches('/')));
    let mut changes = FileChanges::new();
    for path in [application.path("package.json")].into_iter().chain(root.lockfile.clone()) {
        let mut text = files::read_within(folder.path(), &path).context(format_args!("{path} is gone"))?;
        let before = tree.text(&path).unwrap_or_default();
        if !before.contains(&mirror) {
            // The owner's machine may not reach the mirror that this one uses.
            text = text.replace(&mirror, PUBLIC_REGISTRY);
        }
        if text != before {
            changes.insert(path, Some(text.into()));
        }
    }
    accept_install(tree, &changes).map(|()| changes)
}

fn command(tree: &Tree, root: &Root, dev: bool) -> String {
    let kind = if dev { "--save-dev" } else { "" };
    match root.manager {
        Manager::Npm => {
            // Keeps to the lockfile's habit, so that only the new entries change.
            let lockfile = root.lockfile.as_ref().and_then(|path| tree.text(path)).unwrap_or_default();
            let omit = !lockfile.contains(r#""resolved": "http"#);
            format!(
                r#"npm install --package-lock-only --omit-lockfile-registry-resolved={omit} {NPM_OPTIONS} {kind} -- "$@""#
            )
        }
        Manager::Pnpm => {
            format!(
                r#"pnpm add --lockfile-only --config.ignore-workspace-root-check=true {PNPM_OPTIONS} {kind} -- "$@""#
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_registry_packages_may_be_asked_for() {
        let asked = |package: &str| check_request(&[package.into()]);
        for package in ["zod", "zod@^4.1", "@scope/a.b@>=1 <2 || 3.x", "next@canary"] {
            assert_eq!(asked(package), Ok(()), "{package}");
        }
        let others = [
            "",
            "-g",
            "user/repo",
            "a@github:u/r",
            "a@npm:b@1",
            "./a",
            "a@..",
            "a.tgz",
            "a@b.tgz",
            "a;b",
            "a@",
        ];
        for package in others {
            assert_eq!(asked(package).unwrap_err().code, "bad_package", "{package}");
        }
    }
}
