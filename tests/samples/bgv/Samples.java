/** Makes three small methods hot. */
public class Samples {
    static final class Point {
        final int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }
    }

    static int distance(int x, int y) {
        Point point = new Point(x, y);
        return point.x > point.y ? point.x - point.y : point.y - point.x;
    }

    static int checksum(int[] values) {
        int sum = 7;
        for (int value : values) {
            switch (value & 7) {
                case 1: case 3: sum += value; break;
                case 4: sum *= 31; break;
                default: sum ^= value;
            }
        }
        return sum;
    }

    public static void main(String[] arguments) {
        int[] values = {1, 2, 3, 4, 1, 8, 2, 3};
        long total = 0;
        for (int round = 0; round < 100_000; round++) {
            total += distance(round & 15, 7) + checksum(values);
        }
        System.out.println(total);
    }
}
