//! What `/metrics` reports. `docs/operations.md` lists it.

use std::sync::LazyLock;

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub struct RequestLabels {
    pub method: &'static str,
    /// The route's pattern, never the path that was asked for.
    pub route: String,
    pub status: u16,
}

type Label = [(&'static str, &'static str); 1];

pub struct Metrics {
    pub requests: Family<RequestLabels, Histogram, fn() -> Histogram>,
    pub events: Counter,
    pub commits: Histogram,
    pub lost_races: Counter,
    pub log_reads: Counter,
    pub damaged_games: Counter,
    pub followers: Gauge,
    bot_backlog: Gauge,
    pub jobs_ready: Family<Label, Gauge>,
    pub jobs_set_aside: Family<Label, Gauge>,
    pub deliveries: Family<Label, Counter>,
    pub mails: Family<Label, Counter>,
    pub pushes: Family<Label, Counter>,
    pub dropped_notices: Counter,
    pub database_up: Gauge,
    pub appends_up: Gauge,
    registry: Registry,
}

pub static METRICS: LazyLock<Metrics> = LazyLock::new(|| {
    fn seconds() -> Histogram {
        Histogram::new(exponential_buckets(0.0005, 3.0, 10))
    }
    fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
        registry.register(name, help, metric.clone());
        metric
    }
    /// Each starts at zero, or else an alert on its increase would miss the first attempt.
    fn attempts() -> Family<Label, Counter> {
        let by_result = Family::default();
        for result in ["delivered", "failed"] {
            drop(by_result.get_or_create(&[("result", result)]));
        }
        by_result
    }
    let mut registry = Registry::with_prefix("fogwood");
    let r = &mut registry;
    let requests = Family::new_with_constructor(seconds as fn() -> Histogram);
    Metrics {
        requests: add(
            r,
            "http_request_duration_seconds",
            "Time to the head of each answer",
            requests,
        ),
        events: add(r, "events", "Events that this node appended", Counter::default()),
        commits: add(
            r,
            "commit_duration_seconds",
            "Time to commit each batch of appends",
            seconds(),
        ),
        lost_races: add(
            r,
            "lost_races",
            "Appends that had to be decided again",
            Counter::default(),
        ),
        log_reads: add(r, "log_reads", "Reads of stored events", Counter::default()),
        damaged_games: add(
            r,
            "damaged_games",
            "Logs that this node found damaged",
            Counter::default(),
        ),
        followers: add(r, "followers", "Open streams and long polls", Gauge::default()),
        bot_backlog: add(r, "bot_backlog", "Games that wait for a bot's turn", Gauge::default()),
        jobs_ready: add(r, "jobs_ready", "Jobs that wait for their turn", Family::default()),
        jobs_set_aside: add(r, "jobs_set_aside", "Jobs that kept failing", Family::default()),
        deliveries: add(r, "webhook_attempts", "Webhook attempts, by result", attempts()),
        mails: add(r, "mail_attempts", "Attempts to send a mail, by result", attempts()),
        pushes: add(r, "push_attempts", "Attempts to push, by result", attempts()),
        dropped_notices: add(
            r,
            "webhook_notices_dropped",
            "Notices dropped from a full backlog",
            Counter::default(),
        ),
        database_up: add(
            r,
            "database_up",
            "Whether the database answered its latest pulse",
            Gauge::default(),
        ),
        appends_up: add(r, "appends_up", "Whether a move could be stored", Gauge::default()),
        registry,
    }
});

impl Metrics {
    /// Everything, in Prometheus's text format, version 0.0.4.
    pub fn text(&self) -> Result<String, std::fmt::Error> {
        let ready = |kind| self.jobs_ready.get_or_create(&[("kind", kind)]).get();
        self.bot_backlog.set(ready("bot") + ready("bots_alone"));
        let mut text = String::new();
        prometheus_client::encoding::prometheus_text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
