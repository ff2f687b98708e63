//! The list of tools. Its order is the order in which a model is shown them.

use shopwright_protocol::{Error, Mode, Result, ToolSpec, text};

use crate::{Definition, conversation, crawl, database, files, live, site, store};

static AREAS: &[&[Definition]] = &[
    &files::TOOLS,
    &database::TOOLS,
    &site::TOOLS,
    &store::TOOLS,
    &crawl::TOOLS,
    &conversation::TOOLS,
    &live::TOOLS,
];

pub fn allowed(mode: Mode) -> impl Iterator<Item = &'static Definition> {
    AREAS.iter().copied().flatten().filter(move |tool| tool.access.is_allowed_in(mode))
}

pub fn specs(mode: Mode) -> Vec<ToolSpec> {
    allowed(mode).map(|tool| tool.spec().clone()).collect()
}

/// The server, not the prompt, is what keeps a mode to its tools.
pub fn find(name: &str, mode: Mode) -> Result<&'static Definition> {
    allowed(mode).find(|tool| tool.name == name).ok_or_else(|| {
        let names: Vec<&str> = allowed(mode).map(|tool| tool.name).collect();
        Error::not_found(
            "no_such_tool",
            format_args!("There is no tool {:?} in {mode} mode.", text::head(name, 80)),
        )
        .hint(format_args!("The tools are: {}.", names.join(", ")))
    })
}
