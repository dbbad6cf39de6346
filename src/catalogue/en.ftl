### What `onehp judge` and the page's contest view say in English. `ko.ftl` has the same ids and variables.
### JSON holds some of these texts, so programs may depend on them.

## Errors and notices

error = error: { $message }
notice = notice: { $message }
help = help: { $message }
line = line { $line }
stopped = stopped before there was an answer

## Files

standard-input = standard input
both-standard-input = the input and the answer cannot both be standard input
file-too-large = { $file } is past the limit of 256 MB for a file
cannot-read = cannot read { $file }: { $reason }
cannot-write-answer = cannot write the answer: { $reason }

## Reading an input. $expected is one of the messages that start with "expected-", and $what names a number.

input-unexpected = expected { $expected }, found { $found }
input-ends-early = the input ends early: expected { $expected }
input-too-long = the input holds more than its counts say
expected-number = { $what }, a whole number from 0 up
expected-end = the end of the input
number-too-large = { $what } is past the limit of 1e18
outside-bounds = the input is outside the judge's bounds: { $how }
number-outside-bounds = { $what } is { $value }, not { $least } to { $most }

## Reading a bandage

expected-bandage-start = `[` before t, x and y
expected-bandage-end = `]` after t, x and y
expected-attacks-start = `[` before the attacks
expected-attack-start = `[` before an attack, or `]` after the last
expected-attack-end = `]` after an attack's time and damage
attack-time = an attack's time
attack-damage = an attack's damage
streak-is-zero = t is 0, and a streak takes at least 1 second
second-input = a second input starts here
second-input-help = give one input at a time
times-do-not-rise = the times do not rise at attack { $number }
too-many-attacks = the input has more than the limit of 1e6 attacks
attacks-outside-bounds = there are { $count } attacks, not 1 to 100

## Reading and solving a battle royale

enemy-damage = enemy { $number } of { $count }
item-healing = item { $number } of { $count }
max-hp-is-odd = M is { $max_hp }, which is odd
search-unsettled = with values above M/2 the problem is NP-hard, and this input was not settled
search-timed-out = { $reason } within the limit of { $seconds } s
search-timed-out-help = use `onehp judge convert`, and then `onehp plan --time-limit`

## Reading and solving a dungeon

room = room { $number }
room-value = { $symbol } of room { $number } of { $count }
unknown-room = { $what } is { $value }, and must be 1 or 2
no-dragon = the last room holds a potion, not the dragon
attack-is-zero = a hero with attack 0 cannot win this fight, with any max HP
attack-too-large = the hero's attack is past the limit of 1e18
max-hp-too-large = the max HP that this needs is past the limit of 1e18

## Verdicts. $turn counts the moves of the user's order, and $name is "enemy" or "item" below.

right = Right.
wrong = Wrong: { $reason }.
answer-empty = your answer is empty; the right answer is { $right }
answer-differs = your answer is { $given }; the right answer is { $right }
answer-not-a-number = your answer is { $given }; the right answer is the one number { $right }
order-exists = your answer is 0, but there is an order that survives
order-does-not-exist = { $reason }; no order survives, so the right answer is 0
order-starts-dead = the hero starts with no HP
order-dies = the hero dies at move { $turn } of your order: enemy { $number } deals { $damage } with { $hp } HP left
order-incomplete = your order ends after move { $turn } and leaves out { $missing }
move-not-a-number = your move { $turn } is { $given }, which is neither an enemy nor an item
move-unknown = your move { $turn } is { $number }, and there is no { $name }
move-repeated = your move { $turn } repeats { $name }, which was move { $earlier }

## The sentence above a table of steps

no-steps = there is no table of steps: { $reason }
lead-survives = Survives with { $hp } HP.
lead-dies = Dies in "attack { $number }" at second { $second }.
lead-starts-dead = Dies at the start, with no HP.
lead-least-max-hp = With max HP { $max_hp }, the hero is down to 1 HP in "{ $step }", so any less dies there.
lead-never-hurt = The hero is never hurt, so max HP 1 is enough.
lead-right-order = That order, from { $hp } HP:
lead-your-order = Your order, from { $hp } HP:
lead-too-much-damage = No order survives: the enemies deal { $damage }, and max HP and the items add up to { $hp }. One try:
lead-healing-wasted = No order survives, since healing stops at max HP. One try:

## A table of steps

column-step = step
column-time = time
column-second = second
column-event = event
column-change = change
column-hp = HP
column-streak = streak
column-hp-lost = HP lost
column-hp-after = HP after
column-rounds = rounds to win
attack = attack { $number }
enemy = enemy { $number }
item = item { $number }
monster-room = room { $number }, monster
potion-room = room { $number }, potion
blow = blow of { $damage }
fatal-blow = blow of { $damage }, fatal
pulse = pulse of { $amount }
pulse-with-bonus = pulse of { $amount }, with bonus
closest-call = closest call
dies = dies
more-rows = … { $count } more
not-reached =
    { $count ->
        [one] Not reached: 1 step.
       *[other] Not reached: { $count } steps.
    }

## The tester's report

