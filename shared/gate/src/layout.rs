//! Where a repository's Next.js applications are, and where their dependencies get installed.

use std::{
    collections::BTreeMap,
    env::consts::{ARCH, OS},
};

use globset::GlobBuilder;
use serde_json::Value;
use sha2::{Digest, Sha256};
use shopwright_protocol::{Tree, path::file_name};

const ROUTE_FOLDERS: [&str; 4] = ["app/", "pages/", "src/app/", "src/pages/"];
/// A project under one of these is a sample, and nothing that the owner runs.
const SAMPLE_FOLDERS: [&str; 6] =
    ["node_modules", "examples", "templates", "fixtures", "__fixtures__", ".next"];
/// The fields of `package.json` that decide what an install yields.
const INSTALL_FIELDS: [&str; 8] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
    "overrides",
    "workspaces",
    "pnpm",
    "packageManager",
];
const INSTALL_SETTINGS: [&str; 3] = [".npmrc", "pnpm-workspace.yaml", "yarn.lock"];
pub(crate) const PNPM_LOCKFILE: &str = "pnpm-lock.yaml";
const NPM_LOCKFILES: [&str; 2] = ["npm-shrinkwrap.json", "package-lock.json"];

#[derive(Clone, Debug)]
pub(crate) struct Package {
    /// Empty at the repository's root, and otherwise ends in a slash.
    pub(crate) dir: String,
    pub(crate) manifest: Value,
}

impl Package {
    /// The repository's path for a file of this package.
    pub(crate) fn path(&self, file: &str) -> String {
        format!("{}{file}", self.dir)
    }

    pub(crate) fn script(&self, name: &str) -> Option<&str> {
        self.manifest["scripts"][name].as_str()
    }

