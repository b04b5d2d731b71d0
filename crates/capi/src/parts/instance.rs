//! One use of a part in a replicator: the drivers' traits, in terms of callbacks.

use std::ffi::{CStr, c_char};

use relevancy::iris::{
    Batch, Filter, Lanes, Preparation, Prioritizer, Selection, Settings, Viewer,
};
use relevancy::repgraph::{Node, Pacing};
use relevancy::{Call, ConfigError, Error, World};
use serde_json::{Map, Value};

use super::batch::{Onlooker, RLV_LANES};
use super::{RLV_PART_ONLY_REPORTS_CHANGES, RlvPart};
use crate::call::RlvCall;
use crate::memory::{UserData, c_string};
use crate::world::RlvWorld;

pub(super) struct Instance {
    part: RlvPart,
    own: UserData,
    /// Whether a call has reached it since the last tick.
    was_called: bool,
}

/// # Safety
/// `message` is null, or a valid string.
unsafe fn refusal(message: *const c_char) -> Result<(), String> {
    if message.is_null() {
        return Ok(());
    }
    // SAFETY: The caller vouches for it.
    Err(unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned())
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(values) => values.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        Value::Bool(_) | Value::Number(_) | Value::String(_) => false,
    }
}

/// Every engine can read JSON, and none but Rust can read RON.
fn as_json(settings: Settings<'_>) -> Result<String, ConfigError> {
    if settings.expect_none().is_ok() {
        return Ok(Value::Object(Map::new()).to_string());
    }
    let json: Value = settings.parse()?;
    if has_null(&json) || !json.is_object() {
        let message = "its settings must be named, and JSON has no `inf` or bare word: quote those";
        return Err(ConfigError::new(message));
    }
    Ok(json.to_string())
}

impl Instance {
    pub(super) fn new(part: RlvPart, settings: Settings<'_>) -> Result<Self, ConfigError> {
        let mut own = part.user;
        if let Some(create) = part.create {
            let settings = c_string(&as_json(settings)?);
            // SAFETY: The header asks for a valid callback, which returns a valid string or null.
            unsafe { refusal(create(part.user, settings.as_ptr(), &mut own)) }
                .map_err(ConfigError::new)?;
        } else {
            settings.expect_none()?;
        }
        Ok(Self { part, own: UserData(own), was_called: false })
    }

    fn select(&self, selection: &mut Selection<'_>) {
        let Some(select) = self.part.select else { return };
        let onlooker = Onlooker::new(selection.viewer());
        selection.retain_batches(|batch| {
            // SAFETY: The header asks for a callback that any thread may call.
            onlooker.show(batch, |viewer, batch| unsafe { select(self.own.get(), viewer, batch) })
                & batch.mask()
        });
    }

    fn is_quiet(&self) -> bool {
        self.part.select.is_none() || self.part.flags & RLV_PART_ONLY_REPORTS_CHANGES != 0
    }

    fn begin_tick(&mut self, preparation: &mut Preparation<'_>) {
        let world = RlvWorld::of(preparation.world());
        // SAFETY: The header asks for a valid callback.
        let has_changed =
            self.part.prepare.is_some_and(|it| unsafe { it(self.own.get(), world) } != 0);
        if std::mem::take(&mut self.was_called) || has_changed {
            preparation.wake_all();
        }
    }

    fn take_call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        let handle = self.part.call.ok_or_else(|| call.refusal())?;
        let world = RlvWorld::of(world);
        // SAFETY: The header asks for a valid callback, which returns a valid string or null.
        RlvCall::lend(call, |call| unsafe { refusal(handle(self.own.get(), world, call)) })
            .map_err(Error::Refused)?;
        self.was_called = true;
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if let Some(destroy) = self.part.destroy {
            // SAFETY: The header asks for a valid callback, and `create` has made the instance.
            unsafe { destroy(self.own.get()) };
        }
    }
}

impl Filter for Instance {
    fn filter(&self, selection: &mut Selection<'_>) {
        self.select(selection);
    }

    fn only_reports_changes(&self) -> bool {
        self.is_quiet()
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.begin_tick(preparation);
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        self.take_call(call, world)
    }
}

impl Prioritizer for Instance {
    fn prioritize(&self, viewer: Viewer<'_>, batch: Batch<'_>, priorities: &mut Lanes) {
        let Some(prioritize) = self.part.prioritize else { return };
        // SAFETY: The header asks for a callback that any thread may call.
        Onlooker::new(viewer).show(batch, |viewer, batch| unsafe {
            prioritize(self.own.get(), viewer, batch, priorities.as_mut_ptr());
        });
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.begin_tick(preparation);
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        self.take_call(call, world)
    }
}

impl Node for Instance {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.select(selection);
    }

    fn gathers_all(&self, _: Option<&str>) -> bool {
        self.part.select.is_none()
    }

    fn only_reports_changes(&self) -> bool {
        self.is_quiet()
    }

    fn paces(&self) -> bool {
        self.part.hold.is_some()
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        let Some(hold) = self.part.hold else { return };
        let mut since_sent = [0; RLV_LANES];
        for object in pacing.batch().iter() {
            since_sent[object.lane()] = pacing.since_sent(object);
        }
        // SAFETY: The header asks for a callback that any thread may call.
        let held = Onlooker::new(pacing.viewer()).show(pacing.batch(), |viewer, batch| unsafe {
            hold(self.own.get(), viewer, batch, since_sent.as_ptr())
        });
        pacing.hold(|object| held >> object.lane() & 1 != 0);
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.begin_tick(preparation);
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        self.take_call(call, world)
    }
}
