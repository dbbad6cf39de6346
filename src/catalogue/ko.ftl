### What `onehp judge` and the page's contest view say in Korean. `en.ftl` has the same ids and variables, and says
### what the variables are.
###
### A particle such as 이/가, 은/는, 을/를 or 로/으로 depends on the sound before it. So a variable is followed only by a
### counter, a noun, or an ending with one form, such as 입니다, 인데, 에서, 보다 or 까지. For the same reason each
### message that starts with "sum-" ends in its own particle.

## Errors and notices

error = 오류: { $message }
notice = 알림: { $message }
help = 도움말: { $message }
line = { $line }번째 줄
stopped = 답을 구하기 전에 중단했습니다

## Files

standard-input = 표준 입력
both-standard-input = 입력과 답을 둘 다 표준 입력에서 읽을 수는 없습니다
file-too-large = 파일 크기 제한인 256 MB를 넘습니다: { $file }
cannot-read = { $file } 파일을 읽을 수 없습니다: { $reason }
cannot-write-answer = 답을 출력할 수 없습니다: { $reason }

## Reading an input

input-unexpected = { $expected }(읽은 값: { $found })
input-ends-early = 입력이 중간에 끝났습니다. { $expected }
input-too-long = 입력에 적힌 개수보다 값이 더 많습니다
expected-number = { $what } 자리에는 0 이상의 정수가 와야 합니다
expected-end = 입력이 여기서 끝나야 합니다
number-too-large = { $what } 값이 한계인 1e18을 넘습니다
outside-bounds = 입력이 문제의 제한을 벗어났습니다: { $how }
number-outside-bounds = { $what } 값이 { $value }입니다(제한: { $least } 이상 { $most } 이하)

## Reading a bandage

expected-bandage-start = t, x, y 앞에는 `[` 기호가 와야 합니다
expected-bandage-end = t, x, y 뒤에는 `]` 기호가 와야 합니다
expected-attacks-start = 공격 목록 앞에는 `[` 기호가 와야 합니다
expected-attack-start = 공격 앞에는 `[`, 마지막 공격 뒤에는 `]` 기호가 와야 합니다
expected-attack-end = 공격 시각과 피해량 뒤에는 `]` 기호가 와야 합니다
attack-time = 공격 시각
attack-damage = 피해량
streak-is-zero = 시전 시간 t는 1초 이상이어야 하는데 0입니다
second-input = 여기서 두 번째 입력이 시작됩니다
second-input-help = 입력은 한 번에 하나만 넣으세요
times-do-not-rise = { $number }번 공격의 시각이 바로 앞 공격보다 늦지 않습니다
too-many-attacks = 공격의 개수가 한계인 1e6개를 넘습니다
attacks-outside-bounds = 공격이 { $count }개입니다(제한: 1개 이상 100개 이하)

## Reading and solving a battle royale

enemy-damage = 적 { $count }명 중 { $number }번 적의 피해량
item-healing = 아이템 { $count }개 중 { $number }번 아이템의 회복량
max-hp-is-odd = M은 짝수여야 하는데 { $max_hp }입니다
search-unsettled = M/2보다 큰 값이 있으면 NP-난해 문제가 되며, 이 입력의 답은 구하지 못했습니다
search-timed-out = { $reason }(제한 시간 { $seconds }초)
search-timed-out-help = `onehp judge convert`로 변환한 뒤 `onehp plan --time-limit`으로 더 오래 탐색해 보세요

## Reading and solving a dungeon

room = { $number }번 방
room-value = 방 { $count }개 중 { $number }번 방의 { $symbol }
unknown-room = { $what } 값은 1 또는 2여야 하는데 { $value }입니다
no-dragon = 마지막 방에 용이 아니라 포션이 있습니다
attack-is-zero = 공격력이 0인 용사는 최대 체력이 아무리 커도 이 전투에서 이길 수 없습니다
attack-too-large = 용사의 공격력이 한계인 1e18을 넘습니다
max-hp-too-large = 필요한 최대 체력이 한계인 1e18을 넘습니다

