//! Runs the project's own build command.

use std::fs;

use shopwright_protocol::{Result, Tree};

use crate::{
    Job, Outcome, Process,
    dependencies::{Fault, with_manager_settings},
    files,
    layout::{Layout, Package, Root},
    report, types,
    variables::Variables,
    workspace::{Workspace, short_hash},
};

/// A build that was killed can, rarely, leave a cache that the next one cannot read.
const DAMAGED_CACHE: [&str; 3] =
    ["Failed to open database", "Failed to restore", "unexpected Turbopack error"];

pub(crate) struct Build<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) tree: &'a Tree,
    pub(crate) layout: &'a Layout,
    pub(crate) variables: &'a Variables,
}

/// Fills the caches of the build and of the type check. A failure only leaves them emptier.
pub(crate) async fn warm_up(
    workspace: &Workspace,
    tree: &Tree,
    layout: &Layout,
    variables: &Variables,
) -> Result<()> {
    let build = Build { workspace, tree, layout, variables };
    if build.start_without_types().await?.wait().await.succeeded() {
        types::check(workspace, tree, layout.main().1).await?;
    }
    Ok(())
}

impl Build<'_> {
    /// Builds every application.
    pub(crate) async fn run(&self) -> Result<Result<(), Fault>> {
        for root in &self.layout.roots {
            // A workspace's own command builds its libraries first, and usually its applications too.
            let workspace_first = root.package.script("build").filter(|_| !root.members.is_empty());
            let mut packages = Vec::from_iter(workspace_first.map(|_| &root.package));
            packages.extend(&root.applications);
            for (index, package) in packages.into_iter().enumerate() {
                let is_built = index > 0 && workspace_first.is_some() && self.output_of(package).is_some();
                if !is_built && let Err(fault) = self.build(root, package).await? {
                    return Ok(Err(if package.dir.is_empty() {
                        fault
                    } else {
                        format!("In {}:\n{fault}", package.dir)
                    }));
                }
            }
        }
        Ok(self.left_output())
    }

    /// Whether the build is known to be `next build` alone, whose type check we can take over.
    pub(crate) fn is_plain(&self) -> bool {
        let (root, application) = self.layout.main();
        self.tree.is_on_scaffold()
            && self.tree.contains("tsconfig.json")
            && self.layout.packages().all(|package| package.dir.is_empty())
            && command(root, application) == "(next build\n)"
    }

    /// Starts a [plain](Self::is_plain) build that leaves its type check to the caller.
    pub(crate) async fn start_without_types(&self) -> Result<Process> {
        let (root, application) = self.layout.main();
        let machine = &self.workspace.machine;
        machine
            .sandbox
            .spawn(self.job(root, application).await?.preload(&machine.scripts.join("types-apart.cjs")))
    }

    async fn build(&self, root: &Root, package: &Package) -> Result<Result<(), Fault>> {
        let run = async || self.workspace.machine.sandbox.run(self.job(root, package).await?).await;
        let mut outcome = run().await?;
        if self.discard_damaged_cache(&outcome).await? {
            outcome = run().await?;
        }
        Ok(self.verdict(&outcome))
    }

    /// Whether the build failed on its cache, which is then gone.
    pub(crate) async fn discard_damaged_cache(&self, outcome: &Outcome) -> Result<bool> {
        if outcome.succeeded() || !DAMAGED_CACHE.iter().any(|sign| outcome.output.contains(sign)) {
            return Ok(false);
        }
        let caches: Vec<_> =
            self.layout.applications().filter_map(|it| self.workspace.find(&it.path(".next"))).collect();
        let discard = move |_: &Workspace| caches.iter().try_for_each(|cache| files::remove(cache));
        self.workspace.on_disk("discarding a build cache", discard).await.map(|()| true)
    }

    pub(crate) fn verdict(&self, outcome: &Outcome) -> Result<(), Fault> {
        if outcome.succeeded() {
            return Ok(());
        }
        let mut fault = report::failure(outcome, &self.workspace.inside("project"));
        if report::wanted_the_network(&outcome.output) {
            fault.push_str("\nA build has no network. Fetch this when the page is requested, or keep it in the repository.");
        }
        Err(fault)
    }

    /// A command that exits with success and builds nothing proves nothing.
    pub(crate) fn left_output(&self) -> Result<(), Fault> {
        match self.layout.applications().find(|application| self.output_of(application).is_none()) {
            Some(it) => Err(format!(
                "The build script in {} made no Next.js build. It must run `next build`.",
                it.path("package.json")
            )),
            None => Ok(()),
        }
    }

    /// The folder with an application's finished build: `.next/`, unless its configuration names another.
    pub(crate) fn output_of(&self, application: &Package) -> Option<String> {
        let others = fs::read_dir(self.workspace.find(&application.dir)?).ok()?;
        let others = others.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut folders =
            [".next".into()].into_iter().chain(others).map(|name| application.path(&format!("{name}/")));
        folders.find(|folder| self.workspace.find(&format!("{folder}BUILD_ID")).is_some())
    }

    async fn job(&self, root: &Root, package: &Package) -> Result<Job> {
        let mut job =
            self.workspace.job(package, &command(root, package)).env("npm_lifecycle_event", "build");
        if self.workspace.links_packages() {
            job = job.preload(&self.workspace.machine.scripts.join("linked.cjs"));
        }
        let job = self.variables.give_to(with_manager_settings(job, &self.workspace.inside("state/pnpm")));
        self.with_font_stubs(job, &root.applications[0]).await
    }

    async fn with_font_stubs(&self, job: Job, application: &Package) -> Result<Job> {
        let mentions = |(path, file): (&str, &shopwright_protocol::File)| {
            let text = file.text().filter(|text| text.contains("next/font/google"))?;
            Some((self.workspace.inside(&format!("project/{path}")), short_hash(text)))
        };
        let (sources, hashes): (Vec<_>, String) = self.tree.iter().filter_map(mentions).unzip();
        if sources.is_empty() {
            return Ok(job);
        }
        // Named after its sources, so that it is made once, and Turbopack notices a new one.
        let stubs = format!("state/fonts-{}.js", short_hash(&hashes));
        if files::within(&self.workspace.guest(), &stubs).is_none() {
            let machine = &self.workspace.machine;
            let write = self
                .workspace
                .job(application, r#"exec node "$0" "$@""#)
                .arg(machine.scripts.join("fonts.cjs"));
            machine.sandbox.run(write.arg(self.workspace.inside(&stubs)).args(sources)).await?;
        }
        Ok(job.env("NEXT_FONT_GOOGLE_MOCKED_RESPONSES", self.workspace.inside(&stubs)))
    }
}

/// The scripts that an install and then `npm run build` would run, without the cost of starting npm.
fn command(root: &Root, package: &Package) -> String {
    let is_application = root.applications.iter().any(|application| application.dir == package.dir);
    let build = package.script("build").or(is_application.then_some("next build"));
    let scripts =
        [package.script("postinstall"), package.script("prebuild"), build, package.script("postbuild")];
    scripts.into_iter().flatten().map(|script| format!("({script}\n)")).collect::<Vec<_>>().join(" && ")
}
