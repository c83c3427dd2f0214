//! The pages that are built into the binary: the browser client, the rules and the API explorer.
//! Their links are relative, so that they work under any sub-path.

use actix_web::http::StatusCode;
use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{self, Data, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use include_dir::{Dir, File, include_dir};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use utoipa_swagger_ui::SwaggerUi;

use super::base_path::BasePath;
use super::etag::tagged;
use super::middleware::NotAProblem;
use crate::error::{Error, Result};

static CLIENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/api/web");
static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs/rules");

const HTML: &str = "text/html; charset=utf-8";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; \
    form-action 'self'; frame-ancestors 'none'";

pub(super) fn configure(config: &mut ServiceConfig) {
    let named =
        |name| web::get().to(move |request: HttpRequest| async move { file(&request, name) });
    config
        .route("/", named("index.html"))
        // At the root, since a service worker's scope cannot be wider than its folder.
        .route("/service-worker.js", named("service-worker.js"))
        .route("/manifest.webmanifest", named("manifest.webmanifest"))
        .route(
            "/assets/{path:.*}",
            web::get().to(async |request: HttpRequest| {
                file(&request, request.match_info().query("path"))
            }),
        )
        .service(web::redirect("/device", "./#/device"))
        .route("/rules/{page}", web::get().to(rules))
        .route(
            "/openapi.json",
            web::get().to(async |request: HttpRequest, base_path: Data<BasePath>| {
                tagged(&request, "application/json", base_path.document())
            }),
        )
        .service(web::redirect("/docs", "docs/"))
        // Our own page around Swagger UI's script and styles.
        .route("/docs/", named("explorer.html"))
        .route("/docs/index.html", named("explorer.html"))
        .service(SwaggerUi::new("/docs/{_:.*}"));
}

fn with_policy(mut response: HttpResponse) -> HttpResponse {
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_FRAME_OPTIONS, HeaderValue::from_static("DENY"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    response
}

fn file(request: &HttpRequest, path: &str) -> Result<HttpResponse> {
    let content_type = match path.rsplit('.').next() {
        Some("html") => HTML,
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("webmanifest") => "application/manifest+json",
        _ => return Err(Error::no_such_page()),
    };
    let file = CLIENT.get_file(path).ok_or_else(Error::no_such_page)?;
    Ok(with_policy(tagged(request, content_type, file.contents())))
}

/// The start of a page from which `root` leads to the root.
fn opening(root: &str, title: &str, head: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en-GB\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n{head}\
         <title>{title} · Fogwood</title>\n<link rel=\"icon\" href=\"{root}assets/art/icon.svg\">\n\
         <link rel=\"stylesheet\" href=\"{root}assets/css/rules.css\">\n<main class=\"rules\">\n"
    )
}

/// What a [`message`] leads to.
#[derive(Clone, Copy)]
pub(super) enum Next<'a> {
    Stay,
    /// A link to the client's Settings.
    Settings,
    /// It moves on by itself to this page of the client, which must be percent-encoded.
    Open(&'a str),
    /// A button with these words posts to the page's own address.
    Post(&'static str),
}

/// A page of plain `paragraphs`, from which `root` leads to the root.
pub(super) fn message(
    status: StatusCode,
    root: &str,
    title: &'static str,
    paragraphs: &[String],
    next: Next,
) -> HttpResponse {
    let link =
        |page| format!("<p><a class=\"link\" href=\"{root}#{page}\">Go on to Fogwood</a></p>");
    let (head, ending) = match next {
        Next::Stay => (String::new(), link("/")),
        Next::Settings => (
            String::new(),
            format!("<p><a class=\"button\" href=\"{root}#/settings\">Open Settings</a></p>"),
        ),
        Next::Open(page) => (
            format!("<meta http-equiv=\"refresh\" content=\"0; url={root}#{page}\">\n"),
            link(page),
        ),
        Next::Post(words) => (
            String::new(),
            format!("<form method=\"post\"><button class=\"primary\">{words}</button></form>"),
        ),
    };
    let mut page = opening(root, title, &head) + &format!("<h1>{title}</h1>\n");
    let events = paragraphs.iter().flat_map(|text| {
        let text = Event::Text(text.as_str().into());
        [Event::Start(Tag::Paragraph), text, Event::End(TagEnd::Paragraph)]
    });
    pulldown_cmark::html::push_html(&mut page, events);
    page += &format!("{ending}\n</main>\n</html>\n");
    let mut response = with_policy(HttpResponse::build(status).content_type(HTML).body(page));
    response.extensions_mut().insert(NotAProblem);
    response
}

/// A page of `docs/rules`, so that players read the very rules that the manual has.
async fn rules(request: HttpRequest) -> Result<HttpResponse> {
    let name = format!("{}.md", request.match_info().query("page"));
    let markdown =
        RULES.get_file(name).and_then(File::contents_utf8).ok_or_else(Error::no_such_page)?;
    let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
    let mut page = opening("../", title, "");
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|mut event| {
        match &mut event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                *dest_url = dest_url.replace(".md", "").into()
            }
            // An alignment would be written as an inline style, which the policy forbids.
            Event::Start(Tag::Table(alignments)) => alignments.clear(),
            _ => {}
        }
        event
    });
    pulldown_cmark::html::push_html(&mut page, events);
    // These scroll sideways on a phone, so the keyboard must reach them.
    for tag in ["table", "pre"] {
        page = page.replace(&format!("<{tag}>"), &format!("<{tag} tabindex=\"0\">"));
    }
    page.push_str("</main>\n</html>\n");
    Ok(with_policy(tagged(&request, HTML, page)))
}