## Verdicts

right = 맞았습니다.
wrong = 틀렸습니다: { $reason }.
answer-empty = 답이 비어 있습니다. 정답은 { $right }입니다
answer-differs = 제출한 답은 { $given }, 정답은 { $right }입니다
answer-not-a-number = 제출한 답은 { $given }인데, 정답은 정수 { $right } 하나입니다
order-exists = 제출한 답은 0이지만 살아남는 순서가 있습니다
order-does-not-exist = { $reason }. 어떤 순서로도 살아남을 수 없으므로 정답은 0입니다
order-starts-dead = 처음부터 체력이 0입니다
order-dies = { $turn }번째 행동에서 죽습니다. 남은 체력은 { $hp }인데 { $number }번 적의 피해량은 { $damage }입니다
order-incomplete = 행동 { $turn }개로 순서가 끝나는데, { $missing } 차례가 빠졌습니다
move-not-a-number = { $turn }번째 행동은 { $given }인데, 적의 번호도 아이템의 번호도 아닙니다
move-unknown = { $turn }번째 행동은 { $number }인데, 이는 입력에 없는 { $name }입니다
move-repeated = { $turn }번째 행동은 { $name }인데, { $earlier }번째 행동에서 이미 처리했습니다

## The sentence above a table of steps

no-steps = 진행 과정을 표로 만들 수 없습니다: { $reason }
lead-survives = 살아남습니다. 남은 체력은 { $hp }입니다.
lead-dies = { $second }초에 { $number }번 공격을 받고 죽습니다.
lead-starts-dead = 체력이 0이라 시작하자마자 죽습니다.
lead-least-max-hp = 최대 체력이 { $max_hp }일 때 { $step }에서 체력이 1만 남으므로, 그보다 작으면 여기서 죽습니다.
lead-never-hurt = 용사가 피해를 입지 않으므로 최대 체력은 1이면 충분합니다.
lead-right-order = 체력 { $hp }에서 이 순서대로 진행한 과정:
lead-your-order = 체력 { $hp }에서 제출한 순서대로 진행한 과정:
lead-too-much-damage = 어떤 순서로도 살아남을 수 없습니다. 피해량의 합은 { $damage }인데, 최대 체력과 회복량을 모두 더해도 { $hp }입니다. 한 가지 예:
lead-healing-wasted = 최대 체력을 넘겨 회복할 수 없으므로 어떤 순서로도 살아남을 수 없습니다. 한 가지 예:

## A table of steps

column-step = 단계
column-time = 시각
column-second = 시각(초)
column-event = 내용
column-change = 변화
column-hp = 체력
column-streak = 연속 시간
column-hp-lost = 받은 피해
column-hp-after = 남은 체력
column-rounds = 공격 횟수
attack = { $number }번 공격
enemy = { $number }번 적
item = { $number }번 아이템
monster-room = { $number }번 방(몬스터)
potion-room = { $number }번 방(포션)
blow = 피해 { $damage }
fatal-blow = 피해 { $damage }, 사망
pulse = 회복 { $amount }
pulse-with-bonus = 회복 { $amount }(추가 회복 포함)
closest-call = 최저 체력
dies = 사망
more-rows = … { $count }개 생략
not-reached = 도달하지 못한 단계: { $count }개

## The tester's report

passed = 맞았습니다. 입력 { $count }개를 모두 통과했습니다(시드 { $seed }).
wrong-answer = 틀렸습니다: { $reason }.
crash = 런타임 에러: { $reason }.
time-out = 시간 초과: { $reason }.
too-much-output = 출력 초과: { $reason }.
program-crashed =
    { $kind ->
        [signal] 프로그램이 시그널을 받고 종료되었습니다. 시그널 번호는 { $status }입니다
       *[other] 프로그램이 비정상 종료되었습니다. 종료 코드는 { $status }입니다
    }
