//! Prints the seconds that one `run` of a loaded scenario takes, as the peer of the Python package.
//!
//! Usage: `repeat FILE RUNS`

use std::hint::black_box;
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, file, runs] = &Vec::from_iter(std::env::args())[..] else { return Err("usage: repeat FILE RUNS".into()) };
    let runs: u32 = runs.parse()?;
    let scenario = onehp::Scenario::from_toml(&std::fs::read_to_string(file)?)?;
    scenario.run()?;
    let start = Instant::now();
    for _ in 0..runs {
        black_box(black_box(&scenario).run()?);
    }
    println!("{}", start.elapsed().as_secs_f64() / f64::from(runs));
    Ok(())
}
