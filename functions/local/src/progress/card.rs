//! A card in words.

use shopwright_protocol::{Card, Question, text};

pub(super) fn describe(card: &Card) -> String {
    let lines: Vec<String> = match card {
        Card::Clarification { questions } => questions.iter().flat_map(numbered).collect(),
        Card::Plan { title, plan } => vec![title.clone(), plan.clone()],
        Card::Automation { name, schedule, time_zone, message } => {
            vec![format!("{name}, at `{schedule}` in {time_zone}:"), message.clone()]
        }
        Card::Approval { title, reasons, sql, rows } => {
            let at_stake = rows
                .iter()
                .map(|it| format!("At stake in {}: {}", it.table, text::count(it.count as usize, "row")));
            [title].into_iter().chain(reasons).chain(sql).cloned().chain(at_stake).collect()
        }
    };
    lines.join("\n").replace('\n', "\n  ")
}

fn numbered(Question { question, options }: &Question) -> impl Iterator<Item = String> {
    let options = options.iter().zip(1..).map(|(option, number)| format!("  {number}. {option}"));
    [question.clone()].into_iter().chain(options)
}
