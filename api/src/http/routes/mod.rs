//! A file for each resource. Its handlers parse the request, call a feature, and answer.

mod account;
mod actions;
mod apps;
mod blocks;
mod consents;
mod data;
mod events;
mod game_stream;
mod games;
mod inbox;
mod lifecycle;
mod me;
mod oauth;
mod operations;
mod player_stream;
mod players;
mod record;
mod replay;
mod titles;
mod tokens;
mod webhooks;

pub(super) use oauth::{Issuer, OAuthRefusal};
pub(super) use player_stream::PlayerMessage;
pub(super) use players::RegistrationCode;
use utoipa_actix_web::service_config::ServiceConfig;

macro_rules! operations {
    ($($operation:path,)*) => {
        /// Feeds both the router and the OpenAPI document.
        pub(super) fn configure(config: &mut ServiceConfig) {
            config$(.service($operation))*;
        }

        #[cfg(test)]
        pub(super) const OPERATIONS: &[&dyn utoipa_actix_web::OpenApiFactory] = &[$(&$operation),*];
    };
}

// The router tries them in order, so the busiest come first.
operations! {
    actions::act,
    actions::list_actions,
    games::get_game,
    events::list_events,
    game_stream::stream_game,
    replay::replay,
    replay::get_picture,
    replay::list_scores,
    games::create_game,
    games::list_games,
    lifecycle::join,
    lifecycle::leave,
    lifecycle::add_bots,
    lifecycle::start,
    lifecycle::abort,
    lifecycle::resign,
    lifecycle::rematch,
    inbox::list_my_games,
    player_stream::stream_my_games,
    record::audit,
    record::export,
    record::get_receipt,
    record::get_luck,
    record::list_keys,
    players::register,
    players::find_players,
    players::get_profile,
    me::get_me,
    me::rename_me,
    me::delete_me,
    data::get_my_data,
    account::set_account,
    account::sign_in,
    account::recover,
    tokens::list_tokens,
    tokens::add_token,
    tokens::revoke_token,
    apps::list_apps,
    apps::revoke_app,
    blocks::list_blocks,
    blocks::block,
    blocks::unblock,
    consents::get_consent,
    consents::answer_consent,
    oauth::get_oauth_metadata,
    oauth::authorize,
    oauth::authorize_device,
    oauth::exchange_grant,
    oauth::revoke_oauth_token,
    webhooks::add_webhook,
    webhooks::list_webhooks,
    webhooks::remove_webhook,
    webhooks::enable_webhook,
    webhooks::test_webhook,
    webhooks::list_deliveries,
    titles::list_titles,
    titles::get_title,
    operations::get_health,
    operations::get_readiness,
    operations::get_metrics,
}
