//! The arguments of `run --cache`.

use std::process::ExitCode;

use clap::Args;
use mariner_assembler::assemble::one_of;
use mariner_inspect::cache::{Cache, Replacement, Shape};
use mariner_runtime::image::{Image, Program};

use crate::printing::wrong_usage;

const HEADING: &str = "Data cache";

const REPLACEMENTS: [(&str, Replacement); 2] =
    [("lru", Replacement::LeastRecentlyUsed), ("random", Replacement::Random)];

#[derive(Args)]
pub struct CacheArgs {
    /// Simulate a data cache as MARS does, and show the lines and arrays that miss most
    #[arg(long, help_heading = HEADING)]
    pub cache: bool,
    /// How many blocks it has [default: 8]
    #[arg(long, value_name = "N", requires = "cache", help_heading = HEADING)]
    cache_blocks: Option<u32>,
    /// How many words a block holds [default: 4]
    #[arg(long, value_name = "N", requires = "cache", help_heading = HEADING)]
    cache_block_words: Option<u32>,
    /// The blocks in a set: a number, `direct` for 1, or `full` for all [default: direct]
    #[arg(long, value_name = "N", value_parser = ways, requires = "cache", help_heading = HEADING)]
    cache_ways: Option<Ways>,
    /// Which block of a full set makes way [default: lru]
    #[arg(long, value_name = "POLICY", value_parser = one_of(&REPLACEMENTS), requires = "cache", help_heading = HEADING)]
    cache_replacement: Option<Replacement>,
}

#[derive(Clone, Copy)]
enum Ways {
    Some(u32),
    All,
}

fn ways(text: &str) -> Result<Ways, &'static str> {
    match text {
        "direct" => Ok(Ways::Some(1)),
        "full" => Ok(Ways::All),
        _ => text.parse().map(Ways::Some).or(Err("give a number, `direct` or `full`")),
    }
}

impl CacheArgs {
    pub fn cache(&self, image: &Image) -> Result<Option<Cache>, ExitCode> {
        if !self.cache {
            return Ok(None);
        }
        if matches!(image.program, Program::Marie(_)) {
            return Err(wrong_usage("`--cache` is for MIPS"));
        }
        let usual = Shape::default();
        let blocks = self.cache_blocks.unwrap_or(usual.blocks);
        let shape = Shape {
            blocks,
            block_words: self.cache_block_words.unwrap_or(usual.block_words),
            ways: self.cache_ways.map_or(usual.ways, |ways| if let Ways::Some(ways) = ways { ways } else { blocks }),
            replacement: self.cache_replacement.unwrap_or(usual.replacement),
        };
        Cache::new(shape).map(Some).map_err(wrong_usage)
    }
}
