import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Runs an unchanged Programmers {@code class Solution} for the bandage problem on standard input.
 *
 * <pre>
 * javac -encoding UTF-8 -d classes adapters/BandageAdapter.java Solution.java
 * onehp judge test bandage -- java -cp classes BandageAdapter
 * </pre>
 */
public final class BandageAdapter {
    private BandageAdapter() {}

    public static void main(String[] args) throws IOException {
        String input = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
        int[] numbers = Pattern.compile("\\d+").matcher(input).results()
                .mapToInt(number -> Integer.parseInt(number.group()))
                .toArray();
        int[][] attacks = new int[(numbers.length - 4) / 2][];
        Arrays.setAll(attacks, index -> Arrays.copyOfRange(numbers, 4 + 2 * index, 6 + 2 * index));

        // Only what solution returns is its answer, so what it prints goes to standard error.
        PrintStream out = System.out;
        System.setOut(System.err);
        out.println(new Solution().solution(Arrays.copyOf(numbers, 3), numbers[3], attacks));
        out.flush();
    }
}
