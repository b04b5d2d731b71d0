//! A network between the server and a client, with latency and loss.

use std::collections::VecDeque;

use bevy_replicon::bytes::Bytes;
use bevy_replicon::shared::backend::channels::ServerChannel;

use crate::*;

type Messages = Vec<(usize, Bytes)>;

/// A resource of each client. The default one is perfect.
#[derive(Resource, Default)]
pub(crate) struct Link {
    /// The frames that a message takes each way.
    delay: usize,
    /// Every message of mutations with a number that this divides is lost.
    lose_every: Option<usize>,
    /// The messages of mutations that the server has sent, lost ones too.
    pub(crate) mutations: usize,
    to_client: VecDeque<Messages>,
    to_server: VecDeque<Messages>,
}

impl Link {
    pub(crate) fn new(delay: usize, lose_every: Option<usize>) -> Self {
        Self { delay, lose_every, ..default() }
    }

    /// Takes one frame's messages from the server, and returns those that reach the client now.
    pub(crate) fn carry_to_client(&mut self, mut messages: Messages) -> Messages {
        messages.retain(|&(channel, _)| {
            if channel != ServerChannel::Mutations as usize {
                return true;
            }
            self.mutations += 1;
            self.lose_every.is_none_or(|every| !self.mutations.is_multiple_of(every))
        });
        carry(&mut self.to_client, self.delay, messages)
    }

    pub(crate) fn carry_to_server(&mut self, messages: Messages) -> Messages {
        carry(&mut self.to_server, self.delay, messages)
    }
}

fn carry(queue: &mut VecDeque<Messages>, delay: usize, messages: Messages) -> Messages {
    queue.push_back(messages);
    queue.drain(..queue.len().saturating_sub(delay)).flatten().collect()
}
