//! The game's side: writes one outbox into packets, and checks what it is offered.

use relevancy::{ConnectionId, Delivery, Item, ItemKind, Outbox, World};
use relevancy_core::Replicator;
use relevancy_core::driver::Driver;

use super::Harness;
use super::client::{Client, Message, Packet};

impl Harness {
    pub(super) fn send<D: Driver>(
        &mut self,
        net: &mut Replicator<D>,
        connection: ConnectionId,
        client: &mut Client,
    ) -> Result<(), String> {
        let budget = net.link(connection).map_err(|error| error.to_string())?.budget;
        client.balance = budget.map_or(i64::MAX, |bytes| client.balance.min(0) + i64::from(bytes));
        client.last_sent.clear();
        self.write(net.outbox(connection).map_err(|error| error.to_string())?, client)?;
        client.heard_of.extend(client.last_sent.iter().map(|item| item.object));
        client
            .last_sent
            .iter()
            .try_for_each(|&item| self.check_permission(net, connection, item))?;
        check_order(&client.last_sent)
    }

    fn write(&mut self, mut outbox: Outbox<'_>, client: &mut Client) -> Result<(), String> {
        let (mut messages, mut length) = (Vec::new(), 0);
        while let Some(item) = outbox.next_item() {
            let bytes = match item.kind {
                ItemKind::Despawn { .. } => 4,
                ItemKind::FastShared => 8,
                ItemKind::Spawn | ItemKind::Update { .. } | ItemKind::TearOff => {
                    self.link.item_bytes
                }
            };
            if self.link.chance(self.link.skips) {
                outbox.skip();
            } else if length + u64::from(bytes) > self.link.packet_bytes.into()
                && !messages.is_empty()
            {
                self.post(&mut outbox, std::mem::take(&mut messages), length, client);
                length = 0;
            } else {
                if item.kind != ItemKind::FastShared {
                    if client.balance <= 0 {
                        return Err(format!("was offered {} with its budget spent", item.object));
                    }
                    client.balance -= i64::from(bytes);
                }
                messages.push(self.message(outbox.world(), item));
                client.last_sent.push(item);
                length += u64::from(bytes);
                outbox.sent(bytes as usize);
            }
        }
        self.post(&mut outbox, messages, length, client);
        Ok(())
    }

    fn message(&self, world: &World, item: Item) -> Message {
        let object = world.object(item.object).ok();
        let parent = object.and_then(|object| world.object(object.parent()?).ok());
        Message {
            item,
            state: object.map(|object| self.state_of(object)).unwrap_or_default(),
            tick: world.tick(),
            parent: parent.filter(|parent| !parent.is_preplaced()).map(|parent| parent.id()),
            preplaced: object.is_some_and(|object| object.is_preplaced()),
        }
    }

    fn post(
        &mut self,
        outbox: &mut Outbox<'_>,
        messages: Vec<Message>,
        bytes: u64,
        client: &mut Client,
    ) {
        if messages.is_empty() {
            return;
        }
        let (now, config) = (outbox.world().tick(), outbox.world().config());
        let packet = Packet { id: outbox.close_packet().map(|id| id.wire()), messages };
        let is_acked = config.delivery == Delivery::Acked;
        if is_acked {
            client.unsure_until = now + u64::from(config.ack_timeout);
        }
        if is_acked && (self.link.bottleneck.is_some() || !client.queue.is_empty()) {
            client.queue.push(packet, bytes, self.link.bottleneck);
        } else {
            client.launch(packet, now, &mut self.link);
        }
    }

    fn check_permission<D: Driver>(
        &self,
        net: &Replicator<D>,
        connection: ConnectionId,
        item: Item,
    ) -> Result<(), String> {
        let Item { kind, object, .. } = item;
        if self.released.contains(&object) {
            return Err(format!("was sent {kind} for {object}, which had been released"));
        }
        let why = net.explain(connection, object).map_err(|error| error.to_string())?;
        let fits = match kind {
            ItemKind::Despawn { .. } => !why.in_scope,
            ItemKind::TearOff => !why.in_scope && !why.reason.is_forbidden(),
            ItemKind::Spawn | ItemKind::Update { .. } | ItemKind::FastShared => {
                why.in_scope && why.tier == item.tier
            }
        };
        if fits { Ok(()) } else { Err(format!("was sent {kind} for {object}, which is {why}")) }
    }
}

fn check_order(sent: &[Item]) -> Result<(), String> {
    let is_despawn = |item: &Item| matches!(item.kind, ItemKind::Despawn { .. });
    if let Some(late) =
        sent.iter().skip_while(|item| is_despawn(item)).find(|item| is_despawn(item))
    {
        return Err(format!("was sent the despawn of {} after other items", late.object));
    }
    let mut objects: Vec<_> = sent.iter().map(|item| item.object).collect();
    objects.sort_unstable();
    match objects.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(twice) => Err(format!("was sent two items for {} on one tick", twice[0])),
        None => Ok(()),
    }
}