passed = Passed all { $count } inputs (seed { $seed }).
wrong-answer = Wrong answer: { $reason }.
crash = Crash: { $reason }.
time-out = Time-out: { $reason }.
too-much-output = Too much output: { $reason }.
# $kind is the system's word: "signal", "exit status", or on Windows "exit code".
program-crashed = your program ended with { $kind } { $status }
program-timed-out = your program was still running after { $seconds } s
program-flooded = your program printed more than { $megabytes } MB
program-printed = your program printed { $given }
function-returned = your `solution` returned { $given }
# $gave is one of the two messages above.
output-differs = { $gave }; the right answer is { $right }
output-not-a-number = { $gave }; the right answer is the one number { $right }
output-empty = your program's output is empty; the right answer is { $right }
found-and-shrunk = Found on input { $number } (seed { $seed }), then shrunk.
found-and-partly-shrunk = Found on input { $number } (seed { $seed }), then shrunk as far as time allowed.
tested-as-function = Tested as a Programmers `solution`.
tested-as-program = Tested as a whole program.
corner = This input has { $corner }. The statement allows that, though the judge's own tests may not try it.
corner-no-enemy = no enemy
corner-no-item = no item
corner-harmless-enemy = an enemy that deals 0
title-input = Input:
title-saved-input = Input, saved whole as { $file }:
title-output = Your program printed:
title-no-output = Your program printed nothing.
title-standard-error = On standard error:
title-only-answer = The right answer:
title-one-answer = A right answer:
more-lines = … { $count } more lines

## The tester's hints. $sum is one of the messages that start with "sum-".

sum-total-damage = the enemies' total damage
sum-total-healing = M plus the items' total healing
sum-attack = the hero's attack
sum-fight-damage = the damage of one fight
sum-hp-needed = the HP that the hero needs
sum-lo-plus-hi = `lo + hi` in a binary search
hint-search-bound = Probably a binary search that looks no higher than { $bound }: your program printed about that, and answers reach 123455876544000001. Start with 10^18 as the upper end.
hint-32-bits = Probably an overflow: { $sum } is { $value } here, past 2^31, and your program is right when it is a little below that. Calculate it in 64 bits (`long long`, `long`, `i64`).
hint-53-bits = Probably floating point: { $sum } passes 2^53 here, beyond which a double cannot hold every whole number. Use 64-bit integers: `BigInt` in JavaScript, and `//` for `/` in Python.
hint-midpoint-32-bits = Probably an overflow: { $sum } passes 2^31 once the answer is above about 10^9. Answers reach 1.2 × 10^17, so search in 64 bits.
hint-midpoint-63-bits = Probably an overflow: { $sum } passes 2^63 if `hi` starts at the largest 64-bit integer. Write `lo + (hi - lo) / 2`, or start with 10^18.

## The tester's progress and notices

stage-compiling = compiling
stage-trying = input { $number } of { $count }
stage-shrinking =
    { $count ->
        [one] failed; shrinking an input of 1 step
       *[other] failed; shrinking an input of { $count } steps
    }
stage-diagnosing = failed; looking for the cause
interrupted = stopped before every input was tried; none had failed
advice-slow = the slowest input took { $seconds } s; a judge may allow less
advice-time-limit = time is measured on the clock; if this machine is slow or busy, raise --time-limit
advice-function = to test a Programmers `solution`, give its file without `--`: onehp judge test bandage FILE
input-not-saved = the input could not be saved in this folder or the temporary one

## Why the tester cannot run a program

no-command = there is no command after `--`
cannot-watch-signals = cannot watch for Ctrl-C: { $reason }
cannot-use-folder = cannot run the program with files in { $folder }: { $reason }
cannot-start = cannot start { $command }: { $reason }
cannot-start-file-help = give a source file without `--`, or the whole command, such as `-- python3 solution.py`
cannot-start-words-help = give the command and its arguments as separate words, without quotes around them all
unknown-extension = { $file } does not end in .py, .c, .cpp, .java, .js or .rs
unknown-extension-help = for any other program, give the command that runs it after `--`
either = { $first } or { $second }
no-compiler = a { $language } file needs { $tools }, which is not on the PATH
no-compiler-help = install it, or give the command that runs your program after `--`
no-main = { $file } has no `main`
no-main-help = BOJ takes a whole program, which reads standard input and prints its answer
no-solution = { $file } has no function solution(bandage, health, attacks), and is no program that prints an answer
compile-error = { $file } does not compile as { $language }
compile-error-help = the messages above are about a copy of it, with the same line numbers
compiler-timed-out = the compiler was still running after { $seconds } s

## The labels of the page's contest view. They have no variables.

page =
    .language = Language
    .problems = Problems
    .bandage-title = Bandage
    .bandage-source = Programmers 250137 · 붕대 감기
    .bandage-question = How much HP is left after timed attacks, with healing between them? -1 if the hero dies.
    .bandage-input = Input: bandage, health and attacks, as the site shows them
    .battle-royale-title = Battle royale
    .battle-royale-source = BOJ 19639 · 배틀로얄
    .battle-royale-question = In which order of enemies and healing items does the hero survive? 0 if there is none.
    .battle-royale-input = Input: X Y M, then the damage of X enemies and the healing of Y items
    .dungeon-title = Dungeon
    .dungeon-source = BOJ 16434 · 드래곤 앤 던전
    .dungeon-question = What is the least max HP that gets through rooms of monsters and potions?
    .dungeon-input = Input: N and the attack, then t a h for each of N rooms
    .output = Your output, to have it verified
    .verdict = Verdict
    .answer = Answer
    .right-order = A right order
    .whole-answer = The whole answer
    .notice = Notice:
    .steps = Steps
    .your-steps = Steps of your order
    .copy = Copy answer
    .copied = The answer is copied, as the judge expects it.
    .open = Open as a scenario
    .progress = Progress
    .calculating = calculating
    .seconds = { " " }s
    .stop = Stop
    .stopped = Stopped before there was an answer.
    .start-again = Start again
