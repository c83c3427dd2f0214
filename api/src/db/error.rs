//! How a statement can fail, sorted by what its caller may conclude.

use sqlx::postgres::{PgDatabaseError, PgSeverity};

/// The SQLSTATE classes of faults that go away: read-only, sign-in, unknown database, rollback,
/// resources, locks and the operating system.
const TRANSIENT_CLASSES: [&str; 7] = ["25", "28", "3D", "40", "53", "55", "58"];
/// Connection, and shutdown or cancellation. A Citus coordinator reports its workers' as errors.
const INTERRUPTED_CLASSES: [&str; 2] = ["08", "57"];
const LOCK_NOT_AVAILABLE: &str = "55P03";

/// The SQLSTATEs of a prepared statement that another session has, or that this one has lost.
const SHARED_SESSION: [&str; 2] = ["42P05", "26000"];
pub(super) const SESSION_MODE: &str =
    "a pooler such as PgBouncer must be in session mode, not in transaction mode";

pub type Result<T> = std::result::Result<T, Error>;

/// Each holds only a message, since the detail of a database error can quote a row, seed and all.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A write may or may not have been committed.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// The server answers, but it lost a worker or the statement was cancelled. A worker may or may
    /// not have committed a write.
    #[error("a statement was interrupted: {0}")]
    Interrupted(String),
    /// The statement changed nothing, and may work later.
    #[error("the database refused a statement: {0}")]
    Refused(String),
    /// The statement changed nothing, because it waited too long for a lock.
    #[error("a table or row is locked: {0}")]
    Locked(String),
    /// The statement changed nothing, and would fail again.
    #[error("a statement failed: {0}")]
    Failed(String),
    #[error("too many statements are waiting for the database")]
    Overloaded,
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{ColumnDecode, Decode, Encode};
        let message = error.to_string();
        match error.as_database_error().and_then(|it| it.try_downcast_ref::<PgDatabaseError>()) {
            // Anything worse than an ERROR ends the connection, and can follow the commit.
            Some(fault) if fault.severity() != PgSeverity::Error => Self::Unavailable(message),
            Some(fault) if fault.code() == LOCK_NOT_AVAILABLE => Self::Locked(message),
            Some(fault) if INTERRUPTED_CLASSES.iter().any(|it| fault.code().starts_with(it)) => {
                Self::Interrupted(message)
            }
            Some(fault) if TRANSIENT_CLASSES.iter().any(|it| fault.code().starts_with(it)) => {
                Self::Refused(message)
            }
            Some(fault) if SHARED_SESSION.contains(&fault.code()) => {
                Self::Failed(format!("{message} ({SESSION_MODE})"))
            }
            Some(_) => Self::Failed(message),
            None if matches!(error, ColumnDecode { .. } | Decode(_) | Encode(_)) => {
                Self::Failed(message)
            }
            None => Self::Unavailable(message),
        }
    }
}

impl From<tokio::time::error::Elapsed> for Error {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::Unavailable("it did not answer in time".to_owned())
    }
}
