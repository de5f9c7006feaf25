//! Finds the source files of a submission, and assembles them with the teacher's.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use mariner_assembler::assemble::{self, Analysis, Assembled, Options, included_paths};
use mariner_assembler::diagnostic::{Diagnostic, Diagnostics, Limit, Problem};
use mariner_assembler::source::{self, Disk, FileStore, ReadError, limits};

use crate::assessment::Failure;
use crate::suite::Suite;

const EXTENSIONS: [&str; 3] = ["asm", "s", "mas"];

fn unreadable(path: &Path, cause: ReadError) -> Problem {
    Problem::Unreadable { path: path.display().to_string(), cause }
}

/// The files to assemble, and how. `root` is the submission's file or folder.
fn program(suite: &Suite, driver: Option<&PathBuf>, root: &Path) -> Result<(Vec<PathBuf>, Options), Problem> {
    let files = driver.into_iter().chain(&own_files(suite, root)?).chain(&suite.with).cloned().collect();
    let is_only_called = suite.cases_of(driver).all(|(_, case)| case.calls.iter().all(|call| call.routine.is_some()));
    Ok((files, Options { confine_to: Some(vec![root.to_owned()]), is_only_called, ..suite.options.clone() }))
}

/// Its labels, whether or not it assembles. `None` if it has no source to read.
pub fn analyse(suite: &Suite, driver: Option<&PathBuf>, root: &Path) -> Option<Analysis> {
    let (files, options) = program(suite, driver, root).ok()?;
    Some(assemble::analyse(&Disk, &files, &options)).filter(|it| it.files.iter().any(|file| !suite.is_teachers(file)))
}

pub fn assemble(suite: &Suite, driver: Option<&PathBuf>, root: &Path) -> Result<Assembled, Failure> {
    let attempt = || {
        let (files, options) = program(suite, driver, root)?;
        let mut assembled = assemble::files(&files, &options)?;
        if suite.cases_of(driver).any(|(_, case)| case.picture.is_some()) {
            assembled.image.mark_stores();
        }
        Ok(assembled)
    };
    attempt().map_err(|errors: Diagnostics| {
        let blame = |error: &Diagnostic| is_not_students(suite, &errors, error);
        if errors.all().iter().any(blame) { Failure::NotGraded(errors.to_string()) } else { errors.to_string().into() }
    })
}

/// Whether the system would not give a file, or one of the teacher's includes a file that the suite does not list.
fn is_not_students(suite: &Suite, errors: &Diagnostics, error: &Diagnostic) -> bool {
    match (&error.problem, error.span) {
        (Problem::Unreadable { cause: ReadError::Io(_), .. }, None) => true,
        (Problem::Unreadable { .. }, Some(span)) => suite.is_teachers(errors.file_name(span)),
        _ => false,
    }
}

fn own_files(suite: &Suite, root: &Path) -> Result<Vec<PathBuf>, Problem> {
    // A link could lead to another's work, or to the model solution. With a `/` at its end, it would be followed.
    if root.components().as_path().is_symlink() {
        return Err(unreadable(root, ReadError::Confined));
    }
    if root.is_dir() {
        root.read_dir().map_err(|error| unreadable(root, error.into()))?;
        return files_of_folder(suite, root);
    }
    Disk.check_access(root, None).map_err(|cause| unreadable(root, cause))?;
    Ok(vec![root.to_owned()])
}

/// The folder's source files that no other includes, with the main one first.
fn files_of_folder(suite: &Suite, root: &Path) -> Result<Vec<PathBuf>, Problem> {
    let (allowed, folder) = ([root.to_owned()], source::unwrapped(root, &EXTENSIONS));
    let locate = |name: &String| {
        source::find_include(&Disk, &folder, name, Some(&allowed))
            .map_err(|cause| unreadable(&folder.join(name), cause))
    };
    let main = suite.main.as_ref().map(locate).transpose()?;
    let mut paths = source::files_with_extension(&Disk, &folder, &EXTENSIONS);
    let candidates = match &main {
        Some(main) => vec![main.clone()],
        None if paths.is_empty() => Disk.entries(&folder),
        None => Vec::new(),
    };
    if let Some(executable) = candidates.into_iter().take(limits::FILES).find(|path| is_executable(path, &allowed)) {
        return Ok(vec![executable]);
    }
    // Students often hand the teacher's files back; the teacher's own copies count.
    paths.retain(|path| {
        Some(path) != main.as_ref() && suite.teachers_files().all(|it| it.file_name() != path.file_name())
    });
    let mut files = read_all(main.iter().chain(&paths), &allowed)?;
    let included = files.iter().flat_map(|(_, text)| included_paths(text));
    let includes: HashSet<_> = included.map(|path| bare_name(&path)).collect();
    let is_main = |path: &PathBuf| Some(path) == main.as_ref();
    files.retain(|(path, _)| {
        is_main(path) || !includes.contains(&bare_name(&path.file_name().unwrap_or_default().to_string_lossy()))
    });
    files.sort_by_cached_key(|(path, text)| {
        let defines_main =
            text.lines().any(|line| line.split_once(':').is_some_and(|(label, _)| label.trim() == "main"));
        (!is_main(path), !path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main")), !defines_main)
    });
    match files.first() {
        None => Err(Problem::NoFiles),
        Some((path, _)) if is_main(path) && path.extension().is_some_and(|it| it == "mas") => Ok(vec![path.clone()]),
        Some(_) => Ok(files.into_iter().map(|(path, _)| path).collect()),
    }
}

/// Objects and the host's own programs, which a build leaves beside it, are passed over.
fn is_executable(path: &Path, allowed: &[PathBuf]) -> bool {
    let mut header = Vec::new();
    let read = |header: &mut Vec<u8>| File::open(path)?.take(64).read_to_end(header);
    Disk.check_access(path, Some(allowed)).is_ok() && read(&mut header).is_ok() && assemble::is_mips_executable(&header)
}

fn read_all<'p>(
    paths: impl Iterator<Item = &'p PathBuf>,
    allowed: &[PathBuf],
) -> Result<Vec<(PathBuf, String)>, Problem> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for path in paths {
        let read = Disk.check_access(path, Some(allowed)).and_then(|()| source::read(path));
        let text = read.map_err(|cause| unreadable(path, cause))?.text;
        bytes += text.len();
        if bytes > limits::SOURCE_BYTES || files.len() == limits::FILES {
            return Err(if bytes > limits::SOURCE_BYTES { Limit::SourceBytes } else { Limit::Files }.into());
        }
        files.push((path.clone(), text));
    }
    Ok(files)
}

/// The last part of a path as an `.include` writes it, in lower case.
fn bare_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}
