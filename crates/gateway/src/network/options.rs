//! Where a process listens and connects, and the Zenoh config that follows from that.

use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use crate::Error;
use crate::protocol::MAX_MESSAGE;

/// How a [`Network`](crate::Network) finds the others. It listens only where it is told to, connects
/// only to the peers that it is given, and uses no multicast.
///
/// **The traffic holds every secret of the game, and whoever can connect can forge it.** Beyond
/// loopback, keep it on a private network, or turn on TLS and access control with
/// [`zenoh_config`](Self::zenoh_config).
#[derive(Clone)]
#[must_use]
pub struct NetworkOptions {
    world: String,
    listen: Vec<String>,
    connect: Vec<String>,
    zenoh: Value,
}

impl NetworkOptions {
    /// The options for one world, whose name has letters, digits, `-` and `_`. Worlds with different
    /// names can share Zenoh routers.
    pub fn new(world: impl Into<String>) -> Self {
        Self { world: world.into(), listen: Vec::new(), connect: Vec::new(), zenoh: json!({}) }
    }

    /// Adds an endpoint to listen on, such as `tcp/127.0.0.1:7447`.
    pub fn listen(mut self, endpoint: impl Into<String>) -> Self {
        self.listen.push(endpoint.into());
        self
    }

    /// Adds the endpoint of a server, or of a Zenoh router.
    pub fn connect(mut self, endpoint: impl Into<String>) -> Self {
        self.connect.push(endpoint.into());
        self
    }

    /// Takes a Zenoh config in JSON5. Each key that it has replaces ours, and the rest stay.
    pub fn zenoh_config(mut self, json5: &str) -> Result<Self, Error> {
        let invalid = |cause: &dyn fmt::Display| {
            Error::Network(format!("the Zenoh config is not valid: {cause}"))
        };
        let config: Value = json5::from_str(json5).map_err(|error| invalid(&error))?;
        if !config.is_object() {
            return Err(invalid(&"it must be an object, in braces"));
        }
        merge(&mut self.zenoh, config);
        Ok(self)
    }

    /// As [`zenoh_config`](Self::zenoh_config), from a file.
    pub fn zenoh_config_file(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable = |cause: &dyn fmt::Display| {
            Error::Network(format!("cannot read {}: {cause}", path.display()))
        };
        let bytes = std::fs::read(path).map_err(|error| unreadable(&error))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(unreadable(&"it is neither UTF-8 nor UTF-16"));
        }
        self.zenoh_config(&text)
    }

    /// What every key of this world starts with.
    pub(super) fn prefix(&self) -> Result<String, Error> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if self.world.is_empty() || !self.world.chars().all(is_plain) {
            let rule = "a world's name must have letters, digits, `-` and `_` alone";
            return Err(Error::Network(format!("{rule}, unlike {:?}", self.world)));
        }
        Ok(format!("relevancy/{}", self.world))
    }

    pub(super) fn to_json(&self) -> Value {
        // A frozen peer holds up the network's thread once, for `wait_before_drop`. From then on
        // its messages are dropped at once, until its lease runs out and the link is closed.
        let queue = json!({
            "size": { "data": 16 },
            "congestion_control": {
                "drop": { "wait_before_drop": 20_000 },
                "block": { "wait_before_close": 100_000 },
            },
        });
        let retry = json!({ "period_init_ms": 100, "period_max_ms": 500 });
        let mut config = json!({
            "mode": "peer",
            "listen": { "endpoints": self.listen },
            "connect": { "endpoints": self.connect, "retry": retry },
            "scouting": { "multicast": { "enabled": false }, "gossip": { "enabled": false } },
            "transport": { "link": {
                "tx": { "lease": 1500, "queue": queue },
                "rx": { "max_message_size": 2 * MAX_MESSAGE },
            } },
        });
        merge(&mut config, self.zenoh.clone());
        config
    }
}

fn merge(base: &mut Value, new: Value) {
    match (base, new) {
        (Value::Object(base), Value::Object(new)) => {
            for (key, value) in new {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, new) => *base = new,
    }
}

/// Leaves out the Zenoh config, which may hold keys and passwords.
impl fmt::Debug for NetworkOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NetworkOptions")
            .field("world", &self.world)
            .field("listen", &self.listen)
            .field("connect", &self.connect)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_config_leaves_our_other_keys_alone() {
        let tls = "{transport: {link: {tls: {enable_mtls: true}, tx: {lease: 9}}}} // Ours.";
        let config = NetworkOptions::new("w").zenoh_config(tls).unwrap().to_json();
        assert_eq!(config["transport"]["link"]["tls"]["enable_mtls"], true);
        assert_eq!(config["transport"]["link"]["tx"]["lease"], 9);
        assert_eq!(config["transport"]["link"]["tx"]["queue"]["size"]["data"], 16);
        assert_eq!(config["scouting"]["multicast"]["enabled"], false);
        assert_eq!(config["scouting"]["gossip"]["enabled"], false);
        assert_eq!(config["listen"]["endpoints"], json!([]));
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let text = "{\r\n  metadata: {name: 'Zürich'},\r\n}\r\n";
        let utf16 = ["\u{feff}", text].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into(), ["\u{feff}", text].concat().into_bytes(), utf16] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write::<_, Vec<u8>>(&file, bytes).unwrap();
            let options = NetworkOptions::new("w").zenoh_config_file(&file).unwrap();
            assert_eq!(options.to_json()["metadata"]["name"], "Zürich");
        }
    }
}
