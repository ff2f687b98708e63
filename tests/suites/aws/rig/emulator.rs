//! One function under the runtime emulator that `sam local invoke` uses.

use serde_json::Value;

use crate::{
    Daemon, Deployed, Function,
    process::{free_port, packages},
};

pub struct Emulator {
    pub daemon: Daemon,
    port: u16,
}

impl Emulator {
    pub async fn start(stack: &Deployed, function: &Function) -> Self {
        let (port, runtime_port) = (free_port(), free_port());
        let emulator = packages("sam").join("samcli/local/rapid/aws-lambda-rie-x86_64");
        let mut command = stack.as_function(emulator, function);
        command.arg("--runtime-interface-emulator-address").arg(format!("127.0.0.1:{port}"));
        command.arg("--runtime-api-address").arg(format!("127.0.0.1:{runtime_port}"));
        command.arg(&function.binary);
        Self { daemon: Daemon::start(&mut command).listening(port).await, port }
    }

    /// The answer, after the prelude if it was streamed.
    pub async fn invoke(&self, event: &Value) -> String {
        let url = format!("http://127.0.0.1:{}/2015-03-31/functions/function/invocations", self.port);
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        let answer = http.post(url).json(event).send().await.unwrap().text().await.unwrap();
        answer.rsplit('\0').next().unwrap().trim().to_owned()
    }
}
