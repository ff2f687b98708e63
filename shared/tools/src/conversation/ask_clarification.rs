use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_engine::Outcome;
use shopwright_protocol::{Card, Error, Question, Result, text};

use super::fitted;
use crate::{Access, Tool, Workbench};

const MAX_QUESTIONS: usize = 4;
const MAX_OPTIONS: usize = 6;

#[derive(Deserialize, JsonSchema)]
pub(super) struct AskClarification {
    /// One to four, the most important first.
    questions: Vec<Asked>,
}

#[derive(Deserialize, JsonSchema)]
struct Asked {
    question: String,
    /// Up to six short answers to pick from. The owner can always write their own.
    #[serde(default)]
    options: Vec<String>,
}

impl Tool for AskClarification {
    const NAME: &str = "ask_clarification";
    const DESCRIPTION: &str = "Ask the owner for what only they can know, when a wrong guess would waste the \
        work. Never ask what you can read or sensibly choose. Ends your turn; staged changes are kept for the answer.";
    const ACCESS: Access = Access::Plan;

    async fn run(self, _: &Workbench<'_>) -> Result<Outcome> {
        let has_too_many_options = self.questions.iter().any(|asked| asked.options.len() > MAX_OPTIONS);
        if !(1..=MAX_QUESTIONS).contains(&self.questions.len()) || has_too_many_options {
            let limits =
                format!("Ask 1 to {MAX_QUESTIONS} questions, each with at most {MAX_OPTIONS} options.");
            return Err(Error::invalid("bad_arguments", limits).hint("Keep the ones that matter most."));
        }
        let question = |asked: &Asked| {
            let options =
                asked.options.iter().map(|option| fitted("option", option, 200)).collect::<Result<_>>()?;
            Ok(Question { question: fitted("question", &asked.question, 500)?, options })
        };
        let questions = self.questions.iter().map(question).collect::<Result<Vec<_>>>()?;
        let outcome = Outcome::saying(format!("Asked {}", text::count(questions.len(), "question")));
        Ok(Outcome { card: Some(Card::Clarification { questions }), ..outcome })
    }
}
