//! JSON logs, and CloudWatch metrics that travel in them.

use serde_json::{Map, Value, json};
use shopwright_storage::unix_millis;
use tracing::{
    Event, Subscriber,
    field::{Field, Visit},
};
use tracing_subscriber::{EnvFilter, Layer, filter::filter_fn, fmt, layer::Context, prelude::*};

/// An event with this target is also a set of metrics: its numbers are the values, its strings the dimensions.
const METRICS_TARGET: &str = "metrics";

/// Writes one JSON object a line to stdout, with the fields of every span around the event.
pub fn init_logs() {
    let wanted = std::env::var("RUST_LOG").unwrap_or_else(|_| "info".to_owned());
    let lines = fmt::layer().json().flatten_event(true).with_current_span(false).with_span_list(true);
    tracing_subscriber::registry()
        .with(lines.with_filter(EnvFilter::new(wanted)))
        .with(Metrics.with_filter(filter_fn(|event| event.target() == METRICS_TARGET)))
        .init();
}

struct Metrics;

impl<S: Subscriber> Layer<S> for Metrics {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        let stack = std::env::var("SHOPWRIGHT_STACK").unwrap_or_default();
        println!("{}", embedded_metrics(fields.0, &stack));
    }
}

#[derive(Default)]
struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_u64(&mut self, field: &Field, value: u64) {
        self.0.insert(field.name().to_owned(), value.into());
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.0.insert(field.name().to_owned(), value.into());
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name().to_owned(), value.into());
    }

    /// The message, and anything else that is only for people to read.
    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}

/// CloudWatch's embedded metric format, which needs no API call and no permission beyond logging.
fn embedded_metrics(mut fields: Map<String, Value>, stack: &str) -> Value {
    let named = |is_wanted: fn(&Value) -> bool| fields.iter().filter(move |(_, value)| is_wanted(value));
    let unit = |name: &str| if name.ends_with("_ms") { "Milliseconds" } else { "Count" };
    let metrics: Vec<_> =
        named(Value::is_number).map(|(name, _)| json!({"Name": name, "Unit": unit(name)})).collect();
    let dimensions: Vec<_> = named(Value::is_string).map(|(name, _)| name).collect();
    let directive = json!({
        "Timestamp": unix_millis(),
        "CloudWatchMetrics": [
            {"Namespace": format!("Shopwright/{stack}"), "Dimensions": [dimensions], "Metrics": metrics},
        ],
    });
    fields.insert("_aws".to_owned(), directive);
    fields.into()
}