program-timed-out = 프로그램이 { $seconds }초 안에 끝나지 않았습니다
program-flooded = 프로그램의 출력이 { $megabytes } MB보다 많습니다
program-printed = 프로그램의 출력은 { $given }
function-returned = `solution`의 반환값은 { $given }
output-differs = { $gave }, 정답은 { $right }입니다
output-not-a-number = { $gave }인데, 정답은 정수 { $right } 하나입니다
output-empty = 프로그램의 출력이 비어 있습니다. 정답은 { $right }입니다
found-and-shrunk = { $number }번째 입력(시드 { $seed })에서 반례를 찾아 작게 줄였습니다.
found-and-partly-shrunk = { $number }번째 입력(시드 { $seed })에서 반례를 찾아 시간이 허락하는 만큼 줄였습니다.
tested-as-function = 프로그래머스의 `solution` 함수로 검사했습니다.
tested-as-program = 전체 프로그램으로 검사했습니다.
corner = 이 반례에는 { $corner }. 지문이 허용하는 입력이지만 실제 채점 데이터에는 없을 수도 있습니다.
corner-no-enemy = 적이 없습니다
corner-no-item = 아이템이 없습니다
corner-harmless-enemy = 피해량이 0인 적이 있습니다
title-input = 반례:
title-saved-input = 반례(전체는 { $file }에 저장했습니다):
title-output = 내 프로그램의 출력:
title-no-output = 프로그램이 아무것도 출력하지 않았습니다.
title-standard-error = 표준 에러:
title-only-answer = 정답:
title-one-answer = 정답의 한 예:
more-lines = … { $count }줄 생략

## The tester's hints

sum-total-damage = 적이 주는 피해량의 합이
sum-total-healing = M과 아이템 회복량의 합이
sum-attack = 용사의 공격력이
sum-fight-damage = 전투 한 번의 피해가
sum-hp-needed = 필요한 체력이
sum-lo-plus-hi = 이분 탐색의 `lo + hi` 값이
hint-search-bound = 이분 탐색의 상한이 { $bound }인 것 같습니다. 프로그램은 그 근처의 값을 출력했지만 답은 123455876544000001까지 커집니다. 상한을 10^18로 잡으세요.
hint-32-bits = 오버플로로 보입니다. 이 반례에서는 { $sum } { $value }까지 커져 2^31을 넘는데, 2^31보다 조금 작을 때는 프로그램이 정답을 냅니다. 64비트 정수(`long long`, `long`, `i64`)로 계산하세요.
hint-53-bits = 부동소수점 오차로 보입니다. 이 반례에서는 { $sum } 2^53을 넘는데, double은 그보다 큰 정수를 모두 정확히 나타내지는 못합니다. 64비트 정수를 쓰세요. JavaScript에서는 `BigInt`를, Python에서는 `/` 대신 `//`를 쓰면 됩니다.
hint-midpoint-32-bits = 오버플로로 보입니다. 답이 약 10^9보다 크면 { $sum } 2^31을 넘습니다. 답은 1.2 × 10^17까지 커지므로 64비트 정수로 탐색하세요.
hint-midpoint-63-bits = 오버플로로 보입니다. `hi`를 64비트 정수의 최댓값으로 잡으면 { $sum } 2^63을 넘습니다. `lo + (hi - lo) / 2`로 쓰거나 상한을 10^18로 잡으세요.

## The tester's progress and notices

stage-compiling = 컴파일 중
stage-trying = 채점 중({ $number }/{ $count })
stage-shrinking = 반례를 줄이는 중({ $count }단계)
stage-diagnosing = 틀린 원인을 찾는 중
interrupted = 입력을 모두 검사하기 전에 중단했습니다. 그때까지 틀린 입력은 없었습니다
advice-slow = 입력 하나에 최대 { $seconds }초가 걸렸습니다. 채점기의 시간 제한은 이보다 짧을 수 있습니다
advice-time-limit = 실제 경과 시간을 재므로, 컴퓨터가 느리거나 다른 작업 중이라면 --time-limit 값을 늘려 보세요
advice-function = 프로그래머스의 `solution` 함수를 검사하려면 `--` 없이 파일을 넘기세요: onehp judge test bandage FILE
input-not-saved = 반례를 현재 폴더에도 임시 폴더에도 저장하지 못했습니다

