//! Processes that each load a library once, and then serve requests to it: see `drivers/serve.h`.
//!
//! Wine takes seconds to start, and a library that crashes ends only the process that it is in.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::{files, install_once, output, was_interrupted};

const SERVE: &str = include_str!("../drivers/serve.h");
const NEEDS_WINE: &str = "it needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32";

/// The processor time in which any container is read.
pub(crate) const READING_LIMIT: Duration = Duration::from_secs(120);

/// What a library gives, or why it gives nothing.
pub type Answer<T> = Result<T, String>;

/// What a call gave.
pub struct Timed {
    /// A container, a module or text.
    pub bytes: Vec<u8>,
    /// The processor time of the call.
    pub time: Duration,
}

impl Timed {
    pub(crate) fn text(self) -> String {
        String::from_utf8_lossy(&self.bytes).trim_end_matches('\0').into()
    }
}

/// A driver and its library. A process starts whenever a request finds none idle.
pub(crate) struct Server {
    driver: PathBuf,
    library: PathBuf,
    /// Wine's prefix, for a library of Windows.
    prefix: Option<PathBuf>,
    idle: Mutex<Vec<Process>>,
}

impl Server {
    /// Builds the driver, and for a `.dll` makes Wine's prefix, if need be.
    pub fn install(library: PathBuf, source: &str) -> Result<Self> {
        let is_windows = library.extension().is_some_and(|it| it == "dll");
        let name = format!("driver-{:016x}", files::key((SERVE, source, is_windows)));
        let folder = install_once(&name, |folder| {
            files::write(&folder.join("serve.h"), SERVE.as_bytes())?;
            files::write(&folder.join("driver.c"), source.as_bytes())?;
            let (compiler, flag, needs) = match is_windows {
                // FXC recurses deeply on long shaders.
                true => ("x86_64-w64-mingw32-gcc", "-Wl,--stack,67108864", NEEDS_WINE),
                false => ("cc", "-ldl", "it needs a C compiler"),
            };
            let mut compiler = Command::new(compiler);
            compiler.args(["-O1", "driver.c", flag, "-o", "driver.exe"]);
            output(compiler.current_dir(folder)).context(needs).map(drop)
        })?;
        let prefix = is_windows.then(|| install_once("wine", boot)).transpose()?;
        Ok(Self { driver: folder.join("driver.exe"), library, prefix, idle: Mutex::default() })
    }

    /// The answer to a request, which is stopped at a limit of processor time.
    pub fn ask(&self, fields: &[&[u8]], limit: Duration) -> Result<Answer<Timed>> {
        let idle = || self.idle.lock().expect("no holder panics");
        let found = idle().pop();
        let mut process = found.map_or_else(|| self.start(), Ok)?;
        let answer = process.ask(fields, limit)?;
        if process.child.try_wait()?.is_none() {
            idle().push(process);
        }
        Ok(answer)
    }

    /// A process that has served nothing yet.
    pub fn start(&self) -> Result<Process> {
        let mut command = self.prefix.as_deref().map_or_else(|| Command::new(&self.driver), wine);
        let library = self.library.display();
        match self.prefix {
            Some(_) => command.arg(&self.driver).arg(format!("Z:{library}").replace('/', "\\")),
            None => command.arg(&self.library).stderr(Stdio::null()),
        };
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.with_context(|| format!("cannot start the driver of {library}"))?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut process = Process { child, answers };
        let _greeting = process.answer()?.with_context(|| format!("cannot load {library}"))?;
        Ok(process)
    }
}

fn wine(prefix: &Path) -> Command {
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", prefix).env("WINEDEBUG", "-all").stderr(Stdio::null());
    // Wine has a library of the same name, and would offer to download Mono and Gecko.
    wine.env("WINEDLLOVERRIDES", "d3dcompiler_47=n;mscoree,mshtml,winemenubuilder.exe=");
    wine.env_remove("DISPLAY");
    wine
}

fn boot(prefix: &Path) -> Result<()> {
    // Wine's services would hold a pipe open.
    let status = wine(prefix).arg("wineboot").stdout(Stdio::null()).status().context(NEEDS_WINE)?;
    ensure!(status.success(), "wineboot failed ({status})");
    Ok(())
}

pub(crate) struct Process {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Process {
    pub fn ask(&mut self, fields: &[&[u8]], limit: Duration) -> Result<Answer<Timed>> {
        let mut request = format!("{} {}\n", limit.as_secs(), fields.len()).into_bytes();
        for field in fields {
            writeln!(request, "{}", field.len())?;
            request.extend_from_slice(field);
        }
        self.child.stdin.as_mut().expect("it is piped").write_all(&request)?;
        if let Some(answer) = self.answer()? {
            return Ok(answer);
        }
        let status = self.child.wait()?;
        match status.code() {
            Some(2) => Ok(Err("it ran out of time".into())),
            Some(3) | None if !was_interrupted(status) => Ok(Err("it crashed".into())),
            _ => bail!("the driver ended ({status})"),
        }
    }

    /// The next answer, unless the process has ended.
    fn answer(&mut self) -> Result<Option<Answer<Timed>>> {
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let numbers = line.split_whitespace().map(str::parse).collect::<Result<Vec<u64>, _>>()?;
        let [succeeded, nanoseconds, length] = numbers[..] else { return Ok(None) };
        let mut bytes = vec![0; length as usize];
        self.answers.read_exact(&mut bytes)?;
        let given = Timed { bytes, time: Duration::from_nanos(nanoseconds) };
        Ok(Some(if succeeded == 1 { Ok(given) } else { Err(given.text().trim().into()) }))
    }
}

impl Drop for Process {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
