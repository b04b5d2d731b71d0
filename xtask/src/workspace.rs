//! The shape of the workspace.

use std::path::Path;

/// The folders of `crates/` that are published, which is all but `tests`. Each may depend only on
/// those before it.
pub(crate) const LAYERS: [&str; 16] = [
    "bitset",
    "index",
    "grid",
    "groups",
    "hysteresis",
    "occlusion",
    "delivery",
    "core",
    "iris",
    "repgraph",
    "relevancy",
    "sim",
    "cli",
    "replicon",
    "capi",
    "gateway",
];

pub(crate) fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use serde_json::Value;

    use super::*;

    fn metadata() -> Value {
        let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
        let output =
            Command::new(env!("CARGO")).args(arguments).current_dir(root()).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Each package's name, and the names of what it depends on outside its tests.
    fn packages() -> Vec<(String, Vec<String>)> {
        let metadata = metadata();
        let name = |entry: &Value| entry["name"].as_str().unwrap().to_owned();
        let describe = |package: &Value| {
            let dependencies = package["dependencies"].as_array().unwrap().iter();
            (name(package), dependencies.filter(|entry| entry["kind"] != "dev").map(name).collect())
        };
        metadata["packages"].as_array().unwrap().iter().map(describe).collect()
    }

    fn layer(package: &str) -> Option<usize> {
        LAYERS
            .iter()
            .position(|&folder| folder == package.strip_prefix("relevancy-").unwrap_or(package))
    }

    #[test]
    fn a_crate_depends_only_on_those_before_it() {
        let layered: Vec<_> =
            packages().into_iter().filter(|package| layer(&package.0).is_some()).collect();
        assert_eq!(layered.len(), LAYERS.len());
        let folders = std::fs::read_dir(root().join("crates")).unwrap();
        let names = folders.map(|folder| folder.unwrap().file_name().into_string().unwrap());
        assert_eq!(Vec::from_iter(names.filter(|name| layer(name).is_none())), ["tests"]);
        for (name, dependencies) in layered {
            for dependency in dependencies {
                let is_ours = dependency.starts_with("relevancy") || layer(&dependency).is_some();
                let is_below = layer(&dependency).is_some_and(|below| Some(below) < layer(&name));
                assert!(is_below || !is_ours, "{name} depends on {dependency}");
                assert_ne!([&*name, &*dependency], ["repgraph", "iris"]);
            }
        }
    }

    #[test]
    fn a_plain_cargo_test_leaves_out_bevy_zenoh_and_the_peers_and_nothing_else() {
        let metadata = metadata();
        let is_default = |package: &&Value| {
            metadata["workspace_default_members"].as_array().unwrap().contains(&package["id"])
        };
        let others =
            metadata["packages"].as_array().unwrap().iter().filter(|package| !is_default(package));
        let mut names: Vec<_> = others.map(|package| package["name"].as_str().unwrap()).collect();
        names.sort_unstable();
        assert_eq!(names, ["relevancy-benches", "relevancy-gateway", "relevancy-replicon"]);
    }

    #[test]
    fn bevy_zenoh_and_the_peers_stay_where_they_belong() {
        for (name, dependencies) in packages() {
            for dependency in dependencies {
                assert!(
                    !dependency.starts_with("bevy") || name == "relevancy-replicon",
                    "{name} depends on Bevy"
                );
                assert!(
                    dependency != "zenoh" || name == "relevancy-gateway",
                    "{name} depends on Zenoh"
                );
                let is_peer = ["flat_spatial", "kiddo", "rstar"].contains(&&*dependency);
                assert!(!is_peer || name == "relevancy-benches", "{name} depends on {dependency}");
            }
        }
    }
}
