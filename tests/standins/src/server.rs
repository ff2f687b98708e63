//! Serves a router on 127.0.0.1, in the clear or under a certificate made on the spot.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use axum::Router;
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::{
    net::{TcpListener, TcpStream},
    task::AbortHandle,
};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

/// Stops accepting connections when dropped.
pub struct Server {
    pub address: SocketAddr,
    /// With no slash at its end.
    pub url: String,
    task: AbortHandle,
}

impl Server {
    pub async fn start(router: Router) -> Self {
        let (listener, address) = bind().await;
        let task = tokio::spawn(axum::serve(listener, router).into_future());
        Self { address, url: format!("http://{address}"), task: task.abort_handle() }
    }

    pub async fn start_tls(router: Router, authority: &Authority) -> Self {
        let (listener, address) = bind().await;
        let listener = TlsListener { listener, acceptor: authority.acceptor() };
        let task = tokio::spawn(axum::serve(listener, router).into_future());
        Self { address, url: format!("https://{address}"), task: task.abort_handle() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn bind() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
    let address = listener.local_addr().expect("a bound address");
    (listener, address)
}

/// A folder with a certificate authority, and a certificate for 127.0.0.1 that it signed.
pub struct Authority(pub PathBuf);

impl Authority {
    pub fn create(folder: &Path) -> Self {
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
        for rest in [
            "-subj /CN=authority -keyout ca.key -out ca.pem",
            "-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        ] {
            let arguments = request.split(' ').chain(rest.split(' '));
            let output =
                Command::new("openssl").args(arguments).current_dir(folder).output().expect("openssl");
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        Self(folder.to_owned())
    }

    /// The value of `SSL_CERT_FILE` that makes a process trust this authority.
    pub fn certificate(&self) -> PathBuf {
        self.0.join("ca.pem")
    }

    fn acceptor(&self) -> TlsAcceptor {
        let certificate = CertificateDer::from_pem_file(self.0.join("server.pem")).expect("a certificate");
        let key = PrivateKeyDer::from_pem_file(self.0.join("server.key")).expect("a key");
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .expect("TLS versions")
            .with_no_client_auth()
            .with_single_cert(vec![certificate], key);
        Arc::new(config.expect("a matching key")).into()
    }
}

struct TlsListener {
    listener: TcpListener,
    acceptor: TlsAcceptor,
}

impl axum::serve::Listener for TlsListener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (stream, peer) = axum::serve::Listener::accept(&mut self.listener).await;
            if let Ok(stream) = self.acceptor.accept(stream).await {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}
