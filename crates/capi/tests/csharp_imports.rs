//! The C# package's imports are what csbindgen makes of the source, and the package uses them all.

use std::path::{Path, PathBuf};
use std::{env, fs};

const PACKAGE: &str = "csharp";
const IMPORTS: &str = "csharp/Runtime/Native/Imports.g.cs";
const UNWRAPPED: &str = "csharp/Tests~/unwrapped.txt";

/// What csbindgen reads in place of Rust's safe forms of a pointer, in order. A handle is a
/// `SafeHandle`, which the runtime keeps alive during the call.
const REWRITES: [(&str, &str); 9] = [
    ("<'_>", ""),
    ("<'static>", ""),
    ("Option<&mut RlvReplicator>", "ReplicatorHandle"),
    ("Option<&RlvReplicator>", "ReplicatorHandle"),
    ("Option<&mut RlvConfig>", "ConfigHandle"),
    ("Option<&RlvConfig>", "ConfigHandle"),
    ("Option<&mut ", "Option<*mut "),
    ("Option<&Rlv", "Option<*const Rlv"),
    ("Option<&f32>", "*const f32"),
];

/// Everything under a folder in a fixed order, but for what Unity ignores.
fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        if path.is_dir() {
            paths.extend(paths_in(&path));
        }
        paths.push(path);
    }
    paths.sort();
    paths
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it == extension)
}

/// A callback becomes a plain pointer, which every runtime can make from a delegate.
fn for_csbindgen(source: &str) -> String {
    let source = REWRITES.iter().fold(source.to_owned(), |text, (from, to)| text.replace(from, to));
    let mut parts = source.split("Callback =");
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        text += "Callback = *mut c_void;";
        text += part.split_once(';').unwrap().1;
    }
    text
}

fn fresh_imports() -> String {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("csharp_imports");
    fs::create_dir_all(&scratch).unwrap();
    let mut builder = csbindgen::Builder::default();
    let sources = paths_in(Path::new("src")).into_iter().filter(|it| has_extension(it, "rs"));
    for (number, path) in sources.enumerate() {
        let copy = scratch.join(format!("{number}.rs"));
        fs::write(&copy, for_csbindgen(&fs::read_to_string(path).unwrap())).unwrap();
        builder = builder.input_extern_file(copy);
    }
    let output = scratch.join("Imports.g.cs");
    builder
        .csharp_namespace("Relevancy.Native")
        .csharp_class_name("Imports")
        .csharp_dll_name("relevancy_capi")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_generate_const_filter(|name| name.starts_with("RLV_"))
        .always_included_types(["RlvConfig", "RlvReplicator", "RlvViewer", "RlvBatch", "RlvEye"])
        .generate_csharp_file(&output)
        .unwrap();
    // The comments are in the header already.
    let text = fs::read_to_string(output).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("///"));
    code.flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn the_imports_are_fresh() {
    let fresh = fresh_imports();
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(IMPORTS, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(IMPORTS).unwrap().lines().eq(fresh.lines()),
        "{IMPORTS} is stale: run `UPDATE_HEADER=1 cargo test -p relevancy-capi`"
    );
}

#[test]
fn every_function_is_wrapped_or_has_a_reason() {
    let header = fs::read_to_string("include/relevancy.h").unwrap();
    let words = header.split(|it: char| !it.is_alphanumeric() && it != '_');
    let functions: Vec<_> = words.filter(|word| word.starts_with("rlv_")).collect();
    assert!(functions.len() > 50);

    let paths = paths_in(Path::new(PACKAGE));
    let sources = paths.iter().filter(|it| has_extension(it, "cs") && *it != Path::new(IMPORTS));
    let wrappers: String = sources.map(|path| fs::read_to_string(path).unwrap()).collect();
    let reasons = fs::read_to_string(UNWRAPPED).unwrap();
    for function in functions {
        let is_wrapped = wrappers.contains(&format!("{function}("));
        let has_reason = reasons.lines().any(|line| line.starts_with(&format!("{function}: ")));
        assert!(is_wrapped != has_reason, "either wrap {function}, or list it in {UNWRAPPED}");
    }
}

#[test]
fn every_asset_has_the_meta_file_that_unity_needs() {
    for path in paths_in(Path::new(PACKAGE)) {
        let partner = match has_extension(&path, "meta") {
            true => path.with_extension(""),
            false => path.with_added_extension("meta"),
        };
        assert!(partner.exists(), "{} is missing", partner.display());
    }
}

#[test]
fn the_package_has_the_version_of_the_library() {
    let version = env!("CARGO_PKG_VERSION");
    let manifest = fs::read_to_string("csharp/package.json").unwrap();
    assert!(manifest.contains(&format!("\"version\": \"{version}\"")));
    let project = fs::read_to_string("csharp/Relevancy.csproj").unwrap();
    assert!(project.contains(&format!("<Version>{version}</Version>")));
}
