//! Puts the features together, for the server and for the operator's commands.

use std::sync::Arc;
use std::time::Duration;

use crate::accounts::Accounts;
use crate::chat::Chat;
use crate::db::Db;
use crate::games::Games;
use crate::jobs::Jobs;
use crate::leagues::{self, Ratings, Tournaments};
use crate::live::{Live, Topic};
use crate::lobby::Lobby;
use crate::notices::mail::Mailer;
use crate::notices::{self, Channels, Sender};
use crate::people::People;
use crate::record::Reviews;

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub enforce_quotas: bool,
    pub allow_private_webhooks: bool,
}

#[derive(Clone)]
pub struct Node {
    pub db: Db,
    pub live: Arc<Live>,
    pub accounts: Arc<Accounts>,
    pub games: Arc<Games>,
    pub chat: Arc<Chat>,
    pub lobby: Arc<Lobby>,
    pub channels: Arc<Channels>,
    pub reviews: Arc<Reviews>,
    pub ratings: Arc<Ratings>,
    pub tournaments: Arc<Tournaments>,
    pub people: Arc<People>,
}

impl Node {
    pub fn new(db: Db, settings: Settings) -> Self {
        // Nearly every request reads by key, and must not queue behind lists and logs to do so.
        // Planning such a read takes longer than running it, so it is planned once.
        let lookups = db.separate_pool(2, "SET plan_cache_mode = force_generic_plan");
        let (live, jobs) = (Arc::<Live>::default(), Arc::new(Jobs::new(&db)));
        let accounts =
            Arc::new(Accounts::new(db.clone(), &lookups, live.clone(), settings.enforce_quotas));
        let channels = Arc::new(Channels::new(
            db.clone(),
            lookups.clone(),
            accounts.clone(),
            jobs.clone(),
            settings.allow_private_webhooks,
        ));
        let follow_ups = vec![notices::follow_ups(channels.clone()), leagues::follow_ups()];
        let games = Arc::new(Games::new(
            db.clone(),
            &lookups,
            accounts.clone(),
            jobs.clone(),
            live.clone(),
            follow_ups,
        ));
        let reviews = Arc::new(Reviews {
            db: db.clone(),
            accounts: accounts.clone(),
            games: games.clone(),
            jobs: jobs.clone(),
        });
        let ratings = Arc::new(Ratings {
            db: db.clone(),
            accounts: accounts.clone(),
            games: games.clone(),
            jobs: jobs.clone(),
        });
        let tournaments = Arc::new(Tournaments {
            db: db.clone(),
            accounts: accounts.clone(),
            games: games.clone(),
            ratings: ratings.clone(),
            jobs: jobs.clone(),
            live: live.clone(),
            locks: Default::default(),
        });
        let chat = Arc::new(Chat {
            db: db.clone(),
            accounts: accounts.clone(),
            games: games.clone(),
            jobs,
            live: live.clone(),
        });
        let lobby = Arc::new(Lobby::new(db.clone(), accounts.clone(), games.clone(), chat.clone()));
        let people = Arc::new(People {
            accounts: accounts.clone(),
            games: games.clone(),
            chat: chat.clone(),
            lobby: lobby.clone(),
            channels: channels.clone(),
            reviews: reviews.clone(),
            tournaments: tournaments.clone(),
        });
        Self {
            db,
            live,
            accounts,
            games,
            chat,
            lobby,
            channels,
            reviews,
            ratings,
            tournaments,
            people,
        }
    }

    /// Starts what a server does unasked. None of it leaves work half done, so it needs no stopping.
    pub async fn start(
        &self,
        public_url: &str,
        open_games_last: Duration,
        mailer: Option<Mailer>,
    ) -> anyhow::Result<()> {
        self.games.pulse().await?;
        self.games.start_workers(open_games_last)?;
        self.reviews.start()?;
        self.ratings.start_worker();
        self.tournaments.start_worker();
        let Self { db, live, accounts, games, chat, lobby, channels, tournaments, .. } =
            self.clone();
        Sender::start(channels, (games.clone(), lobby.clone(), chat.clone()), mailer, public_url)?;
        tokio::spawn(async move {
            tokio::join!(
                games.keep_time(|| live.is_stopping()),
                live.exchange_hints(&db),
                live.poll(Topic::game, |ids, _| games.versions(ids)),
                live.poll(Topic::player, |ids, window| lobby.versions(ids, window)),
                live.poll(Topic::player, |ids, _| accounts.keep_online(ids)),
                live.poll(Topic::game, |ids, window| chat.versions(ids, window)),
                live.poll(Topic::player, |ids, window| chat.versions_for(ids, window)),
                live.poll(Topic::tournament, |ids, _| tournaments.versions(ids)),
                live.poll(Topic::token, |ids, _| accounts.revoked(ids)),
            )
        });
        Ok(())
    }
}
