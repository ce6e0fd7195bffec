package dev.drover.model;

import java.util.Comparator;

/** A problem with the edge and the object that it concerns, as the hub lists it. */
public record Finding(String edge, String object, Problem problem) implements Comparable<Finding> {
    private static final Comparator<Finding> ORDER = Comparator.comparing(
                    (Finding finding) -> finding.problem().reason())
            .thenComparing(Finding::object)
            .thenComparing(Finding::edge)
            .thenComparing(finding -> finding.problem().message());

    public Finding(CopyKey copy, Problem problem) {
        this(copy.edge(), copy.object().toString(), problem);
    }

    @Override
    public int compareTo(Finding other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return object + " on " + edge + ": " + problem.message();
    }
}
