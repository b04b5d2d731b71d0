//! A game's own filters, prioritizers and nodes, as structs of callbacks.

mod batch;
mod instance;

use std::ffi::{c_char, c_void};

use relevancy::Drivers;
use relevancy::iris::Iris;
use relevancy::repgraph::RepGraph;

use crate::call::RlvCall;
use crate::config::RlvConfig;
use crate::memory::{required, text};
use crate::status::{Failure, RLV_ERROR_INVALID_ARGUMENT, Result, RlvStatus, guard};
use crate::structs::{Growable, read_struct};
use crate::types::RlvBool;
use crate::world::RlvWorld;
use batch::{RlvBatch, RlvViewer};
use instance::Instance;

/// `select` need not run for a connection while neither the world nor its views change, no call
/// reaches the part, and `prepare` returns 0. That makes a quiet tick free.
pub const RLV_PART_ONLY_REPORTS_CHANGES: u32 = 1;

/// Makes an instance for one use of a part in a config. `settings` is a JSON object. It returns null, or
/// a message that refuses them, which must stay valid until this thread's next callback.
pub type RlvCreateCallback = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        settings: *const c_char,
        instance: *mut *mut c_void,
    ) -> *const c_char,
>;

/// Frees an instance.
pub type RlvDestroyCallback = Option<unsafe extern "C" fn(instance: *mut c_void)>;

/// Runs at the start of each tick, alone. It returns whether its answers may have changed by themselves.
pub type RlvPrepareCallback =
    Option<unsafe extern "C" fn(instance: *mut c_void, world: *const RlvWorld) -> RlvBool>;

/// Returns the mask of the batch's objects that the viewer wants.
pub type RlvSelectCallback = Option<
    unsafe extern "C" fn(
        instance: *mut c_void,
        viewer: *const RlvViewer,
        batch: *const RlvBatch,
    ) -> u32,
>;

/// Sets the priorities of the batch's objects, by lane. All 32 start at 1.
pub type RlvPrioritizeCallback = Option<
    unsafe extern "C" fn(
        instance: *mut c_void,
        viewer: *const RlvViewer,
        batch: *const RlvBatch,
        priorities: *mut f32,
    ),
>;

/// Returns the mask of the batch's objects whose updates are to wait. `since_sent` has the ticks since
/// each was last sent, by lane.
pub type RlvHoldCallback = Option<
    unsafe extern "C" fn(
        instance: *mut c_void,
        viewer: *const RlvViewer,
        batch: *const RlvBatch,
        since_sent: *const u32,
    ) -> u32,
>;

/// Handles an rlv_call_driver(), alone. It returns null, or a message as for RlvCreateCallback.
pub type RlvCallCallback = Option<
    unsafe extern "C" fn(
        instance: *mut c_void,
        world: *const RlvWorld,
        call: *const RlvCall,
    ) -> *const c_char,
>;

/// A game's own kind of filter, prioritizer or node. Whatever it selects, nothing gets through that the
/// owner, audience and group rules forbid.
///
/// `select`, `prioritize` and `hold` run on several threads at once, for different connections. What
/// a callback is given is valid until it returns. Those that a part does not need are null.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RlvPart {
    /// sizeof(RlvPart).
    pub size: u32,
    /// Any RLV_PART flags.
    pub flags: u32,
    /// For `create`. Without that, it is the instance, and the part takes no settings.
    pub user: *mut c_void,
    /// Called by rlv_replicator_new() for each use, under either driver. It is also tried once without
    /// settings, so that the kind can serve as a name. Refusing that one is no error.
    pub create: RlvCreateCallback,
    /// Called once for each instance that `create` has made, by rlv_replicator_free() at the latest.
    pub destroy: RlvDestroyCallback,
    /// For any part.
    pub prepare: RlvPrepareCallback,
    /// For any part.
    pub call: RlvCallCallback,
    /// A filter needs it. A node without it gathers all its objects.
    pub select: RlvSelectCallback,
    /// A prioritizer needs it.
    pub prioritize: RlvPrioritizeCallback,
    /// For a node that paces.
    pub hold: RlvHoldCallback,
}

