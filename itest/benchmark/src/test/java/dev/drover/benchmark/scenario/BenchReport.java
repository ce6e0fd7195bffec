package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Collects the figures of a run. It prints each figure when it becomes known, and a table of all at the end. */
public final class BenchReport {
    private static final String COLUMNS = "%-66s %11s %11s %7s  %-12s %s";

    /** A limit on Drover's figure, or on its ratio to the baseline. */
    record Target(double limit, boolean isRatio) {
        static final Target NONE = new Target(Double.NaN, false);

        static Target times(double limit) {
            return new Target(limit, true);
        }

        static Target atMost(double limit) {
            return new Target(limit, false);
        }

        @Override
        public String toString() {
            return Double.isNaN(limit) ? "" : "<= " + format(limit) + (isRatio ? " x" : "");
        }
    }

    /** One figure. A value that was not measured is NaN. */
    public final class Row {
        private final String name;
        private final Target target;
        private double baseline = Double.NaN;
        private double drover = Double.NaN;

        private Row(String name, Target target) {
            this.name = name;
            this.target = target;
        }

        Row baseline(double value) {
            baseline = value;
            note(name + ", baseline: " + format(value));
            return this;
        }

        public void drover(double value) {
            drover = value;
            note(name + ", Drover: " + format(value));
        }

        private double ratio() {
            return baseline == 0 ? Double.NaN : drover / baseline;
        }

        private String verdict() {
            double judged = target.isRatio() ? ratio() : drover;
            if (Double.isNaN(judged) || Double.isNaN(target.limit())) {
                return "";
            }
            return judged <= target.limit() ? "met" : "missed";
        }

        private ObjectNode toJson() {
            ObjectNode json = JsonBytes.object()
                    .put("baseline", baseline)
                    .put("drover", drover)
                    .put("ratio", ratio())
                    .put("target", target.toString())
                    .put("verdict", verdict());
            return json.removeIf(value -> value.asText().isEmpty() || Double.isNaN(value.doubleValue()));
        }
    }

    private final Map<String, Row> rows = new LinkedHashMap<>();
    private final long start = System.nanoTime();

    Row row(String name) {
        return row(name, Target.NONE);
    }

    Row row(String name, Target target) {
        return rows.computeIfAbsent(name, same -> new Row(name, target));
    }

    public void note(String text) {
        System.out.printf(Locale.ROOT, "[%4.0f s] %s%n", BenchFleet.secondsSince(start), text);
    }

    public void printTable() {
        System.out.println();
        print("Figure", "Baseline", "Drover", "Ratio", "Target", "");
        for (Row row : rows.values()) {
            print(row.name, format(row.baseline), format(row.drover), format(row.ratio()), row.target, row.verdict());
        }
    }

    private static void print(Object... cells) {
        System.out.println(COLUMNS.formatted(cells).stripTrailing());
    }

    public ObjectNode toJson() {
        ObjectNode json = JsonBytes.object();
        rows.forEach((name, row) -> json.set(name, row.toJson()));
        return json;
    }

    private static String format(double value) {
        boolean isWhole = value >= 100 || value == Math.rint(value);
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, isWhole ? "%.0f" : "%.2f", value);
    }
}
