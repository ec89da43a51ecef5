//! Compiles the lexicon, the rules and the tables of letters, so that a scan starts at once.
//!
//! It splits the lexicon's entries with the very code that splits the text.
#![allow(
    dead_code,
    reason = "the shared modules also hold what only the scanner needs"
)]

#[path = "../src/text/addresses.rs"]
mod addresses;
#[path = "../src/text/concepts.rs"]
mod concepts;
mod confusables;
#[path = "../src/text/fold.rs"]
mod fold;
#[path = "../src/text/gaps.rs"]
mod gaps;
#[path = "../src/text/hash.rs"]
mod hash;
mod inflections;
#[path = "../src/invisible.rs"]
#[allow(unreachable_pub)]
mod invisible;
mod letter_forms;
mod lexicon;
mod names;
mod rules;
#[path = "../src/text/trie.rs"]
mod trie;
#[path = "../src/text/words.rs"]
mod words;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut names = names::Names::new();
    let lexicon = lexicon::Lexicon::load(&mut names)?;
    fs::write(out.join("lexicon.rs"), lexicon.to_rust())?;
    fs::write(out.join("rules.rs"), rules::to_rust(&mut names)?)?;
    fs::write(out.join("names.rs"), names.to_rust())?;
    fs::write(out.join("letter_forms.rs"), letter_forms::to_rust())?;
    fs::write(out.join("confusables.rs"), confusables::to_rust())?;
    Ok(())
}