// SAFETY: It starts with its size, and has no padding. The header asks that its callbacks are valid.
unsafe impl Growable for RlvPart {
    const FIRST_SIZE: usize = 8 + size_of::<[usize; 8]>();
}

// SAFETY: The header asks for callbacks that any thread may call.
unsafe impl Send for RlvPart {}
// SAFETY: As above.
unsafe impl Sync for RlvPart {}

#[derive(Clone, Copy)]
enum Purpose {
    Filter,
    Prioritizer,
    Node,
}

impl RlvPart {
    fn check(&self, purpose: Purpose) -> Result {
        let has = [self.select.is_some(), self.prioritize.is_some(), self.hold.is_some()];
        let message = match (purpose, has) {
            _ if self.flags & !RLV_PART_ONLY_REPORTS_CHANGES != 0 => "`part` sets an unknown flag",
            _ if self.destroy.is_some() && self.create.is_none() => "`destroy` needs `create`",
            (Purpose::Filter, [true, false, false])
            | (Purpose::Prioritizer, [false, true, false])
            | (Purpose::Node, [true, false, _] | [_, false, true]) => return Ok(()),
            (Purpose::Filter, _) => "a filter has `select`, and no `prioritize` or `hold`",
            (Purpose::Prioritizer, _) => {
                "a prioritizer has `prioritize`, and no `select` or `hold`"
            }
            (Purpose::Node, _) => "a node has `select` or `hold`, and no `prioritize`",
        };
        Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, message))
    }
}

/// The kinds that a game has added to a config.
#[derive(Default)]
pub(crate) struct Parts(Vec<(Purpose, String, RlvPart)>);

impl Parts {
    pub(crate) fn drivers(&self) -> Drivers {
        let mut iris = Iris::new();
        let mut graph = RepGraph::new();
        for &(purpose, ref kind, part) in &self.0 {
            match purpose {
                Purpose::Filter => iris = iris.filter(kind, move |it| Instance::new(part, it)),
                Purpose::Prioritizer => {
                    iris = iris.prioritizer(kind, move |it| Instance::new(part, it));
                }
                Purpose::Node => graph = graph.node(kind, move |it| Instance::new(part, it)),
            }
        }
        Drivers::new().iris(iris).repgraph(graph)
    }
}

/// # Safety
/// `kind` is null or a valid string, and `part` is null or a valid struct.
unsafe fn add(
    config: Option<&mut RlvConfig>,
    purpose: Purpose,
    kind: *const c_char,
    part: *const RlvPart,
) -> RlvStatus {
    guard(|| {
        // SAFETY: The caller vouches for both.
        let (kind, part) = unsafe { (text(kind, "kind")?, read_struct(part, "part")?) };
        part.check(purpose)?;
        required(config, "config")?.parts.0.push((purpose, kind.to_owned(), part));
        Ok(())
    })
}

/// Adds a kind of Iris filter that the config can name. The struct is copied. Its callbacks and `user`
/// must stay valid until the config and every replicator that is made from it are freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_config_add_filter(
    config: Option<&mut RlvConfig>,
    kind: *const c_char,
    part: *const RlvPart,
) -> RlvStatus {
    // SAFETY: The header asks for valid pointers.
    unsafe { add(config, Purpose::Filter, kind, part) }
}

/// As rlv_config_add_filter(), for an Iris prioritizer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_config_add_prioritizer(
    config: Option<&mut RlvConfig>,
    kind: *const c_char,
    part: *const RlvPart,
) -> RlvStatus {
    // SAFETY: The header asks for valid pointers.
    unsafe { add(config, Purpose::Prioritizer, kind, part) }
}

/// As rlv_config_add_filter(), for a RepGraph node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_config_add_node(
    config: Option<&mut RlvConfig>,
    kind: *const c_char,
    part: *const RlvPart,
) -> RlvStatus {
    // SAFETY: The header asks for valid pointers.
    unsafe { add(config, Purpose::Node, kind, part) }
}
