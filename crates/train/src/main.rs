//! Trains and measures the model that judges wording. `docs/detection.md` explains both.
#![allow(clippy::print_stdout)]

mod case;
mod corpus;
mod examples;
mod hosts;
mod learn;
mod lessons;
mod rates;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use fastrand::Rng;
use mcp_vet_detect::training::{TRAINED, Weights};

use case::Case;
use hosts::Hosts;
use learn::learn;
use rates::Rates;

const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../detect/data/weights.bin");
const FOLDS: u8 = 5;

/// Trains and measures the model that judges the wording of hidden instructions
#[derive(Parser)]
struct Arguments {
    task: Task,
    /// The folder of the corpus
    corpus: PathBuf,
    /// Decides where examples are put, and the order of learning
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Lists the attacks that were missed and the honest texts that got a finding
    #[arg(long)]
    mistakes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Task {
    /// Train on all that is not set aside, and write the detector's weights
    Train,
    /// Give rates for design decisions, without touching what is set aside
    CrossValidate,
    /// Give the rates of the detector's weights on what is set aside
    Measure,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut random = Rng::with_seed(arguments.seed);
    let mut cases = corpus::read(&arguments.corpus)?;
    cases.extend(examples::placed()?);
    let (set_aside, rest): (Vec<&Case>, Vec<&Case>) =
        cases.iter().partition(|case| case.source.is_set_aside());
    let rates = match arguments.task {
        Task::Train => return write(&train(&rest, &mut random)?),
        Task::CrossValidate => cross_validate(&rest, &mut random)?,
        Task::Measure => measure(&set_aside, &mut random)?,
    };
    if arguments.mistakes {
        println!("{}\n", rates.mistakes.join("\n"));
    }
    print!("{rates}");
    Ok(())
}

/// Trains on `cases` and on the loose examples, which are put into the real tools among them.
fn train(cases: &[&Case], random: &mut Rng) -> Result<Weights<Vec<u8>>> {
    let loose = examples::loose(&Hosts::among(cases)?, random)?;
    let cases: Vec<&Case> = cases.iter().copied().chain(&loose).collect();
    Ok(learn(&Vec::from_iter(&lessons::from_cases(&cases)), random))
}

fn write(weights: &Weights<Vec<u8>>) -> Result<()> {
    fs::write(WEIGHTS, &weights.0).with_context(|| format!("cannot write {WEIGHTS}"))?;
    println!("Wrote {}", Path::new(WEIGHTS).canonicalize()?.display());
    Ok(())
}

fn measure(cases: &[&Case], random: &mut Rng) -> Result<Rates> {
    let lengthened = Hosts::among(cases)?.lengthen(cases, random);
    let mut rates = Rates::default();
    for case in cases.iter().copied().chain(&lengthened) {
        rates.count(case, &TRAINED);
    }
    Ok(rates)
}

/// Measures each fold with a model that was trained on the others.
fn cross_validate(cases: &[&Case], random: &mut Rng) -> Result<Rates> {
    let hosts = Hosts::among(cases)?;
    let loose = examples::loose(&hosts, random)?;
    let cases: Vec<&Case> = cases.iter().copied().chain(&loose).collect();
    let lengthened = hosts.lengthen(&cases, random);
    let lessons = lessons::from_cases(&cases);
    let mut rates = Rates::default();
    for fold in 0..FOLDS {
        let others = lessons
            .iter()
            .filter(|lesson| lesson.case.fold(FOLDS) != fold);
        let weights = learn(&Vec::from_iter(others), random);
        let all = cases.iter().copied().chain(&lengthened);
        for case in all.filter(|case| case.fold(FOLDS) == fold) {
            rates.count(case, &weights);
        }
    }
    Ok(rates)
}
