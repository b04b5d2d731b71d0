//! Finding and running other programs.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::workspace;

/// A program, and how to get it.
pub(super) type Tool = (&'static str, &'static str);

/// Where a program is on PATH.
pub(super) fn find(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|it| it.is_file())
}

pub(super) fn require(tools: &[Tool]) -> Result<()> {
    let is_missing = |(name, _): &&Tool| find(name).is_none();
    let advice = |(name, how): &Tool| format!("\n  {name}: install {how}");
    match String::from_iter(tools.iter().filter(is_missing).map(advice)) {
        missing if missing.is_empty() => Ok(()),
        missing => bail!("these programs are not on PATH:{missing}"),
    }
}

/// It runs in the workspace's root.
pub(super) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(workspace::root());
    command
}

pub(super) fn cargo() -> Command {
    command(env!("CARGO"))
}

pub(super) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("{command:?}"))?;
    ensure!(status.success(), "{command:?}: {status}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_missing_tool_is_named_with_what_to_install() {
        let tools = [("no-such-a", "the package a"), ("cargo", "Rust"), ("no-such-b", "b")];
        let message = require(&tools).unwrap_err().to_string();
        assert!(
            message.ends_with("PATH:\n  no-such-a: install the package a\n  no-such-b: install b")
        );
    }
}
