//! The choice of instruction set.

use std::fmt;

use fearless_simd::{Level, dispatch};

/// The vector instructions that a replicator uses. They never change a result.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Option<Level>);

impl InstructionSet {
    /// The best that this processor has.
    pub fn detect() -> Self {
        Self(Some(Level::new()).filter(|level| !level.is_fallback()))
    }

    /// Plain Rust, as on a processor that has none of the others.
    pub fn scalar() -> Self {
        Self(None)
    }

    /// All that this processor can run, from scalar to the best.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best).filter(|level| !level.is_fallback())];
        let vector = levels.into_iter().filter(Option::is_some).map(Self);
        std::iter::once(Self::scalar()).chain(vector).collect()
    }

    /// Its usual name, such as `AVX2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            None => "scalar",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Avx512(_)) => "AVX-512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Avx2(_)) => "AVX2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Sse4_2(_)) => "SSE4.2",
            Some(_) if cfg!(any(target_arch = "x86", target_arch = "x86_64")) => "SSE2",
            Some(_) if cfg!(target_arch = "aarch64") => "NEON",
            Some(_) => "SIMD128",
        }
    }

    /// `None` stands for plain Rust.
    #[inline(always)]
    pub(super) fn level(self) -> Option<Level> {
        self.0
    }

    /// Runs `work` compiled for these instructions, so that its loops over lanes become vector
    /// code. Mark the closure, and what it calls, `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Some(level) => dispatch!(level, _ => work()),
            None => work(),
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
