//! What each of the two sandboxes allows, and what it does not.

use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::PermissionsExt, net::UnixListener},
    time::Duration,
};

use shopwright_gate::{
    Job, Network, Sandbox,
    sandbox::{Destination, Ending},
};

use crate::{both, toolchain};

async fn node(script: &str) -> Job {
    Job::new("node").args(["-e", script]).uses(&toolchain().node().await.unwrap())
}

/// A server of the test's own that answers "hello".
async fn greeter() -> std::net::SocketAddr {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(async || "hello")).into_future());
    address
}

fn processes_named(marker: &str) -> usize {
    let command_lines =
        fs::read_dir("/proc").unwrap().filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    command_lines.filter(|line| String::from_utf8_lossy(line).contains(marker)).count()
}

async fn until_gone(marker: &str) {
    let gone = async {
        while processes_named(marker) > 0 {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), gone).await.expect("a process outlived its job");
}

#[tokio::test]
async fn a_job_sees_its_own_folder_and_nothing_of_the_home_folder() {
    let home = tempfile::tempdir_in(std::env::home_dir().unwrap()).unwrap();
    let (secret, work, shared) =
        (home.path().join("secret"), home.path().join("work"), home.path().join("shared"));
    fs::write(&secret, "planted").unwrap();
    fs::create_dir(&work).unwrap();
    fs::create_dir(&shared).unwrap();
    fs::write(shared.join("library"), "intact").unwrap();
    std::os::unix::fs::symlink(&secret, work.join("link")).unwrap();

    for sandbox in both().await {
        sandbox.hand_over(home.path()).unwrap();
        let script =
            "cat ../secret link; echo x > ../shared/library; cat ../shared/library; id -u > made; env";
        let outcome = sandbox.run(Job::shell(script).write(&work).read(&shared).dir(&work)).await.unwrap();
        assert!(outcome.output.contains("intact"), "{}: {}", sandbox.name(), outcome.output);
        assert!(
            !outcome.output.contains("planted") && !outcome.output.contains("CARGO"),
            "{}",
            outcome.output
        );
        assert_ne!(fs::read_to_string(work.join("made")).unwrap().trim(), "0", "jobs never run as root");
        fs::remove_file(work.join("made")).unwrap();
    }
}

#[tokio::test]
async fn a_closed_network_holds_only_the_jobs_own_servers_and_its_doors() {
    let server = greeter().await;
    let folder = tempfile::tempdir().unwrap();
    let socket_file = folder.path().join("socket");
    let _listening = UnixListener::bind(&socket_file).unwrap();
    fs::set_permissions(&socket_file, fs::Permissions::from_mode(0o777)).unwrap();
    let script = format!(
        r#"const get = (port) => fetch("http://127.0.0.1:" + port).then((reply) => reply.text(), () => "refused");
        const own = require("http").createServer((_, reply) => reply.end("own")).listen(0, "127.0.0.1", async () => {{
          const file = await new Promise((done) =>
            require("net").connect({socket_file:?}, () => done("open")).on("error", () => done("refused")));
          console.log(await get({}), await get(own.address().port), await get(54321), file);
          process.exit();
        }});"#,
        server.port()
    );
    for sandbox in both().await {
        let job = async || node(&script).await.reach(54321, Destination::at(server));
        let closed = sandbox.run(job().await).await.unwrap();
        assert_eq!(closed.output.trim(), "refused own hello refused", "{}", sandbox.name());
        let open = sandbox.run(job().await.network(Network::Internet)).await.unwrap();
        assert_eq!(open.output.trim(), "hello own hello refused", "{}", sandbox.name());
    }
}

#[tokio::test]
async fn a_server_in_a_closed_network_is_reached_through_its_entrance() {
    for sandbox in both().await {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let job = node("require('http').createServer((_, reply) => reply.end('inside')).listen(3000)").await;
        let server = sandbox.spawn(job.env("PORT", "3000").serve(listener)).unwrap();
        assert_eq!(reqwest::get(&url).await.unwrap().text().await.unwrap(), "inside");
        server.signal("INT");
        assert_eq!(server.wait().await.ending, Ending::Failure);
    }
}

#[tokio::test]
async fn no_process_outlives_its_job() {
    let [bubblewrap, landlock] = both().await;
    for sandbox in [bubblewrap, landlock, Sandbox::unconfined(&toolchain())] {
        let marker = format!("600.{}", rand::random::<u32>());
        let daemon = format!("(setsid sh -c 'touch $HOME/up; exec sleep {marker}' >/dev/null 2>&1 &)");
        let start = format!("{daemon}; until [ -e $HOME/up ]; do sleep 0.05; done; echo started");

        assert!(sandbox.run(Job::shell(&start)).await.unwrap().succeeded());
        until_gone(&marker).await;

        let running = sandbox.spawn(Job::shell(&format!("{start}; sleep 600"))).unwrap();
        running.wait_for("started").await.unwrap();
        assert!(processes_named(&marker) >= 2);
        drop(running);
        until_gone(&marker).await;
    }
}

#[tokio::test]
async fn a_job_is_ended_at_its_limits() {
    let long = Duration::from_secs(600);
    for sandbox in both().await {
        let ending = async |job| sandbox.run(job).await.unwrap().ending;
        let hungry = node("const kept = Buffer.alloc(2e8, 1); setInterval(() => kept.length, 1000)").await;
        let endings = tokio::join!(
            ending(Job::shell("sleep 600").time_limit(Duration::from_millis(1))),
            ending(Job::shell("yes").time_limit(long)),
            ending(hungry.memory_limit(100 << 20)),
        );
        assert_eq!(endings, (Ending::OutOfTime, Ending::TooMuchOutput, Ending::OutOfMemory));

        let limits = sandbox.run(Job::shell("grep 'Max processes' /proc/self/limits")).await.unwrap().output;
        assert!(limits.split_whitespace().nth(2).unwrap().parse::<u32>().unwrap() < 20_000, "{limits}");
    }
}

#[tokio::test]
async fn an_unknown_sandbox_is_refused_with_the_known_ones() {
    let refusal = Sandbox::named(&toolchain(), "unconfined").await.unwrap_err();
    assert!(refusal.hint.contains("bubblewrap or landlock"), "{refusal}");
}
