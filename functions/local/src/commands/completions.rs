use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, output::print};

/// Print the script that completes this program's commands in a shell
#[derive(clap::Args)]
pub(crate) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> ExitCode {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "shopwright", &mut script);
        print(String::from_utf8_lossy(&script));
        ExitCode::SUCCESS
    }
}
