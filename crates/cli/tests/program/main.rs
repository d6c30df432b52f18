//! Drives the `lapidary` program as a user would.

mod aliasing;
mod builds;
#[cfg(all(feature = "glsl", feature = "wgsl"))]
mod docs;
mod dxbc;
mod dxil;
mod engine;
mod explain;
mod files;
#[cfg(feature = "glsl")]
mod glslc;
#[cfg(all(feature = "glsl", feature = "wgsl"))]
mod ignored;
mod interpret;
mod link;
mod lowerings;
#[cfg(feature = "glsl")]
mod meaning;
mod print;
#[cfg(feature = "glsl")]
mod quality;
mod rules;
#[cfg(all(feature = "glsl", feature = "wgsl"))]
mod source;
mod stored;
mod streams;
mod tools;
mod uniforms;
#[cfg(feature = "wgsl")]
mod wgsl;
mod windows;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A folder to run the program in.
struct Folder(tempfile::TempDir);

/// What a run gave.
struct Ran {
    code: Option<i32>,
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Copies in a file of the checkout's `cases`, under its own name.
    #[cfg(any(feature = "glsl", feature = "wgsl"))]
    fn case(&self, path: &str) -> &Self {
        let bytes = fs::read(format!("{}/../../cases/{path}", env!("CARGO_MANIFEST_DIR")));
        self.put(path.rsplit('/').next().unwrap(), bytes.unwrap())
    }

    /// What a run that succeeds prints.
    #[track_caller]
    fn text(&self, args: &str) -> String {
        String::from_utf8(self.run(args).succeeds()).unwrap()
    }

    fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The files under a folder, with `/` between the parts of their names.
    fn list(&self, name: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(name)).sort_by_file_name().into_iter();
        let files = entries.flatten().filter(|entry| entry.file_type().is_file());
        let relative =
            files.map(|file| file.path().strip_prefix(self.path(name)).unwrap().to_owned());
        relative.map(|path| path.to_string_lossy().replace('\\', "/")).collect()
    }

    /// The program, with arguments split at spaces. `~` stands for a space within one.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lapidary"));
        command.args(args.split(' ').map(|arg| arg.replace('~', " "))).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, args: &str) -> Ran {
        self.pipe(args, &[])
    }

    fn pipe(&self, args: &str, stdin: &[u8]) -> Ran {
        let mut child = self.command(args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin).unwrap();
        Ran::new(child.wait_with_output().unwrap())
    }

    /// Runs it under these flags of `ulimit`.
    #[cfg(target_os = "linux")]
    fn run_limited(&self, limit: &str, args: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit {limit}; exec \"$0\" {args}")]);
        shell.arg(env!("CARGO_BIN_EXE_lapidary")).current_dir(self.0.path());
        Ran::new(shell.output().unwrap())
    }
}

impl Ran {
    fn new(output: std::process::Output) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        Self { code: output.status.code(), stdout: output.stdout, stderr }
    }

    #[track_caller]
    fn succeeds(self) -> Vec<u8> {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// Asserts the exit code, and that standard error says each of these.
    #[track_caller]
    fn exits(&self, code: i32, parts: &[&str]) {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        for part in parts {
            assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        }
    }
}

/// A compute shader that does nothing, told from others by its workgroup's width.
fn module(width: u32) -> Vec<u8> {
    let main = u32::from_le_bytes(*b"main");
    let instructions: [(u32, &[u32]); 10] = [
        (17, &[1]),                  // OpCapability Shader
        (14, &[0, 1]),               // OpMemoryModel Logical GLSL450
        (15, &[5, 1, main, 0]),      // OpEntryPoint GLCompute %1 "main"
        (16, &[1, 17, width, 1, 1]), // OpExecutionMode %1 LocalSize
        (19, &[2]),                  // %2 = OpTypeVoid
        (33, &[3, 2]),               // %3 = OpTypeFunction %2
        (54, &[2, 1, 0, 3]),         // %1 = OpFunction %2 None %3
        (248, &[4]),                 // %4 = OpLabel
        (253, &[]),                  // OpReturn
        (56, &[]),                   // OpFunctionEnd
    ];
    let header = [0x0723_0203, 0x1_0000, 0, 5, 0].map(u32::to_ne_bytes).concat();
    [header, instructions.map(|(opcode, operands)| instruction(opcode, operands)).concat()].concat()
}

fn instruction(opcode: u32, operands: &[u32]) -> Vec<u8> {
    let first = (operands.len() as u32 + 1) << 16 | opcode;
    [first].iter().chain(operands).flat_map(|word| word.to_ne_bytes()).collect()
}

/// What the program makes of [`module`].
fn optimised(width: u32) -> Vec<u8> {
    let bytes = Folder::new().pipe("opt - -o -", &module(width)).succeeds();
    let local_size = [17, width, 1, 1].map(u32::to_ne_bytes).concat();
    assert!(bytes.windows(16).any(|window| window == local_size));
    bytes
}
