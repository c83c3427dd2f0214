//! A file for each resource. Its handlers parse the request, call a feature, and answer.

mod absence;
mod account;
mod actions;
mod apps;
mod archive;
mod blocks;
mod consents;
mod data;
mod email;
mod events;
mod game_stream;
mod games;
mod holiday;
mod imports;
mod inbox;
mod invitations;
mod leaderboards;
mod lifecycle;
mod me;
mod messages;
mod oauth;
mod operations;
mod orders;
mod player_stream;
mod players;
mod push;
mod record;
mod replay;
mod review;
mod server;
mod shares;
mod titles;
mod tokens;
mod tournaments;
mod webhooks;

pub(super) use imports::Uploads;
pub(super) use oauth::Issuer;
pub(super) use player_stream::PlayerMessage;
pub(super) use players::RegistrationCode;
pub(super) use server::HasMail;

macro_rules! operations {
    ($($operation:path,)*) => {
        pub(super) fn configure(config: &mut actix_web::web::ServiceConfig) {
            config$(.service($operation))*;
        }

        /// The same for the OpenAPI document, whose schemas a worker need not build to start.
        pub(super) fn describe(config: &mut utoipa_actix_web::service_config::ServiceConfig) {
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
    archive::list_games,
    lifecycle::join,
    lifecycle::add_entropy,
    lifecycle::leave,
    lifecycle::add_bots,
    lifecycle::start,
    lifecycle::abort,
    lifecycle::resign,
    lifecycle::rematch,
    messages::say,
    messages::list_messages,
    messages::delete_message,
    invitations::reserve,
    invitations::renew_invite,
    absence::nudge,
    absence::claim,
    orders::give_orders,
    orders::get_orders,
    orders::cancel_orders,
    holiday::take_holiday,
    holiday::get_holiday,
    holiday::end_holiday,
    inbox::list_my_games,
    player_stream::stream_my_games,
    record::audit,
    record::export,
    record::get_receipt,
    record::get_luck,
    record::list_keys,
    review::get_review,
    games::fork,
    shares::share,
    shares::unshare,
    archive::export_games_of_player,
    imports::import_game,
    imports::list_imports,
    imports::delete_import,
    leaderboards::get_leaderboard,
    leaderboards::export_rated_games,
    tournaments::create_tournament,
    tournaments::list_tournaments,
    tournaments::get_tournament,
    tournaments::join_tournament,
    tournaments::leave_tournament,
    tournaments::start_tournament,
    tournaments::abort_tournament,
    tournaments::export_tournament,
    tournaments::get_standings,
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
    webhooks::change_webhook,
    webhooks::remove_webhook,
    webhooks::enable_webhook,
    webhooks::test_webhook,
    webhooks::list_deliveries,
    email::get_email,
    email::set_email,
    email::change_email,
    email::remove_email,
    email::ask_for_reset,
    email::reset_password,
    push::subscribe_to_push,
    push::list_push,
    push::change_push,
    push::remove_push,
    push::test_push,
    server::get_server,
    titles::list_titles,
    titles::get_title,
    operations::get_health,
    operations::get_readiness,
    operations::get_metrics,
}
