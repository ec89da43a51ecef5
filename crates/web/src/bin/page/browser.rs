//! The JavaScript in `www/app`, as Rust functions.

use js_sys::{Array, Uint8Array};
use leptos::prelude::document;
use mcp_vet_web::protocol::{Event, Job};
use wasm_bindgen::prelude::{Closure, JsCast, JsValue, wasm_bindgen};
use web_sys::{File, HtmlElement};

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub(crate) fn language() -> String;
    #[wasm_bindgen(js_name = pickLanguage)]
    pub(crate) async fn pick_language(code: &str);
    #[wasm_bindgen(js_name = germanWording)]
    pub(crate) fn german_wording(code: &str) -> Option<String>;
    #[wasm_bindgen(js_name = removeShell)]
    fn remove_shell() -> Array;
    #[wasm_bindgen(js_name = queryParameter)]
    pub(crate) fn query_parameter(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = setAddress)]
    pub(crate) fn set_address(href: &str, replace: bool);
    #[wasm_bindgen(js_name = siteAddress)]
    pub(crate) fn site_address() -> String;
    #[wasm_bindgen(js_name = focusSoon)]
    pub(crate) fn focus_soon(id: &str, scroll: bool);
    #[wasm_bindgen(js_name = nextTask)]
    pub(crate) async fn next_task();
    pub(crate) fn download(name: &str, content: &str);
    pub(crate) async fn copy(text: &str) -> JsValue;
    #[wasm_bindgen(catch, js_name = fetchText)]
    async fn fetch_text_value(url: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = servedBadge)]
    async fn served_badge_value(target: &str) -> JsValue;
    #[wasm_bindgen(js_name = startOf)]
    async fn start_of_value(file: &File) -> JsValue;
    #[wasm_bindgen(js_name = ignoreRepeatedClicks)]
    pub(crate) fn ignore_repeated_clicks();
    #[wasm_bindgen(js_name = localTime)]
    pub(crate) fn local_time(instant: &str, with_time: bool, language: &str) -> String;
    #[wasm_bindgen(js_name = onFilesDropped)]
    fn add_drop_listener(listener: JsValue);
}

#[wasm_bindgen(raw_module = "./jobs.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    pub(crate) async fn settings() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = warmUp)]
    pub(crate) fn warm_up();
    #[wasm_bindgen(js_name = startJob)]
    fn post_job(job: &str, token: Option<String>, files: Vec<File>, listener: JsValue) -> u32;
    #[wasm_bindgen(js_name = cancelJob)]
    pub(crate) fn cancel_job(id: u32);
}

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = withRows)]
    pub(crate) async fn with_rows(pick: JsValue, work: JsValue) -> Result<(), JsValue>;
}

/// What the visitor did with the static form.
pub(crate) struct Shell {
    pub(crate) text: String,
    pub(crate) submitted: bool,
    pub(crate) had_focus: bool,
}

pub(crate) fn take_over_shell() -> Shell {
    let state = remove_shell();
    Shell {
        text: state.get(0).as_string().unwrap_or_default(),
        submitted: state.get(1).is_truthy(),
        had_focus: state.get(2).is_truthy(),
    }
}

pub(crate) fn focus_now(id: &str) {
    if let Some(element) = document().get_element_by_id(id) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

pub(crate) async fn fetch_text(url: &str) -> Option<String> {
    fetch_text_value(url).await.ok()?.as_string()
}

/// The image and the title of the badge that this site serves, if it serves any.
pub(crate) async fn served_badge(target: &str) -> Option<(String, String)> {
    let pair: Array = served_badge_value(target).await.dyn_into().ok()?;
    Some((pair.get(0).as_string()?, pair.get(1).as_string()?))
}

pub(crate) async fn start_of(file: &File) -> Vec<u8> {
    Uint8Array::new(&start_of_value(file).await).to_vec()
}

pub(crate) fn on_files_dropped(listener: impl Fn(Vec<File>) + 'static) {
    add_drop_listener(Closure::<dyn Fn(Vec<File>)>::new(listener).into_js_value());
}

/// Gives the job's id, by which it can be cancelled.
pub(crate) fn start_job(
    job: &Job,
    token: Option<String>,
    files: Vec<File>,
    listener: Box<dyn Fn(Event)>,
) -> u32 {
    let listener = Closure::<dyn Fn(String)>::new(move |json: String| {
        listener(mcp_vet_engine::json::from_stored(&json).unwrap_or(Event::Crashed))
    });
    post_job(
        &serde_json::to_string(job).unwrap_or_default(),
        token,
        files,
        listener.into_js_value(),
    )
}

pub(crate) fn now() -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default()
}
