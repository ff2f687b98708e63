//! The tools for the shop's rows.

mod answer_analytics;
mod execute_store_action;
mod photos;
mod schema;
mod staging;

use crate::Definition;

pub(crate) static TOOLS: [Definition; 2] = [
    Definition::of::<execute_store_action::ExecuteStoreAction>(),
    Definition::of::<answer_analytics::AnswerAnalytics>(),
];
