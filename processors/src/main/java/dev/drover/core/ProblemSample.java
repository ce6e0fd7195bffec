package dev.drover.core;

import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The first problems in sorted order, and their total. A large fleet may have a million, too many to keep. */
public record ProblemSample(List<ProblemEntry> first, int total) {
    public static final ProblemSample NONE = new ProblemSample(List.of(), 0);

    private static final int LIMIT = 5000;

    /** The problems must be distinct. */
    public static ProblemSample of(Stream<ProblemEntry> problems) {
        NavigableSet<ProblemEntry> first = new TreeSet<>();
        int[] total = {0};
        problems.forEach(problem -> {
            total[0]++;
            first.add(problem);
            if (first.size() > LIMIT) {
                first.pollLast();
            }
        });
        return new ProblemSample(List.copyOf(first), total[0]);
    }
}
