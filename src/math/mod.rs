//! Exact numbers and probability distributions. Nothing here knows a game rule.

mod chance;
mod dist;
mod fir;
mod kernel;
mod mass;
mod num;
mod pools;
mod profile;
mod reduce;
mod window;
mod workspace;

pub use chance::Chance;
pub use dist::Dist;
pub use kernel::Kernel;
pub use mass::Mass;
pub use num::Num;
pub use pools::Pools;
pub use profile::Profile;
pub use workspace::Workspace;

#[cfg(test)]
mod tests;
