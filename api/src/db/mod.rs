//! Postgres: connections, migrations, shared statements, and the private server. It imports no
//! other folder, and knows the features' tables only to distribute them.

mod batch;
mod connect;
pub mod distribute;
mod error;
pub mod lease;
mod placement;
mod pool;
pub mod private;
mod schema;
mod standby;
mod time;
mod transaction;

pub use batch::{Batcher, Lookup};
pub use connect::Target;
pub use error::{Error, Result};
pub use placement::{Placement, WorkerId};
pub use pool::{Db, Query, TIMEOUT};
pub use schema::open;
pub use time::{COMMIT_LAG_MS, StoredTime, now};
pub use transaction::Transaction;

/// The unit variant with this stored name.
pub fn named<T: serde::de::DeserializeOwned>(name: String) -> Result<T> {
    serde_json::from_value(name.into()).map_err(|error| Error::Failed(error.to_string()))
}
