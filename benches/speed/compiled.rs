//! Compilers' output beside native code and qemu: programs in awkward shapes, and real libraries as executables.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::chart::{self, figure};
use crate::measure::{Bench, MARINER, geometric_mean, heading, in_project, job, sized_programs};

const ROUNDS: usize = 5;
/// A round of the libraries takes minutes.
const LIBRARY_ROUNDS: usize = 2;
/// Each driver, Debian's packages of the libraries that it links, those libraries, and its input.
const LIBRARIES: [(&str, &str, &str, u64); 9] = [
    ("zlib.c", "zlib1g-dev", "-lz", 6000),
    ("bzip2.c", "libbz2-dev", "-lbz2", 5000),
    ("lua.c", "liblua5.4-dev", "-llua5.4", 150),
    ("sqlite.c", "libsqlite3-dev", "-lsqlite3", 300_000),
    ("libc.c", "", "", 700_000),
    ("stl.cpp", "", "", 8000),
    ("expat.c", "libexpat1-dev", "-lexpat", 50),
    ("pcre.c", "libpcre2-dev", "-lpcre2-8", 6000),
    (
        "python.c",
        "libpython3.11-dev libpython3.11-minimal libpython3.11-stdlib libexpat1-dev zlib1g-dev",
        "-lpython3.11 -lexpat -lz -latomic",
        15_000,
    ),
];
/// Debian's name for each machine, and gcc's.
const MACHINES: [(&str, &str); 2] = [("amd64", "x86_64-linux-gnu"), ("mipsel", "mipsel-linux-gnu")];

/// Unpacks packages into the scratch folder, since those for two machines cannot both be installed.
fn unpack(bench: &Bench, name: &str, packages: &str, machine: &str) -> PathBuf {
    let root = bench.path(&format!("{name}-{machine}"));
    fs::create_dir_all(&root).unwrap();
    for package in packages.split_whitespace() {
        let script = format!("apt-get download -qq {package}:{machine} 2>/dev/null && dpkg -x {package}_*.deb .");
        let status = Command::new("sh").args(["-c", &script]).current_dir(&root).status().unwrap();
        assert!(status.success(), "cannot get {package}:{machine}; see docs/speed.md");
    }
    root
}

/// Prints the geometric mean of each column, and gives the means.
fn summarise<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    let column = |index: usize| rows.iter().map(move |row| row[index]);
    let means = std::array::from_fn(|index| geometric_mean(column(index)));
    println!("| **geometric mean** | | {} |", means.map(figure).join(" | "));
    means
}

pub fn shapes(bench: &Bench) {
    heading(&["shape", "gcc -O2", "built", "qemu"]);
    let mut rows = Vec::new();
    for (source, sizes) in sized_programs("benches/shapes") {
        let twin = source.with_extension("c");
        let jobs = [
            job(bench.make(job("gcc", "-O2 -w"), &twin, "gcc"), ""),
            job(bench.make(job(MARINER, "build"), &source, "built"), ""),
            job("qemu-mipsel", "").file(&bench.make(job("mipsel-linux-gnu-gcc", "-O2 -w -static"), &twin, "mips")),
        ];
        let costs = bench.best(ROUNDS, &jobs.map(|job| job.reading(sizes[1])));
        assert!(costs.iter().all(|cost| cost.output == costs[0].output), "{}: the outputs differ", source.display());
        let (name, ratios) = (source.file_stem().unwrap().display(), [1, 2].map(|it| costs[it].cpu / costs[0].cpu));
        println!("| {name} | {:.0} ms | {} |", costs[0].cpu * 1e3, ratios.map(figure).join(" | "));
        rows.push(ratios);
    }
    let [built, qemu] = summarise(&rows);
    let bars = [("gcc -O2", 1.0), ("mariner build", built), ("qemu", qemu)];
    let title = "Time on compilers' output, with gcc -O2 as 1 (log scale)";
    fs::write(in_project("docs/shapes.svg"), chart::draw(title, &bars)).unwrap();
}

pub fn libraries(bench: &Bench) {
    heading(&["driver", "native", "built", "run", "cached", "qemu", "size", "`build` takes"]);
    let mut rows = Vec::new();
    for (name, package, library, size) in LIBRARIES {
        let [native, guest] = MACHINES.map(|(machine, triple)| {
            let unpacked = unpack(bench, name, package, machine);
            let root = unpacked.join("usr");
            let mut compiler =
                job(format!("{triple}-{}", if name.ends_with(".c") { "gcc" } else { "g++" }), "-O2 -w -static");
            for (flag, folder) in
                [("-I", "include".into()), ("-I", format!("include/{triple}")), ("-L", format!("lib/{triple}"))]
            {
                compiler = compiler.flags(flag).file(&root.join::<String>(folder));
            }
            let compiler = compiler.file(format!("-DROOT={unpacked:?}").as_ref());
            let sources = compiler.file(&in_project("benches/libraries").join(name)).flags(library).flags("-lm -o");
            bench.once(&sources.file(&bench.path(machine)));
            bench.path(machine)
        });
        let build = bench.once(&job(MARINER, "build").file(&guest).flags("-o").file(&bench.path("built")));
        let cache = format!("MARINER_CACHE={}", bench.path("cache").display());
        let jobs = [
            job(native, ""),
            job(bench.path("built"), ""),
            job("env", "MARINER_CACHE=off").file(MARINER.as_ref()).flags("run").file(&guest),
            // The first round fills the cache.
            job("env", "").file(cache.as_ref()).file(MARINER.as_ref()).flags("run").file(&guest),
            job("qemu-mipsel", "").file(&guest),
        ];
        let costs = bench.best(LIBRARY_ROUNDS, &jobs.map(|job| job.reading(size)));
        assert!(costs.iter().all(|cost| cost.output == costs[0].output), "{name}: the outputs differ");
        let [built, run, cached, qemu] = [1, 2, 3, 4].map(|it| costs[it].wall / costs[0].wall);
        let [output, input] = [bench.path("built"), guest].map(|file| file.metadata().unwrap().len() as f64);
        let ratios = [built, run, cached, qemu, output / input];
        let (native, cells) = (costs[0].wall * 1e3, ratios.map(figure).join(" | "));
        println!("| {name} | {native:.0} ms | {cells} | {:.1} s, {:.0} MB |", build.wall, build.megabytes);
        rows.push(ratios);
    }
    let [built, run, cached, qemu, _] = summarise(&rows);
    let bars = [
        ("native code", 1.0),
        ("mariner build", built),
        ("mariner run, cached", cached),
        ("mariner run", run),
        ("qemu", qemu),
    ];
    let title = "Time on real libraries, with native code as 1 (log scale)";
    fs::write(in_project("docs/libraries.svg"), chart::draw(title, &bars)).unwrap();
}