## Why the tester cannot run a program

no-command = `--` 뒤에 실행 명령이 없습니다
cannot-watch-signals = Ctrl-C를 감지할 수 없습니다: { $reason }
cannot-use-folder = { $folder } 폴더의 임시 파일로 프로그램을 실행할 수 없습니다: { $reason }
cannot-start = { $command } 명령을 실행할 수 없습니다: { $reason }
cannot-start-file-help = 소스 파일은 `--` 없이 넘기고, 실행 명령은 `-- python3 solution.py`처럼 전부 적으세요
cannot-start-words-help = 명령과 인자를 따옴표 하나로 묶지 말고 따로 적으세요
unknown-extension = { $file } 파일의 확장자가 .py, .c, .cpp, .java, .js, .rs 중 어느 것도 아닙니다
unknown-extension-help = 그 밖의 프로그램은 `--` 뒤에 실행 명령을 적으세요
either = { $first } 또는 { $second }
no-compiler = { $language } 파일에는 { $tools } 명령이 필요한데 PATH에 없습니다
no-compiler-help = 설치하거나, `--` 뒤에 프로그램의 실행 명령을 적으세요
no-main = { $file } 파일에 `main`이 없습니다
no-main-help = 백준에는 표준 입력을 읽고 답을 출력하는 전체 프로그램을 제출합니다
no-solution = { $file } 파일에는 solution(bandage, health, attacks) 함수가 없고, 답을 출력하는 프로그램도 아닙니다
compile-error = 컴파일 에러: { $file } 파일을 { $language } 코드로 컴파일할 수 없습니다
compile-error-help = 위 메시지는 파일의 복사본에 대한 것이며, 줄 번호는 원본과 같습니다
compiler-timed-out = 컴파일이 { $seconds }초 안에 끝나지 않았습니다

## The labels of the page's contest view

page =
    .language = 언어
    .problems = 문제
    .bandage-title = 붕대 감기
    .bandage-source = 프로그래머스 250137 · 붕대 감기
    .bandage-question = 공격 사이사이에 회복할 때, 모든 공격이 끝난 뒤 남은 체력은 얼마일까요? 죽으면 -1입니다.
    .bandage-input = 입력: 사이트에 나온 그대로의 bandage, health, attacks
    .battle-royale-title = 배틀로얄
    .battle-royale-source = 백준 19639 · 배틀로얄
    .battle-royale-question = 적과 회복 아이템을 어떤 순서로 처리해야 살아남을까요? 그런 순서가 없으면 0입니다.
    .battle-royale-input = 입력: X Y M, 적 X명의 피해량, 아이템 Y개의 회복량
    .dungeon-title = 드래곤 앤 던전
    .dungeon-source = 백준 16434 · 드래곤 앤 던전
    .dungeon-question = 몬스터와 포션이 있는 방을 모두 지나려면 최대 체력이 적어도 얼마여야 할까요?
    .dungeon-input = 입력: N과 공격력, 이어서 방 N개의 t a h
    .output = 채점할 내 출력
    .verdict = 채점 결과
    .answer = 정답
    .right-order = 정답의 한 예
    .whole-answer = 정답 전체
    .notice = 알림:
    .steps = 진행 과정
    .your-steps = 제출한 순서의 진행 과정
    .copy = 정답 복사
    .copied = 정답을 출력 형식 그대로 복사했습니다.
    .open = 시나리오로 열기
    .progress = 진행률
    .calculating = 계산 중
    .seconds = 초
    .stop = 중단
    .stopped = 답을 구하기 전에 중단했습니다.
    .start-again = 다시 시작
