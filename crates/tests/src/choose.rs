//! Random choices.

use fastrand::Rng;

pub(crate) trait Choose {
    fn one_in(&mut self, n: u32) -> bool;

    fn pick<T: Copy>(&mut self, options: &[T]) -> T;

    /// One of some options, each as often as its weight says.
    fn pick_weighted<T: Copy>(&mut self, options: &[(u32, T)]) -> T;
}

impl Choose for Rng {
    fn one_in(&mut self, n: u32) -> bool {
        self.u32(..n) == 0
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.usize(..options.len())]
    }

    fn pick_weighted<T: Copy>(&mut self, options: &[(u32, T)]) -> T {
        let total: u32 = options.iter().map(|&(weight, _)| weight).sum();
        let mut ticket = self.u32(..total);
        for &(weight, option) in options {
            if ticket < weight {
                return option;
            }
            ticket -= weight;
        }
        unreachable!("the ticket is below the sum of the weights")
    }
}