    pub(crate) fn depends_on(&self, name: &str) -> bool {
        ["dependencies", "devDependencies"].iter().any(|field| self.manifest[field][name].is_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manager {
    Npm,
    Pnpm,
}

/// A package that is installed as one: a lone application, or a workspace.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub(crate) package: Package,
    /// The workspace's other packages.
    pub(crate) members: Vec<Package>,
    pub(crate) applications: Vec<Package>,
    pub(crate) manager: Manager,
    pub(crate) lockfile: Option<String>,
    /// The same for two roots exactly when installing them yields the same.
    pub(crate) key: String,
}

impl Root {
    fn new(tree: &Tree, package: &Package, all: &[Package], applications: Vec<Package>) -> Self {
        let has = |file: &str| tree.contains(&package.path(file));
        let is_pnpm = match package.manifest["packageManager"].as_str() {
            Some(named) => named.starts_with("pnpm@"),
            None => has(PNPM_LOCKFILE) || (has("pnpm-workspace.yaml") && !NPM_LOCKFILES.into_iter().any(has)),
        };
        let (manager, lockfiles) =
            if is_pnpm { (Manager::Pnpm, &[PNPM_LOCKFILE][..]) } else { (Manager::Npm, &NPM_LOCKFILES[..]) };
        let is_member = workspace_of(tree, package);
        let mut root = Self {
            package: package.clone(),
            members: all.iter().filter(|other| is_member(other)).cloned().collect(),
            applications,
            manager,
            lockfile: lockfiles.iter().find(|file| has(file)).map(|file| package.path(file)),
            key: String::new(),
        };
        root.key = root.digest(tree);
        root
    }

    pub(crate) fn packages(&self) -> impl Iterator<Item = &Package> {
        [&self.package].into_iter().chain(&self.members)
    }

    /// What a package manager reads besides manifests and the lockfile.
    pub(crate) fn settings(&self, tree: &Tree) -> Vec<String> {
        let patches = self.package.path("patches/");
        let named = INSTALL_SETTINGS.map(|file| self.package.path(file));
        named
            .into_iter()
            .filter(|path| tree.contains(path))
            .chain(tree.under(&patches).map(|(path, _)| path.into()))
            .collect()
    }

    fn digest(&self, tree: &Tree) -> String {
        let mut hash = Sha256::new().chain_update(format!("{OS} {ARCH}\0"));
        let mut add = |name: &str, bytes: &[u8]| {
            hash.update(format!("{name} {}\0", bytes.len()));
            hash.update(bytes);
        };
        for package in self.packages() {
            let fields = INSTALL_FIELDS.map(|field| package.manifest[field].to_string());
            add(&package.dir, fields.join(",").as_bytes());
        }
        for member in &self.members {
            add(&member.dir, member.manifest["name"].to_string().as_bytes());
        }
        for path in self.settings(tree).iter().chain(&self.lockfile) {
            let text = tree.text(path).unwrap_or_default();
            add(path, without_project_name(text).as_deref().unwrap_or(text).as_bytes());
        }
        format!("{:?}-{}", self.manager, hex::encode(&hash.finalize()[..12])).to_lowercase()
    }
}

/// npm's lockfile repeats the project's name and version, which change no dependency.
fn without_project_name(lockfile: &str) -> Option<String> {
    let mut packages = parse_json(lockfile).ok()?.get_mut("packages")?.take();
    packages.get_mut("")?.as_object_mut()?.retain(|field, _| INSTALL_FIELDS.contains(&field.as_str()));
    Some(packages.to_string())
}

pub(crate) fn parse_json(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// At least one, each with at least one application.
    pub(crate) roots: Vec<Root>,
}

impl Layout {
    /// The error is a fault of the repository, worded for whoever must mend it.
    pub(crate) fn of(tree: &Tree) -> Result<Self, String> {
        let has_routes = |dir: &str| {
            ROUTE_FOLDERS.iter().any(|routes| tree.under(&format!("{dir}{routes}")).next().is_some())
        };
        let mut packages = Vec::new();
        for path in tree.paths().filter(|path| file_name(path) == "package.json") {
            let dir = path.trim_end_matches("package.json");
            match parse_json(tree.text(path).unwrap_or_default()) {
                Ok(manifest) => packages.push(Package { dir: dir.into(), manifest }),
                Err(cause) if dir.is_empty() || (has_routes(dir) && !is_sample(dir)) => {
                    return Err(format!("{path} is not valid JSON: {cause}"));
                }
                Err(_) => {}
            }
        }
        packages.sort_by(|a, b| a.dir.cmp(&b.dir));

        let mut by_root: BTreeMap<&str, (&Package, Vec<Package>)> = BTreeMap::new();
        for application in
            packages.iter().filter(|it| it.depends_on("next") && has_routes(&it.dir) && !is_sample(&it.dir))
        {
            let workspace = packages.iter().find(|package| workspace_of(tree, package)(application));
            let root = workspace.unwrap_or(application);
            by_root.entry(&root.dir).or_insert((root, Vec::new())).1.push(application.clone());
        }
        if by_root.is_empty() {
            return Err(
                "There is no Next.js application here. It needs a package.json that depends on `next`, \
                        with an app/ or pages/ folder beside it or under src/."
                    .into(),
            );
        }
        let root = |(package, applications)| Root::new(tree, package, &packages, applications);
        Ok(Self { roots: by_root.into_values().map(root).collect() })
    }

    pub(crate) fn applications(&self) -> impl Iterator<Item = &Package> {
        self.roots.iter().flat_map(|root| &root.applications)
    }

    pub(crate) fn packages(&self) -> impl Iterator<Item = &Package> {
        self.roots.iter().flat_map(Root::packages)
    }

    /// The application that is previewed and that packages are added to: the first by path.
    pub(crate) fn main(&self) -> (&Root, &Package) {
        (&self.roots[0], &self.roots[0].applications[0])
    }

    pub(crate) fn key(&self) -> String {
        self.roots.iter().map(|root| root.key.as_str()).collect::<Vec<_>>().join("_")
    }
}

fn is_sample(dir: &str) -> bool {
    dir.split('/').any(|folder| SAMPLE_FOLDERS.contains(&folder))
}

/// Tells whether a package belongs to the workspace that `root` declares.
fn workspace_of<'a>(tree: &Tree, root: &'a Package) -> impl Fn(&Package) -> bool + use<'a> {
    let pnpm: Option<Value> =
        tree.text(&root.path("pnpm-workspace.yaml")).and_then(|text| serde_norway::from_str(text).ok());
    let declared = pnpm.as_ref().unwrap_or(&root.manifest["workspaces"]);
    let patterns = declared["packages"].as_array().or(declared.as_array()).into_iter().flatten();
    let rules: Vec<_> = patterns
        .filter_map(|pattern| {
            let pattern = pattern.as_str()?;
            let glob = pattern.trim_start_matches('!').trim_start_matches("./").trim_end_matches('/');
            let matcher = GlobBuilder::new(glob).literal_separator(true).build().ok()?.compile_matcher();
            Some((matcher, !pattern.starts_with('!')))
        })
        .collect();
    move |package| {
        let Some(relative) = package.dir.strip_prefix(&root.dir).and_then(|dir| dir.strip_suffix('/')) else {
            return false;
        };
        rules.iter().rfind(|(matcher, _)| matcher.is_match(relative)).is_some_and(|(_, included)| *included)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEXT: &str = r#"{"dependencies": {"next": "16"}}"#;

    fn described(tree: &Tree) -> Vec<String> {
        let dirs =
            |packages: &[Package]| packages.iter().map(|it| it.dir.clone()).collect::<Vec<_>>().join(" ");
        let describe = |root: &Root| {
            let (members, applications) = (dirs(&root.members), dirs(&root.applications));
            format!("{:?} {:?} [{members}] [{applications}]", root.package.dir, root.manager)
        };
        Layout::of(tree).unwrap().roots.iter().map(describe).collect()
    }

    #[test]
    fn a_workspace_is_installed_as_one_and_an_outsider_by_itself() {
        let tree = Tree::from([
            ("package.json", "\u{feff}{}"),
            ("pnpm-workspace.yaml", "packages:\n  - 'apps/*'\n  - ./ui/\n  - '!apps/old'\n"),
            ("apps/web/package.json", NEXT),
            ("apps/web/src/app/page.tsx", ""),
            ("apps/old/package.json", NEXT),
            ("apps/old/pages/index.js", ""),
            ("ui/package.json", NEXT),
            ("examples/demo/package.json", "not json"),
            ("examples/demo/app/page.tsx", ""),
        ]);
        assert_eq!(
            described(&tree),
            [r#""" Pnpm [apps/web/ ui/] [apps/web/]"#, r#""apps/old/" Npm [] [apps/old/]"#]
        );
    }

    #[test]
    fn a_repository_that_cannot_be_built_is_told_why() {
        let fault = |tree| Layout::of(&tree).unwrap_err();
        assert!(fault(Tree::from([("package.json", NEXT)])).contains("no Next.js application"));
        assert!(fault(Tree::from([("package.json", "{,}")])).starts_with("package.json is not valid JSON"));
    }

    #[test]
    fn the_key_follows_dependencies_and_ignores_names_and_scripts() {
        let scaffold = shopwright_storefront::scaffold();
        let key_after = |from: &str, to: &str| {
            let mut tree = scaffold.clone();
            for path in ["package.json", "package-lock.json"] {
                tree.write(path, scaffold.text(path).unwrap().replacen(from, to, 2));
            }
            Layout::of(&tree).unwrap().key()
        };
        let key = Layout::of(&scaffold).unwrap().key();
        assert_eq!(key_after(r#""name": "shop""#, r#""name": "mugs""#), key);
        assert_eq!(key_after("next start", "next start -p 80"), key);
        assert_ne!(key_after("sha512-", "sha512-x"), key);
        assert_ne!(key_after(r#""react": ""#, r#""react": "^"#), key);
    }
}
