//! Translates an executable's hot procedures in increments, each once, on another thread while the run goes on.
//!
//! Every increment is linked with all that came before into a new translation, which takes the old one's place while no
//! translated code is running. So calls are direct, as in a built executable.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cranelift_codegen::isa::OwnedTargetIsa;
use mariner_runtime::image::{Address, Executable, Image, Program};
use mariner_runtime::native::Profile;
use serde::{Deserialize, Serialize};

use super::cache::{Cache, CacheEntry};
use super::job::Job;
use super::selection::Selection;
use crate::compile::{CompiledFunction, Compiler};
use crate::emit::{Target, Translation};
use crate::guest::linux::Survey;
use crate::options::{Error, Settings};

/// A procedure is translated once it has cost this many steps for each of its words: when another core is free to do
/// that, and when the run must wait.
const STEPS_PER_WORD_IN_BACKGROUND: u64 = 10;
const STEPS_PER_WORD_IN_FOREGROUND: u64 = 500;

/// What has been translated so far, which is also what the cache keeps.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Procedures {
    starts: BTreeSet<Address>,
    words: u64,
    functions: Vec<CompiledFunction>,
}

/// What the other thread works from.
#[derive(Clone)]
struct Work {
    image: Arc<Image>,
    settings: Arc<Settings>,
    /// Beside the one that the program runs on.
    spare_cores: usize,
    fingerprint: u64,
    entry: Option<CacheEntry>,
    survey: Option<Arc<Survey>>,
    procedures: Arc<Procedures>,
}

pub struct Increments {
    work: Work,
    job: Option<Job<(Work, Option<Translation>)>>,
    selection: Selection,
}

impl Increments {
    /// Begins by loading what earlier runs have left in the cache.
    pub fn start(image: Arc<Image>, settings: &Settings, spare_cores: usize, cache: Option<Cache>) -> Self {
        let (settings, fingerprint) = (Arc::new(settings.clone()), image.program.fingerprint());
        let work =
            Work { image, settings, spare_cores, fingerprint, entry: None, survey: None, procedures: Arc::default() };
        let job = cache.map(|cache| work.in_job(move |work| work.recall(&cache)));
        Self { work, job, selection: Selection::default() }
    }

    /// Starts the next job if there is none. Gives a larger translation if one is ready, or is within `patience`.
    pub fn advance(&mut self, profile: &mut Profile, patience: Option<Duration>) -> Result<Option<Translation>, Error> {
        self.job.take_if(|job| job.is_lost());
        let finished = self.job.as_ref().and_then(Job::result).transpose()?;
        let translation = finished.and_then(|finished| self.take_up(finished));
        if self.job.is_none() {
            self.job = self.next_job(profile);
        }
        match (&self.job, patience) {
            (Some(job), Some(patience)) => Ok(self.take_up(job.wait(patience)?)),
            _ => Ok(translation),
        }
    }

    fn take_up(&mut self, (work, translation): (Work, Option<Translation>)) -> Option<Translation> {
        (self.work, self.job) = (work, None);
        translation
    }

    fn next_job(&mut self, profile: &mut Profile) -> Option<Job<(Work, Option<Translation>)>> {
        let work = &self.work;
        let Some(survey) = work.survey.clone() else { return Some(work.in_job(Work::survey)) };
        let usual = if work.spare_cores > 0 { STEPS_PER_WORD_IN_BACKGROUND } else { STEPS_PER_WORD_IN_FOREGROUND };
        self.selection.charge(profile, &survey, &work.procedures.starts);
        let steps_per_word = work.settings.tuning.steps_per_word.unwrap_or(usual);
        let (starts, words) = self.selection.take(&survey, steps_per_word, work.procedures.words)?;
        Some(work.in_job(move |work| work.add(&survey, &starts, words)))
    }
}

impl Work {
    /// Does `task` on a copy, as the child of a fork must go on without the job.
    fn in_job(
        &self,
        task: impl FnOnce(&mut Self) -> Result<Option<Translation>, Error> + Send + 'static,
    ) -> Job<(Self, Option<Translation>)> {
        let mut work = self.clone();
        Job::start(move || task(&mut work).map(|translation| (work, translation)))
    }

    fn recall(&mut self, cache: &Cache) -> Result<Option<Translation>, Error> {
        let isa = Target::isa_of_host(&self.settings.tuning)?;
        self.entry = Some(cache.entry(self.executable(), &self.settings, &*isa));
        let Some(procedures) = self.entry.as_ref().and_then(CacheEntry::read) else { return Ok(None) };
        self.procedures = Arc::new(procedures);
        self.link(isa).map(Some)
    }

    fn survey(&mut self) -> Result<Option<Translation>, Error> {
        self.survey = Some(Arc::new(Survey::new(self.executable())));
        Ok(None)
    }

    fn add(&mut self, survey: &Survey, starts: &[Address], words: u64) -> Result<Option<Translation>, Error> {
        let isa = Target::isa_of_host(&self.settings.tuning)?;
        let compiler =
            Compiler { threads: self.spare_cores.max(1), ..Compiler::new(&self.image, &self.settings, &*isa) };
        let functions = compiler.procedures(self.executable(), survey, starts)?;
        let procedures = Arc::make_mut(&mut self.procedures);
        procedures.starts.extend(starts);
        procedures.words += words;
        procedures.functions.extend(functions);
        self.entry.iter().for_each(|entry| entry.write(procedures));
        self.link(isa).map(Some)
    }

    fn link(&self, isa: OwnedTargetIsa) -> Result<Translation, Error> {
        let compiler = Compiler::new(&self.image, &self.settings, &*isa);
        let (tables, compiled) = compiler.gather_procedures(self.procedures.functions.clone())?;
        Translation::load(self.fingerprint, tables, compiled, isa)
    }

    fn executable(&self) -> &Executable {
        let Program::Linux(executable) = &self.image.program else { unreachable!("only executables have increments") };
        executable
    }
}
