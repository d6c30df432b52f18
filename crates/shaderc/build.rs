//! Gives the shared library a versioned name, if `cmake/cargo.cmake` asks for one.

fn main() {
    println!("cargo::rerun-if-env-changed=LAPIDARY_SONAME_ARG");
    if let Ok(argument) = std::env::var("LAPIDARY_SONAME_ARG") {
        let argument = argument.replace("LIBRARY", "shaderc");
        println!("cargo::rustc-link-arg-cdylib={argument}");
    }
}
