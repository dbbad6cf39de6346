class Solution {
    public int solution(int[] bandage, int health, int[][] attacks) {
        int hp = health;
        int before = 0;
        for (int[] attack : attacks) {
            int gap = attack[0] - before - 1;
            hp = Math.min(health, hp + gap * bandage[1] + gap / bandage[0] * bandage[2]) - attack[1];
            before = attack[0];
            System.out.println("HP " + hp);
            if (hp <= 0) {
                return -1;
            }
        }
        return hp;
    }
}
