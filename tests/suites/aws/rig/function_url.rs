//! cargo-lambda's function URL, which really streams. ministack's buffers.

use shopwright_tests::Api;

use crate::{Daemon, Deployed, Function, command, installed, process::free_port, repository};

pub struct FunctionUrl {
    port: u16,
    _daemon: Daemon,
}

impl FunctionUrl {
    /// Requests wait until a chat process is started behind it.
    pub async fn start(stack: &Deployed) -> Self {
        let port = free_port();
        let mut watch = command(installed("sam", "cargo-lambda"), stack.aws.wiretap.url());
        watch.args(["lambda", "watch", "--only-lambda-apis", "-A", "127.0.0.1", "-P", &port.to_string()]);
        Self { port, _daemon: Daemon::start(watch.current_dir(repository())).listening(port).await }
    }

    pub fn start_chat(&self, stack: &Deployed, chat: &Function) -> Daemon {
        let mut command = stack.as_function(&chat.binary, chat);
        command.env("AWS_LAMBDA_RUNTIME_API", format!("http://127.0.0.1:{}/.rt/shopwright-chat", self.port));
        Daemon::start(command.envs([
            ("AWS_LAMBDA_FUNCTION_NAME", "shopwright-chat"),
            ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "512"),
            ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
        ]))
    }

    pub fn client(&self, key: &str) -> Api {
        Api::new(&format!("http://127.0.0.1:{}/lambda-url/shopwright-chat", self.port), key)
    }
}
