//! The two assemblers, and the readers of dumps and executables: each turns files into an [`Image`].

mod comments;
mod detect;
mod dump;
mod executable;
mod marie;
pub(crate) mod mips;
mod options;
mod output;
mod sources;

use std::path::{Path, PathBuf};

pub use dump::{dump_bytes, dumps};
pub use executable::is_mips_executable;
use mariner_runtime::image::{FileId, Image, SourceMap};
pub use mips::{
    declarations as mips_declarations, included_paths, integer as mips_integer, macros_and_constants,
    register as mips_register,
};
pub use options::{IO_MODES, ISAS, Isa, MEMORY_CONFIGS, Options, each_flag, one_of, valid_values};
pub use output::{Analysis, Assembled, NameKind, References};
use sources::Sources;

use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::source::{self, Disk, FileStore, ReadError, Text};

/// Whether `word` names an instruction or pseudo-instruction of either machine.
pub fn is_mnemonic(word: &str) -> bool {
    mips::is_mnemonic(word) || marie::is_mnemonic(word)
}

/// Assembles the files as one program, which starts in the first. A single file may be a compiled executable.
pub fn files(paths: &[PathBuf], options: &Options) -> Result<Assembled, Diagnostics> {
    read_and_assemble(&mut Sources::new(&Disk), paths, options)
}

/// As [`files`], with every file taken from `store`, and with each label's definition and uses.
///
/// ```
/// use mariner_assembler::assemble::{Options, analyse};
/// use mariner_assembler::source::InMemory;
///
/// let mut store = InMemory::default();
/// store.insert("main.asm", ".include \"lib/util.asm\"\njal twice\nnonsense");
/// store.insert("lib/util.asm", "twice: jr $ra");
/// let analysis = analyse(&store, &["main.asm".into()], &Options::default());
/// assert!(analysis.result.is_err());
/// let twice = &analysis.symbols[0];
/// assert_eq!((twice.definition.file.0, twice.uses[0].line), (1, 2));
/// ```
pub fn analyse(store: &dyn FileStore, paths: &[PathBuf], options: &Options) -> Analysis {
    let mut sources = Sources::new(store);
    sources.wants_references = true;
    let result = read_and_assemble(&mut sources, paths, options);
    // An empty file is not assembled, but its name still tells.
    let isa = sources.isa.or(options.isa).or(paths.first().map(|path| detect::isa(path, ""))).unwrap_or(Isa::Mips);
    let (files, has_spim_forms, mut symbols) = (sources.names(), sources.has_spim_forms, sources.references);
    for symbol in &mut symbols {
        // A macro's body is met once for each expansion.
        symbol.uses.sort();
        symbol.uses.dedup();
    }
    Analysis { result, isa, has_spim_forms, files, symbols }
}

fn read_and_assemble(sources: &mut Sources, paths: &[PathBuf], options: &Options) -> Result<Assembled, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    match paths {
        [only] => match sources.store.read(only) {
            Ok(bytes) if executable::is_elf(&bytes) => {
                let image = executable::read(only, &bytes, sources.store, options.confine_to.as_deref())
                    .map_err(|cause| Problem::Unreadable { path: only.display().to_string(), cause })?;
                return Ok(image.into());
            }
            bytes => _ = sources.add_read(only, bytes, None)?,
        },
        _ => sources.read_all(paths, &mut diagnostics),
    }
    match paths.first() {
        None => Err(Problem::NoFiles.into()),
        Some(_) if diagnostics.has_errors() => Err(sources.quote(diagnostics)),
        Some(path) if sources.files.iter().all(|file| file.text.trim().is_empty()) => {
            Err(Problem::Unreadable { path: path.display().to_string(), cause: ReadError::Empty }.into())
        }
        Some(_) => assemble(sources, options, diagnostics),
    }
}

/// Assembles `source` as if it were the file `name`.
pub fn text(name: &str, source: &str, options: &Options) -> Result<Assembled, Diagnostics> {
    let mut sources = Sources::new(&Disk);
    sources.add(Path::new(name), Text::new(source.to_owned()), None).map_err(Problem::from)?;
    assemble(&mut sources, options, Diagnostics::default())
}

fn assemble(sources: &mut Sources, options: &Options, mut diagnostics: Diagnostics) -> Result<Assembled, Diagnostics> {
    let mut options = options.clone();
    let mut comment_flags = Vec::new();
    if !options.ignore_comments {
        comment_flags = comments::apply(&mut options, &sources.files[0].text, &mut diagnostics);
    }
    let isa = options.isa.unwrap_or_else(|| detect::isa(sources.path(FileId(0)), &sources.files[0].text));
    sources.has_spim_forms = options.has_spim_forms();
    let output = match *sources.isa.insert(isa) {
        Isa::Marie if sources.files.len() > 1 => return Err(Problem::SeveralMarieFiles.into()),
        Isa::Marie => marie::assemble(&sources.files[0].text, &options, &mut diagnostics),
        Isa::Mips => {
            if options.project {
                let mut others = source::project_files(sources.store, sources.path(FileId(0)));
                let allowed = options.confine_to.as_deref();
                others.retain(|path| sources.store.check_access(path, allowed).is_ok() && !sources.holds(path));
                sources.read_all(&others, &mut diagnostics);
            }
            let (named, was_readable) = (sources.files.len(), !diagnostics.has_errors());
            let output = mips::assemble(sources, &options, &mut diagnostics);
            if was_readable && !options.gnu && diagnostics.has_errors() && !diagnostics.is_past_limit() {
                try_other_dialects(&|| sources.first(named), &options, &mut diagnostics);
            }
            output
        }
    };
    sources.references = output.references;
    let diagnostics = sources.quote(diagnostics);
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    let source_map = SourceMap { files: std::mem::take(&mut sources.files), origins: output.origins };
    let image = Image { program: output.program, symbols: output.symbols, source_map };
    Ok(Assembled {
        image,
        warnings: diagnostics,
        comment_flags,
        mnemonics: output.mnemonics,
        first_data: output.first_data,
        undefined: output.undefined,
    })
}

/// Notes the flag with which a program would have no error. A compiler's output that would need the linker's work gets
/// the errors that say so, in place of one for each of its forms.
fn try_other_dialects<'f>(sources: &dyn Fn() -> Sources<'f>, options: &Options, diagnostics: &mut Diagnostics) {
    let errors_with = |options: Options| {
        let mut found = Diagnostics::default();
        mips::assemble(&mut sources(), &options, &mut found);
        found
    };
    let is_compiled = sources().files.iter().any(|file| file.text.contains("@function"));
    if !options.spim && !is_compiled && !errors_with(Options { spim: true, ..options.clone() }).has_errors() {
        diagnostics.would_suit = Some("`--spim`, which takes SPIM's and mipsy's forms");
        return;
    }
    let with_gnu = errors_with(Options { gnu: true, ..options.clone() });
    let needs_linker =
        |it: &Diagnostic| matches!(it.problem, Problem::NeedsLinker { .. } | Problem::LibraryCall { .. });
    if !with_gnu.has_errors() {
        diagnostics.would_suit = Some("`--gnu`, which takes what compilers write");
    } else if is_compiled && with_gnu.all().iter().any(needs_linker) {
        *diagnostics = with_gnu;
    }
}
