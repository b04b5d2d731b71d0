//! Playing logs, traces and scenes.

mod known_answers;

use relevancy::DriverKind;

const DRIVERS: [DriverKind; 3] = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];
