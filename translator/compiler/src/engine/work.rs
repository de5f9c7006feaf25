//! What the engine has another thread do.

use std::sync::Arc;

use mariner_runtime::image::{Address, Executable, Image, Program};
use mariner_runtime::native::Tables;

use crate::compile::{Compiler, Extra};
use crate::emit::{Loaded, Target, Translation};
use crate::guest::linux::Survey;
use crate::options::{Error, Settings};

pub struct Work {
    pub image: Arc<Image>,
    pub settings: Settings,
    /// Beside the one that the program runs on.
    pub spare_cores: usize,
}

pub enum Done {
    Survey(Survey),
    /// `procedures` are the starts of an executable's that these hold.
    Increments {
        tables: Tables,
        procedures: Vec<Address>,
        increments: Vec<Loaded>,
    },
}

impl Work {
    pub fn whole(self) -> Result<Done, Error> {
        let (tables, loaded) = Translation::load_whole(&self.image, &self.settings)?;
        Ok(Done::Increments { tables, procedures: Vec::new(), increments: vec![loaded] })
    }

    pub fn survey(self) -> Result<Done, Error> {
        Ok(Done::Survey(Survey::new(self.executable())))
    }

    pub fn increment(self, survey: &Survey, procedures: Vec<Address>) -> Result<Done, Error> {
        let (isa, threads) = (Target::isa_of_host(&self.settings.tuning)?, self.spare_cores.max(1));
        let (image, settings) = (&*self.image, &self.settings);
        let compiler = Compiler { image, settings, isa: &*isa, extra: Extra::Nothing, threads, progress: &|_, _| {} };
        let (tables, compiled) = (compiler.tables(), compiler.procedures(self.executable(), survey, &procedures)?);
        Ok(Done::Increments { tables, procedures, increments: vec![Loaded::new(compiled, isa)?] })
    }

    fn executable(&self) -> &Executable {
        let Program::Linux(executable) = &self.image.program else { unreachable!("only executables have increments") };
        executable
    }
}
