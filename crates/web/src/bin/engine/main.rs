//! The engine, in a worker: it collects and judges, so that the page never freezes.

mod fetch;
mod readers;
mod unfinished;

use std::cell::RefCell;
use std::collections::HashMap;

use fetch::Fetch;
use futures_util::future::{AbortHandle, abortable};
use js_sys::{Array, Function, Uint8Array};
use mcp_vet_collect::Collector;
use mcp_vet_collect::transport::Url;
use mcp_vet_collect::{Platform, Settings, Sources, demo};
use mcp_vet_engine::render::markdown;
use mcp_vet_engine::{Language, Message, json, say, use_wordings};
use mcp_vet_web::protocol::{Event, Job, Site};
use mcp_vet_web::selection::Dropped;
use mcp_vet_web::session;
use readers::Readers;
use wasm_bindgen::prelude::{JsCast, JsValue, wasm_bindgen};

thread_local! {
    static RUNNING: RefCell<HashMap<u32, AbortHandle>> = RefCell::default();
}

fn main() {
    use_wordings(say::wording);
}

/// Runs a job, and calls `post` with each event. Both are JSON. Each of the files is a name, and its
/// bytes unless it cannot be read.
#[wasm_bindgen]
pub async fn run(
    id: u32,
    job: String,
    site: JsValue,
    files: Vec<Array>,
    post: Function,
) -> Result<(), JsValue> {
    let emit = move |event: Event| {
        _ = post.call1(
            &JsValue::NULL,
            &serde_json::to_string(&event).unwrap_or_default().into(),
        )
    };
    let (job, site) = (
        json::from_stored(&job)?,
        serde_wasm_bindgen::from_value(site)?,
    );
    let (work, handle) = abortable(work(
        job,
        site,
        files.iter().map(dropped).collect(),
        emit.clone(),
    ));
    RUNNING.with_borrow_mut(|running| running.insert(id, handle));
    if let Ok(Err(reason)) = work.await {
        emit(Event::Refused(reason));
    }
    RUNNING.with_borrow_mut(|running| running.remove(&id));
    emit(Event::Done);
    Ok(())
}

/// Stops a job and its requests.
#[wasm_bindgen]
pub fn cancel(id: u32) {
    RUNNING.with_borrow(|running| running.get(&id).map(AbortHandle::abort));
}

fn dropped(file: &Array) -> Dropped {
    let bytes = file.get(1).dyn_into::<Uint8Array>().ok();
    Dropped {
        name: file.get(0).as_string().unwrap_or_default(),
        bytes: bytes.map(|bytes| bytes.to_vec()),
    }
}

async fn work(
    job: Job,
    site: Site,
    files: Vec<Dropped>,
    emit: impl Fn(Event) + Clone + 'static,
) -> Result<(), Message> {
    let sources = || {
        let mut settings = Settings::parse(&site.settings)?;
        emit(Event::MisspeltSettings(settings.unknown_keys()));
        let absolute = |proxy: String| {
            Url::parse(&site.base)
                .and_then(|base| base.join(&proxy))
                .map(String::from)
        };
        settings.proxy = settings
            .proxy
            .map(absolute)
            .transpose()
            .map_err(say::settings_invalid)?;
        let emit = emit.clone();
        let transport = Fetch::new(move |host| emit(Event::Contacted(host)));
        Ok::<_, Message>(
            Sources::new(transport, settings)
                .with_platform(USER_AGENT.with(|agent| Platform::named_in(&String::from(agent))))
                .with_github_token(site.github_token.clone()),
        )
    };
    let collector = || {
        sources()
            .map(|sources| Collector::new(sources, Readers).resuming_from(unfinished::InMemory))
    };
    match job {
        Job::Check(check) => {
            let collector = if check.demo {
                demo::collector(Readers)
            } else {
                collector()
            }?;
            session::check(&collector, check, files, &emit).await?;
        }
        Job::Compare { old, new } => emit(session::compare(&collector()?, &old, &new).await?),
        Job::Badge(target) => emit(session::badge(&collector()?, &target).await?),
        Job::Look(servers) => session::look(&collector()?, servers, &emit).await,
        Job::Search(letters) => emit(session::search(&collector()?, &letters).await?),
        Job::Understand(text) => emit(session::understand(&text)),
        Job::Import => emit(session::import(files)),
        Job::Markdown { file, german } => {
            let language = if german {
                Language::German
            } else {
                Language::English
            };
            emit(Event::Markdown(markdown(&file, language)));
        }
        Job::Hosting => emit(Event::Hosting(Settings::parse(&site.settings)?.into())),
        Job::Diagnose => {
            let (found, proxy) = sources()?.diagnose_page(fetch::answers).await;
            emit(Event::Diagnoses(found, proxy));
        }
    }
    Ok(())
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = userAgent)]
    static USER_AGENT: js_sys::JsString;
}
