//! The benchmarks' message. At 20 turns it has 4,300 text deltas and 57 reads of 8 KB.

use serde_json::json;

use crate::Turn;

pub struct Review {
    pub turns: usize,
}

impl Review {
    /// What each file holds.
    pub fn source() -> String {
        "export const label = \"A line of source code, as a model reads it\";\n".repeat(123)
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        (1..self.turns).flat_map(read_in)
    }

    pub fn script(&self) -> impl Iterator<Item = Turn> {
        let words = |count: usize| (0..count).map(|word| format!("w{word:03} ")).collect::<String>();
        let reading = move |turn| {
            read_in(turn)
                .fold(Turn::say(&words(200)), |turn, path| turn.and("read_file", json!({"path": path})))
        };
        (1..self.turns).map(reading).chain([Turn::say(&words(500))])
    }
}

fn read_in(turn: usize) -> impl Iterator<Item = String> {
    (0..3).map(move |file| format!("src/t{turn}/f{file}.ts"))
}
