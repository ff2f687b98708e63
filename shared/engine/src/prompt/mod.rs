//! What the model is told. The fixed words come first, so that providers can cache them across runs.

mod map;

use std::fmt::Write;

use shopwright_protocol::{Mode, ToolSpec, Tree, text};

pub use self::map::map;
use crate::Limits;

const REPAIR_ERROR_BYTES: usize = 12_000;

/// What is known of this shop and this thread.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub store_info: Option<String>,
    pub preferences: Vec<String>,
    pub goal: Option<String>,
    /// The names of the variables that the owner has set for the site.
    pub secrets: Vec<String>,
    /// What the model last asked, when the new message is the owner's reply.
    pub questions: Vec<String>,
    /// Shown only in Plan mode, where the owner may want it revised. Other modes get a plan by its being accepted.
    pub plan: Option<String>,
}

pub fn system(mode: Mode, tools: &[ToolSpec], context: &Context, repository: &Tree) -> String {
    let parts: &[&str] = match mode {
        Mode::Ask => &[include_str!("ask.md")],
        Mode::Plan => &[include_str!("plan.md")],
        Mode::Build => &[include_str!("build.md")],
        Mode::Agent => &[include_str!("build.md"), include_str!("agent.md")],
    };
    let mut prompt = format!("{}\n{}", include_str!("common.md"), parts.join("\n"));
    if !mode.writes() {
        let names: Vec<&str> = tools.iter().map(|tool| tool.name.as_str()).collect();
        let _ = writeln!(prompt, "\nThis list of your tools is complete: {}.", names.join(", "));
    }
    let preferences =
        context.preferences.iter().map(|rule| format!("- {rule}")).collect::<Vec<_>>().join("\n");
    let blocks = [
        ("store_info", context.store_info.as_deref().unwrap_or_default()),
        ("preferences", &preferences),
        ("environment_variables", &context.secrets.join(" ")),
        ("goal", context.goal.as_deref().unwrap_or_default()),
        ("your_last_questions", &context.questions.join("\n")),
        ("your_last_plan", context.plan.as_deref().filter(|_| mode == Mode::Plan).unwrap_or_default()),
        ("repository", &map(repository)),
    ];
    for (tag, body) in blocks.into_iter().filter(|(_, body)| !body.is_empty()) {
        let _ = write!(prompt, "\n<{tag}>\n{}\n</{tag}>\n", text::inside_tag(body));
    }
    prompt
}

/// The message that opens a repair round. The first errors are usually the cause of the rest.
pub(crate) fn repair(errors: &[String], round: u32, limits: &Limits) -> String {
    let errors = text::inside_tag(&errors.join("\n\n"));
    format!(
        "This is from Shopwright's checks, not from the owner. Your changes are still staged, but they \
         failed, so nothing has been committed.\n\n<errors>\n{}\n</errors>\n\n\
         Repair round {round} of {}; you have {} turns. Mend the cause, without switching a check off, hiding \
         an error or dropping what was asked for. Then tell the owner in one short sentence what you mended, \
         without repeating your summary. The checks run again when you stop calling tools.",
        text::head(&errors, REPAIR_ERROR_BYTES),
        limits.repair_rounds,
        limits.repair_turns,
    )
}
