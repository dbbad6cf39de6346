//! The sizes past which onehp refuses rather than overflows, hangs or exhausts memory.

/// Bytes in one input file, unpacked.
pub const FILE_BYTES: u64 = 256 * 1024 * 1024;
/// Steps in one scenario.
pub const STEPS: usize = 1_000_000;
/// Characters of a map.
pub const MAP_TILES: usize = 1_000_000;
/// Names in the `after` and `after_any` of all the steps of a map, which take about 50 bytes each.
pub const MAP_LINKS: usize = 5_000_000;
/// Entries in one pack.
pub const PACK_ENTRIES: usize = 10_000;
/// Occurrences of steps, and blows simulated one at a time.
pub const OCCURRENCES: u64 = 100_000_000;
/// Occurrences in a scenario with chance.
pub const OCCURRENCES_WITH_CHANCE: u64 = 1_000_000;
/// Occurrences in a route that is planned.
pub const OCCURRENCES_IN_A_PLAN: u64 = 10_000_000;
/// Any HP, amount, count or number of milliseconds.
pub const AMOUNT: i64 = 1_000_000_000_000_000_000;
/// Depth of parentheses and calls in an amount, and of blocks in a script.
pub const NESTING: usize = 64;
/// Bytes in the text of an amount or of a script, which bounds the memory of its tree.
pub const TEXT_BYTES: usize = 1 << 24;
/// Dice in one term.
pub const DICE: i64 = 10_000;
/// Suffixes of one term of dice.
pub const DICE_SUFFIXES: usize = 8;
/// Ways in which dice can lie on the table, where each has to be followed.
pub const DICE_POOLS: usize = 1_000_000;
/// Totals of dice whose count or sides are rolled, over every count and number of sides.
pub const VALUES_OF_ROLLED_DICE: u128 = 30_000_000;
/// Parameters of one define.
pub const PARAMETERS: usize = 32;
/// Bytes that the defines which an amount uses would add to it, if they were written out.
pub const DEFINE_BYTES: usize = 1 << 20;
/// Different values of one amount.
pub const VALUES: usize = 10_000_000;
/// Different values of a rolled `hits` or `count`, each of which the odds solver follows as a case of its own.
pub const COUNT_VALUES: usize = 10_000;
/// Terms that roll, in one sum. They take about as long as so many dice in one term.
pub const ROLLED_TERMS: usize = 10_000;
/// Live states of the odds solver, unless the caller raises it.
pub const STATES: usize = 50_000_000;
/// Multiply-adds that one answer may take, per allowed state: about a minute by default.
pub const WORK_PER_STATE: u64 = 20_000;
/// Bits in the numerator or denominator of an exact number.
pub const NUMBER_BITS: usize = 16_384;
/// Bits in all the exact values of one amount together.
pub const BITS_OF_VALUES: u64 = 128 * VALUES as u64;
/// Statements, blows and turns that are played for one answer with scripts: a few seconds of work.
pub const TASKS: usize = 50_000_000;
/// Pairs of a kind on the heroes' side and a kind of monster, for each of which two blows are compiled.
pub const MATCHUPS: usize = 1_000_000;
/// Fighters on one side of a fight with scripts, fallen or not, each of whom has a state of its own.
pub const FIGHTERS_A_SIDE: usize = 10_000;
/// Timed changes and cooldowns that run on one fighter, all of which a blow on it may look at.
pub const TIMERS: usize = 1000;
/// Blocks of scripts that are running at once in a sampled run, each of which takes some of the stack.
pub const RUNNING_BLOCKS: usize = 300;
/// Runs in one sample, up to which its intervals are tested.
pub const SAMPLED_RUNS: u64 = 1_000_000_000;
/// Lines of a trace.
pub const TRACE_EVENTS: usize = 1_000_000;
/// Runs in one sweep.
pub const SWEEP_RUNS: usize = 1_000_000;
/// The groups of a campaign, times its heroes. Each keeps its whole answer, which takes some kilobytes.
pub const GROUPS: usize = 100_000;
/// The kinds of heroes that an explanation sets against each monster. More would fill many screens.
pub const EXPLAINED_HEROES: usize = 12;
