//! Runs the commands that the manual shows.

use std::fs;
use std::path::Path;

use crate::Folder;

/// The files that the manual speaks of as the reader's own.
fn folder(root: &Path) -> Folder {
    let folder = Folder::new();
    for entry in
        root.join("examples").read_dir().unwrap().flatten().filter(|it| it.path().is_file())
    {
        folder.put(
            &format!("examples/{}", entry.file_name().display()),
            fs::read(entry.path()).unwrap(),
        );
    }
    let module = folder.run("opt -O0 examples/collatz.comp -o -").succeeds();
    for name in ["shader.spv", "a.spv", "before.spv", "after.spv", "shaders/a.spv"] {
        folder.put(name, &module);
    }
    folder.put("mine.rules", "twice: isub(iadd(x, y), y) => x");
    folder
}

#[test]
fn every_command_succeeds() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (folder, mut count) = (folder(&root), 0);
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in pages
        .filter(|it| it.extension().is_some_and(|it| it == "md"))
        .chain([root.join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```sh").skip(1).filter_map(|rest| rest.split("```").next());
        for command in blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("lapidary "))
        {
            let ran = folder.run(command.split('#').next().unwrap().trim());
            assert_eq!(ran.code, Some(0), "{}: lapidary {command}\n{}", page.display(), ran.stderr);
            count += 1;
        }
    }
    assert!(count >= 20, "only {count} commands were found");
}
