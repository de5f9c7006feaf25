//! Makes the machine, and connects what the flags ask for.

use clap::Args;
use mariner_assembler::assemble::each_flag;
use mariner_display::{Canvas, Panel, detect};
use mariner_inspect::cache::{Cache, Replacement, Shape};
use mariner_inspect::debug::Session;
use mariner_runtime::host::Limits;
use mariner_runtime::image::Image;
use mariner_runtime::{Host, Machine};

use super::{Debugged, Run};
use crate::devices::{Devices, Shared};
use crate::folder::Folder;
use crate::request::{CacheShape, Load};

/// What a program may write to its files in all.
const FILE_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Settings {
    args: Vec<String>,
    seed: i64,
    is_window: bool,
    /// The words of the program's `mariner:` comments, which the page's own flags outweigh.
    comment: Vec<String>,
    pub flags: Flags,
    /// Where the display's settings came from, or else why there is none.
    pub display: String,
    /// Whether anything says that the program draws.
    pub has_display: bool,
    pub warnings: Vec<String>,
}

#[derive(Args, Default)]
pub struct Flags {
    #[command(flatten)]
    pub devices: mariner_display::Devices,
    #[arg(long = "strict")]
    pub is_strict: bool,
    #[arg(long)]
    pub max_steps: Option<u64>,
}

impl Flags {
    /// The page's `own` flags win over the comment's, which cannot set a limit. Any other flag is passed over.
    fn of(comment: &[String], own: &[String]) -> Self {
        let parse = |words| each_flag::<Self, _>(words).into_iter().flat_map(|(_, parsed)| parsed);
        let commented = parse(comment).map(|flag| Self { max_steps: None, ..flag });
        parse(own).chain(commented).fold(Self::default(), |all, flag| Self {
            devices: all.devices.or(flag.devices),
            is_strict: all.is_strict || flag.is_strict,
            max_steps: all.max_steps.or(flag.max_steps),
        })
    }
}

impl Settings {
    pub fn demands_lab(&self) -> bool {
        Flags::of(&self.comment, &[]).devices.lab
    }

    pub(super) fn machine(&self, image: &Image, devices: &Shared<Devices>, folder: &Folder) -> Machine {
        let limits = Limits { output_bytes: u64::MAX, file_bytes: FILE_BYTES };
        let mut host = Host::in_memory("").with_open_input().with_seed(Some(self.seed)).with_limits(limits);
        host = host.with_folder(Box::new(folder.clone()));
        if self.is_window {
            host = host.with_console_window();
            host.is_interactive = true;
        }
        host.write_to(Box::new(devices.clone()));
        host.peripherals = Some(Box::new(devices.clone()));
        let mut machine = Machine::new(image, host, &self.args);
        if let Machine::Mips(machine) = &mut machine {
            let bitmap = self.flags.devices.request(false).resolve(image).ok().flatten().map(|(bitmap, _)| bitmap);
            // A bitmap that lies over the device's words leaves no room for it.
            if self.flags.devices.keyboard && bitmap.is_none_or(|it| !machine.layout().devices.contains(it.base)) {
                machine.connect_device(false);
            }
            if self.flags.devices.lab {
                machine.connect_lab();
            }
        }
        machine
    }
}

fn cache(CacheShape { blocks, block_words, ways, is_random }: CacheShape) -> Result<Cache, String> {
    let replacement = if is_random { Replacement::Random } else { Replacement::LeastRecentlyUsed };
    let shape = Shape { blocks, block_words, ways, replacement };
    Cache::new(shape).map_err(|error| format!("There is no cache: {error}.\n"))
}

impl Run {
    /// `None` if the program does not assemble.
    pub fn load(Load { source, args, cache: shape, seed, is_window }: Load) -> Option<Self> {
        let mut assembled = source.assemble().result.ok()?;
        // The display can be moved over any data during the run.
        assembled.image.mark_stores();
        let flags = Flags::of(&assembled.comment_flags, &source.flags);
        let mut settings =
            Settings { args, seed, is_window, comment: assembled.comment_flags, flags, ..Settings::default() };
        let cache = shape.and_then(|shape| cache(shape).map_err(|warning| settings.warnings.push(warning)).ok());
        let (devices, folder) = (Shared::<Devices>::default(), Folder::new(&source.files));
        devices.lock().shows_dialogs = is_window;
        let debugged = Debugged::new(assembled.image, |image| {
            let mut session = Session::new(image, settings.machine(image, &devices, &folder), settings.flags.max_steps);
            session.check_strictly(settings.flags.is_strict);
            session.use_cache(cache);
            session
        });
        let (outcome, in_view, checked_until, is_started, current, breakpoints) = Default::default();
        let (findings, journal, frontier, has_fast_forwarded, rewind) = Default::default();
        let mut run = Self {
            debugged,
            settings,
            devices,
            folder,
            outcome,
            findings,
            in_view,
            checked_until,
            is_started,
            current,
            breakpoints,
            journal,
            frontier,
            has_fast_forwarded,
            rewind,
        };
        run.connect_display();
        Some(run)
    }

    /// Takes up the flags that can change during a run: the display's, and `--strict`.
    pub fn configure(&mut self, flags: &[String]) {
        let Flags { devices, is_strict, .. } = Flags::of(&self.settings.comment, flags);
        if std::mem::replace(&mut self.settings.flags.devices, devices) != devices {
            self.connect_display();
        }
        if std::mem::replace(&mut self.settings.flags.is_strict, is_strict) != is_strict && self.rewind.is_none() {
            self.checked_until = None;
            self.with_session(|session| session.check_strictly(is_strict));
        }
    }

    fn connect_display(&mut self) {
        let (image, request) = (self.debugged.borrow_owner(), self.settings.flags.devices.request(false));
        self.settings.has_display = !matches!(request.resolve(image), Ok(None));
        let mut devices = self.devices.lock();
        (devices.canvas, self.settings.display) = match (detect::Request { is_wanted: true, ..request }).resolve(image)
        {
            Ok(Some((bitmap, source))) => (Some(Canvas::new(Panel::Bitmap(bitmap))), source),
            refused => (None, refused.err().unwrap_or_default()),
        };
        devices.has_new_frame = true;
    }
}
