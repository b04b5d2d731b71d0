//! Reading a config.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{Config, DriverKind};

use crate::memory::{required, text, write_out};
use crate::parts::Parts;
use crate::status::{Failure, RlvStatus, guard};

/// A game's settings and classes.
pub struct RlvConfig {
    pub(crate) settings: Config,
    pub(crate) parts: Parts,
}

impl RlvConfig {
    fn boxed(settings: Config) -> Box<Self> {
        Box::new(Self { settings, parts: Parts::default() })
    }
}

/// A pipeline of filters and prioritizers.
pub const RLV_DRIVER_IRIS: u32 = 1;
/// A graph of nodes.
pub const RLV_DRIVER_REPGRAPH: u32 = 2;
/// Every object against every connection: the baseline.
pub const RLV_DRIVER_LEGACY: u32 = 3;

/// Parses a config from RON text. Free it with rlv_config_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_config_parse(
    ron: *const c_char,
    out: Option<&mut MaybeUninit<Box<RlvConfig>>>,
) -> RlvStatus {
    guard(|| {
        // SAFETY: The header asks for a valid string.
        let ron = unsafe { text(ron, "ron") }?;
        write_out(out, || Ok(RlvConfig::boxed(Config::from_ron(ron)?)))
    })
}

/// Reads a config from a RON file. Free it with rlv_config_free().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_config_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<RlvConfig>>>,
) -> RlvStatus {
    guard(|| {
        // SAFETY: The header asks for a valid string.
        let path = unsafe { text(path, "path") }?;
        write_out(out, || Ok(RlvConfig::boxed(Config::load(path)?)))
    })
}

/// Replaces the config's driver with an RLV_DRIVER constant.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_config_set_driver(config: Option<&mut RlvConfig>, driver: u32) -> RlvStatus {
    guard(|| {
        required(config, "config")?.settings.driver = Some(match driver {
            RLV_DRIVER_IRIS => DriverKind::Iris,
            RLV_DRIVER_REPGRAPH => DriverKind::RepGraph,
            RLV_DRIVER_LEGACY => DriverKind::Legacy,
            _ => return Err(Failure::unknown_constant("RLV_DRIVER", driver)),
        });
        Ok(())
    })
}

/// Replaces the config's `threads`: 0 for one for each core, and 1 for none but the caller's.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_config_set_threads(
    config: Option<&mut RlvConfig>,
    threads: u32,
) -> RlvStatus {
    guard(|| {
        required(config, "config")?.settings.threads = threads as usize;
        Ok(())
    })
}

/// Frees a config, which may be null. Replicators made from it live on.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_config_free(config: Option<Box<RlvConfig>>) {
    drop(config);
}
