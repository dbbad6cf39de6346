// Runs an unchanged Programmers `solution` for the bandage problem on standard input.
//
//     g++ -O2 -include solution.cpp adapters/bandage.cpp -o bandage
//     onehp judge test bandage -- ./bandage
//
// The solution is included, not linked, so it may take its vectors by value or by reference.

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <vector>

int main() {
    std::vector<int> numbers;
    for (int next = std::getchar(); next != EOF; next = std::getchar()) {
        int number = 0;
        if (next >= '0' && next <= '9' && std::ungetc(next, stdin) != EOF && std::scanf("%d", &number) == 1) {
            numbers.push_back(number);
        }
    }
    if (numbers.size() < 4) {
        std::fputs("expected [t, x, y], health and the attacks on standard input\n", stderr);
        return 2;
    }
    std::vector<int> bandage(numbers.begin(), numbers.begin() + 3);
    std::vector<std::vector<int>> attacks;
    for (std::size_t at = 4; at + 1 < numbers.size(); at += 2) {
        attacks.push_back({numbers[at], numbers[at + 1]});
    }

    // Only what `solution` returns is its answer, so what it prints goes to standard error.
    const int out = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const auto answer = solution(bandage, numbers[3], attacks);
    std::cout.flush();
    std::fflush(stdout);
    dup2(out, STDOUT_FILENO);
    std::printf("%lld\n", static_cast<long long>(answer));
}
