//! The ops, each with its fields.

use relevancy_groups::GroupKind;
use relevancy_index::Order;

use super::fields::{Fields, write_field};
use super::{Distance, MeshFields, Name, Point, RecordedItem, TileFields};
use crate::config::unknown_name;
use crate::{ClassConfig, Config};

/// Defines each op once, for the enum, the reader and the writer. The fields after the `;` may
/// be left out. An `Option` before it must be written, and may be null.
macro_rules! ops {
    ($($name:literal => $op:ident { $($field:ident: $type:ty),* ; $($extra:ident: $extra_type:ty),* })*) => {
        /// One line of a log.
        #[derive(Clone, Debug)]
        pub enum Op {
            Config(Box<Config>),
            $($op { $($field: $type,)* $($extra: Option<$extra_type>,)* },)*
        }

        impl Op {
            /// The name of every op.
            pub const NAMES: &[&str] = &["config", $($name),*];

            /// Reads a line, or says what is wrong with it.
            pub fn parse(line: &str) -> Result<Self, String> {
                let fields = Fields::parse(line)?;
                match &*fields.required::<String>("op")? {
                    "config" => Config::from_json(line)
                        .map(|config| Self::Config(Box::new(config)))
                        .map_err(|error| error.message().to_owned()),
                    $($name => {
                        let valid = [$(stringify!($field),)* $(field_name(stringify!($extra)),)*];
                        fields.allow_only($name, &valid)?;
                        fields.refuse_null($name)?;
                        Ok(Self::$op {
                            $($field: fields.required(stringify!($field))?,)*
                            $($extra: fields.optional(field_name(stringify!($extra)))?,)*
                        })
                    })*
                    other => Err(unknown_name("op", other, Self::NAMES.iter().copied()).to_string()),
                }
            }

            /// Appends the line, with its line end.
            pub fn write(&self, line: &mut Vec<u8>) {
                match self {
                    Self::Config(config) => write_config(line, config),
                    $(Self::$op { $($field,)* $($extra,)* } => {
                        line.extend_from_slice(concat!(r#"{"op":""#, $name, '"').as_bytes());
                        $(write_field(line, stringify!($field), $field);)*
                        $(if let Some(value) = $extra {
                            write_field(line, field_name(stringify!($extra)), value);
                        })*
                        line.push(b'}');
                    })*
                }
                line.push(b'\n');
            }
        }
    };
}

ops! {
    "resume" => Resume { tick: u64; empty: bool }
    "tick" => Tick { ; n: u32, drain: bool }
    "expect" => Expect {
        conn: Name;
        scope: Vec<Name>, holds: Vec<Name>, pending: Vec<Name>, sent: Vec<String>, ordered: bool,
        tiers: Vec<(Name, u8)>
    }

    "class" => Class { name: String; settings: Box<ClassConfig> }
    "switch" => Switch { ; cull: bool, validate: bool }

    "connect" => Connect { conn: Name; parent: Name, replay: bool }
    "disconnect" => Disconnect { conn: Name; }
    "view" => View {
        conn: Name, pos: Option<Point>;
        slot: u32, dir: Point, fov: f32, scale: f32, target: Name, space: u32, r#box: Point, cone: f32
    }
    "budget" => Budget { conn: Name, bytes: Option<u32>; }
    "budget_control" => BudgetControl { conn: Name; min: u32, max: u32 }
    "spectate" => Spectate { conn: Name, player: Option<Name>; }
    "cap" => Cap { conn: Name, objects: Option<u32>; }

    "spawn" => Spawn {
        obj: Name, class: String;
        pos: Point, space: u32, owner: Name, parent: Name, cull: Distance, dormant: bool,
        preplaced: bool, bytes: u32
    }
    "destroy" => Destroy { obj: Name; }
    "tear_off" => TearOff { obj: Name; conn: Name }
    "emit" => Emit { obj: Name, ttl: u32; }
    "move" => Move { obj: Name, pos: Point; space: u32 }
    "space" => Space { obj: Name, space: u32; }

    "owner" => Owner { obj: Name, conn: Option<Name>; }
    "role_swap" => RoleSwap { obj: Name, value: bool; }
    "audience" => Audience { obj: Name; only: Vec<Name>, except: Vec<Name>, owner: bool }
    "cull" => Cull { obj: Name, distance: Option<Distance>; conn: Name }
    "radius" => Radius { obj: Name, value: Option<f32>; }
    "linger" => Linger { obj: Name, value: Option<u32>; }
    "attach" => Attach { obj: Name, to: Option<Name>; }
    "depend" => Depend { obj: Name, on: Name; order: Order }
    "undepend" => Undepend { obj: Name, on: Name; order: Order }

    "group" => Group { group: Name, kind: Option<GroupKind>; default: bool }
    "drop_group" => DropGroup { group: Name; }
    "clear_group" => ClearGroup { group: Name; }
    "group_kind" => GroupKind { group: Name, kind: Option<GroupKind>; }
    "group_default" => GroupDefault { group: Name, value: bool; }
    "group_tier" => GroupTier { group: Name, tier: u8; }
    "group_view" => GroupView {
        group: Name, pos: Option<Point>;
        slot: u32, dir: Point, fov: f32, scale: f32, target: Name, space: u32, r#box: Point, cone: f32
    }
    "add" => Add { group: Name, obj: Name; }
    "remove" => Remove { group: Name, obj: Name; }
    "allow" => Allow { group: Name, conn: Name, value: bool; }
    "allow_all" => AllowAll { group: Name, value: bool; }

    "occluder" => Occluder {
        name: Name;
        space: u32, soft: bool, walls: Vec<[f32; 4]>, tiles: Box<TileFields>, r#box: [f32; 6],
        mesh: Box<MeshFields>, more: bool
    }
    "occluder_enabled" => OccluderEnabled { name: Name, value: bool; }
    "drop_occluder" => DropOccluder { name: Name; }
    "look_ahead" => LookAhead { conn: Name, ticks: Option<u32>; }

    "dirty" => Dirty { obj: Name; tier: u8 }
    "force" => Force { obj: Name; }
    "flush" => Flush { obj: Name; }
    "priority" => Priority { obj: Name, value: Option<f32>; }
    "period" => Period { obj: Name, value: Option<u32>; conn: Name }
    "dormant" => Dormant { obj: Name, value: bool; conn: Name }
    "drop_records" => DropRecords { ; group: Name }
    "resync" => Resync { conn: Name; }
    "recipients" => Recipients { obj: Name; }

    "send" => Send { conn: Name, items: Vec<RecordedItem>; peek: bool, close: bool }
    "charge" => Charge { conn: Name, bytes: u32; }
    "ack" => Ack { conn: Name; tick: u64, packet: u64 }
    "lost" => Lost { conn: Name; tick: u64, packet: u64 }
    "acks" => Acks { conn: Name, latest: u16, earlier: u32; }

    "call" => Call {
        name: String;
        target: String, obj: Name, conn: Name, names: Vec<String>, value: bool, numbers: Vec<f64>
    }
}

/// A field whose name is a keyword of Rust is written as a raw identifier.
fn field_name(identifier: &str) -> &str {
    identifier.trim_start_matches("r#")
}

fn write_config(line: &mut Vec<u8>, config: &Config) {
    let fields = serde_json::to_string(config).unwrap_or_default();
    line.extend_from_slice(br#"{"op":"config","#);
    line.extend_from_slice(fields.strip_prefix('{').unwrap_or_default().as_bytes());
}
