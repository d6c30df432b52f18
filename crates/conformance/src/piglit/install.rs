//! Unpacks Debian's piglit and llvmpipe into the cache.
//!
//! apt only downloads, with lists and archives of its own, so this needs no root and leaves the
//! system as it is. It also fetches whichever of their libraries the system lacks.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use lapidary_judges::{self as judges, files};

const PACKAGES: [&str; 3] = ["piglit", "libegl-mesa0", "libgl1-mesa-dri"];

/// The parts that we use of piglit's 2 GB. Most of that is the generated `vs_in` tests, which are
/// about how a driver fetches vertices.
const WANTED: [&str; 10] = [
    "--exclude=*/generated_tests/*/vs_in/*",
    "*.shader_test",
    "*.vert",
    "*.tesc",
    "*.tese",
    "*.geom",
    "*.frag",
    "*.comp",
    "*/bin/shader_runner",
    "*/piglit/lib/*",
];

/// `shader_runner` pipes each SPIR-V section through an assembler. Ours hold a file's name, and
/// this prints that file, so that the driver gets the optimiser's exact bytes.
const ASSEMBLER: &str = "#!/bin/sh\nread -r name\nexec cat \"$name\"\n";

/// An unpacked piglit.
pub struct Piglit {
    root: PathBuf,
    /// The folder of shared libraries, such as `usr/lib/x86_64-linux-gnu`.
    libraries: PathBuf,
    /// The packages' file names, which hold their versions.
    pub versions: String,
}

impl Piglit {
    /// Piglit, installed first if need be.
    pub fn install() -> Result<Self> {
        let folder = files::cache()?.join("piglit");
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        let (root, stamp) = (folder.join("root"), folder.join("root/versions"));
        let (parts, wanted) = (root.join("parts"), WANTED.join(" "));
        if !stamp.exists() || !files::read_text(&parts).is_ok_and(|it| it == wanted) {
            eprintln!("installing {} into {}", PACKAGES.join(" "), root.display());
            files::clear(&root)?;
            let assembler = root.join("assembler");
            files::write(&assembler, ASSEMBLER.as_bytes())?;
            fs::set_permissions(assembler, PermissionsExt::from_mode(0o755))?;
            let versions = download_and_unpack(&root)
                .context("piglit is installed from Debian's packages, with apt-get")?;
            files::write(&parts, wanted.as_bytes())?;
            files::write(&stamp, versions.as_bytes())?;
        }
        let mut folders = root.join("usr/lib").read_dir()?.flatten().map(|entry| entry.path());
        let libraries = folders.find(|folder| folder.join("piglit/bin").exists());
        let libraries = libraries.context("the package has no folder usr/lib/*/piglit")?;
        Ok(Self { root, libraries, versions: files::read_text(&stamp)? })
    }

    /// The folder that holds `tests` and `generated_tests`.
    pub fn home(&self) -> PathBuf {
        self.libraries.join("piglit")
    }

    /// `shader_runner` on llvmpipe, killed after this much processor time.
    pub fn shader_runner(&self, seconds: usize) -> Result<Command> {
        let old_libraries =
            self.root.join("lib").join(self.libraries.file_name().unwrap_or_default());
        let libraries = [self.home().join("lib"), self.libraries.clone(), old_libraries];
        let vendor = self.root.join("usr/share/glvnd/egl_vendor.d/50_mesa.json");
        let mut command = judges::limited(self.home().join("bin/shader_runner"), seconds);
        command.env("LD_LIBRARY_PATH", std::env::join_paths(libraries)?);
        command.env("LIBGL_DRIVERS_PATH", self.libraries.join("dri"));
        command.env("__EGL_VENDOR_LIBRARY_FILENAMES", vendor);
        command.env("PIGLIT_SPIRV_AS_BINARY", self.root.join("assembler"));
        command.envs([
            ("PIGLIT_PLATFORM", "surfaceless_egl"),
            ("LIBGL_ALWAYS_SOFTWARE", "true"),
            ("GALLIUM_DRIVER", "llvmpipe"),
            ("LP_NUM_THREADS", "0"),
            ("GALLIVM_PERF", "nopt"),
            ("LP_NATIVE_VECTOR_WIDTH", "256"),
            ("GALLIUM_OVERRIDE_CPU_CAPS", "avx"),
            ("MESA_SHADER_CACHE_DISABLE", "true"),
        ]);
        Ok(command)
    }
}

/// Gives the names of the archives.
fn download_and_unpack(root: &Path) -> Result<String> {
    let state = tempfile::tempdir_in(root)?;
    let (lists, archives) = (state.path().join("lists"), state.path().join("archives"));
    fs::create_dir_all(lists.join("partial"))?;
    fs::create_dir_all(archives.join("partial"))?;
    let apt = || {
        let mut apt = Command::new("apt-get");
        apt.arg(format!("-oDir::State::Lists={}", lists.display()));
        apt.arg(format!("-oDir::Cache={}", state.path().display()));
        apt.args(["-oDebug::NoLocking=true", "--quiet", "--yes"]);
        apt
    };
    judges::output(apt().arg("update"))?;
    let download = ["install", "--download-only", "--reinstall", "--no-install-recommends"];
    judges::output(apt().args(download).args(PACKAGES))?;

    let mut names = files::list(&archives)?;
    names.retain(|name| name.ends_with(".deb"));
    for name in &names {
        let mut archive = Command::new("dpkg-deb");
        archive.arg("--fsys-tarfile").arg(archives.join(name)).stdout(Stdio::piped());
        let mut archive = archive.spawn().context("cannot run dpkg-deb")?;
        let mut tar = Command::new("tar");
        tar.args(["--extract", "--wildcards"]).current_dir(root);
        tar.stdin(archive.stdout.take().expect("it is piped"));
        if name.starts_with("piglit_") {
            tar.args(WANTED);
        }
        judges::output(&mut tar)?;
        drop(tar);
        ensure!(archive.wait()?.success(), "dpkg-deb cannot read {name}");
    }
    Ok(names.join("\n"))
}
