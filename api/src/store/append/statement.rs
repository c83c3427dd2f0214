//! The statement for a batch of appends. Postgres prepares every table and index that a statement
//! names, whether or not a row reaches it, so a batch gets only the parts that it has rows for.

use std::sync::OnceLock;

/// The side effects that a batch has, besides its heads and events.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub births: bool,
    pub listings: bool,
    pub notices: bool,
}

impl Parts {
    /// Whether the statement takes the side effects' parameters, which come all or none.
    pub fn any(self) -> bool {
        self.births || self.listings || self.notices
    }

    /// It gives the games that won their races, and those for which deliveries were queued.
    pub fn statement(self) -> &'static str {
        static MADE: [[[OnceLock<String>; 2]; 2]; 2] =
            [const { [const { [const { OnceLock::new() }; 2] }; 2] }; 2];
        let Self { births, listings, notices } = self;
        MADE[usize::from(births)][usize::from(listings)][usize::from(notices)].get_or_init(|| {
            [
                include_str!("heads.sql"),
                if births { include_str!("births.sql") } else { "won AS (TABLE moved)," },
                if listings { include_str!("listings.sql") } else { "" },
                if notices { include_str!("notices.sql") } else { "" },
                include_str!("events.sql"),
                "SELECT ARRAY(TABLE won), ",
                if notices { "ARRAY(TABLE queued)" } else { "'{}'::uuid[]" },
            ]
            .concat()
        })
    }
}
