//! Gives a workspace the `node_modules` that its lockfiles describe: the scaffold's if they fit, or else its own.

use shopwright_protocol::{Result, Tree};

use crate::{
    dependencies::{Fault, install, pnpm_for, record},
    layout::{Layout, Manager},
    scaffold::SharedScaffold,
    workspace::Workspace,
};

pub(crate) async fn packages(
    workspace: &mut Workspace,
    tree: &Tree,
    layout: &Layout,
) -> Result<Result<(), Fault>> {
    let is_shop = tree.is_on_scaffold() && layout.main().1.dir.is_empty();
    if layout.main().0.manager == Manager::Npm && (SharedScaffold::fits(layout) || is_shop) {
        let scaffold = SharedScaffold::get(&workspace.machine).await?;
        scaffold.seed(workspace).await?;
        if SharedScaffold::fits(layout) {
            return scaffold.lend_to(workspace).await.map(Ok);
        }
        if !workspace.installed().contains_key("") {
            // A shop that added a package then fetches only that.
            scaffold.copy_to(workspace).await?;
            record(workspace, "", Some("npm-scaffold".into())).await?;
        }
    }
    for root in &layout.roots {
        if root.manager == Manager::Pnpm {
            workspace.add_pnpm(pnpm_for(&workspace.machine.toolchain, tree, root).await?);
        }
        let is_current = workspace.installed().get(&root.package.dir) == Some(&root.key)
            && workspace.find(&root.package.path("node_modules")).is_some();
        if !is_current && let Err(fault) = install(workspace, root).await? {
            return Ok(Err(fault));
        }
    }
    Ok(Ok(()))
}
