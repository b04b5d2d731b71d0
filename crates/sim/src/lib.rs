//! Logs, traces, scenes and a simulated client.
