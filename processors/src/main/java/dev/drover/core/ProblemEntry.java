package dev.drover.core;

import java.util.Comparator;

/** A {@link Problem} with the edge and the object that it concerns, as a status on the hub lists it. */
public record ProblemEntry(String edge, String object, Problem problem) implements Comparable<ProblemEntry> {
    private static final Comparator<ProblemEntry> ORDER = Comparator.comparing(
                    (ProblemEntry entry) -> entry.problem().reason())
            .thenComparing(ProblemEntry::object)
            .thenComparing(ProblemEntry::edge)
            .thenComparing(entry -> entry.problem().message());

    public ProblemEntry(CopyKey copy, Problem problem) {
        this(copy.edge(), copy.object().toString(), problem);
    }

    @Override
    public int compareTo(ProblemEntry other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return object + " on " + edge + ": " + problem.message();
    }
}
