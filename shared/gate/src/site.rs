//! A built site that keeps running in the sandbox: a preview, or the embedded host.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use shopwright_protocol::{Context, Error, Result, Tree};

use crate::{
    LocalBuilder, Process, build::Build, eviction, layout::Layout, provide, render::server, report,
    sandbox::Destination, variables::Variables, workspace::Workspace,
};

#[derive(Clone, Debug)]
pub struct Site {
    /// Whose build cache to use. A second site of the same name waits until the first is dropped.
    pub name: String,
    pub tree: Tree,
    /// For the build and the server. `NEXT_PUBLIC_SITE_URL` defaults to the site's own address.
    pub variables: Vec<(String, String)>,
    /// The one server on this machine that the site may reach.
    pub backend: Option<SocketAddr>,
    /// On 127.0.0.1. With 0, any that is free.
    pub port: u16,
}

/// Dropping it stops the site.
pub struct RunningSite {
    address: SocketAddr,
    server: Process,
    _workspace: Workspace,
}

impl RunningSite {
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Waits until the server stops by itself.
    pub async fn ended(&self) {
        self.server.wait().await;
    }
}

impl LocalBuilder {
    /// Builds the tree's main application, and starts it.
    pub async fn serve(&self, site: Site) -> Result<RunningSite> {
        let failed =
            |fault| Error::invalid("build_failed", fault).hint("Mend the site's code, then try again.");
        let tree = &site.tree.without_secrets();
        let layout = &Layout::of(tree).map_err(failed)?;
        let mut workspace = self.workspace(&format!("site {}", site.name)).await?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, site.port)).map_err(|cause| {
            Error::conflict("port_in_use", format_args!("Port {} cannot be used: {cause}", site.port))
                .hint("Stop what is listening there, or choose another port.")
        })?;
        let address = listener.local_addr().context("reading the site's address")?;
        let own_url = ("NEXT_PUBLIC_SITE_URL".into(), format!("http://{address}"));
        let variables = &Variables {
            values: [own_url].into_iter().chain(site.variables).collect(),
            backend: site.backend.map(|backend| (backend.port(), Destination::at(backend))),
        };

        let _turn = self.turn_to_build().await?;
        workspace.sync(tree, layout).await?;
        provide::packages(&mut workspace, tree, layout).await?.map_err(failed)?;
        let build = Build { workspace: &workspace, tree, layout, variables };
        build.run().await?.map_err(failed)?;
        let job = server::job(&build, layout.main().1, listener, address.port())?;
        let server = workspace.machine.sandbox.spawn(job)?;
        if server.wait_for(server::READY).await.is_err() {
            return Err(failed(report::failure(&server.wait().await, &workspace.inside("project"))));
        }
        eviction::after_use(&workspace, &self.tidying);
        Ok(RunningSite { address, server, _workspace: workspace })
    }
}
