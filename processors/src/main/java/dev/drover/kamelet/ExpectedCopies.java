package dev.drover.kamelet;

import dev.drover.core.CopyKey;
import dev.drover.state.Store;
import java.util.stream.Stream;

/** The copies that an edge is meant to hold. They stand in for its listing where it has given none since the start. */
@FunctionalInterface
public interface ExpectedCopies {
    /** A copy, and the version of its kind in which an event names it. */
    record Entry(CopyKey copy, String version) {
        @Override
        public String toString() {
            return copy.toString();
        }
    }

    Stream<Entry> on(String edge);

    /** Those that the pipeline wants. */
    static ExpectedCopies wantedBy(Store pipeline) {
        return edge -> pipeline.copies()
                .on(edge, (key, copy) -> copy.isWanted())
                .flatMap(copy -> pipeline
                        .hubCache()
                        .catalog()
                        .find(copy.object().kind())
                        .map(resource -> new Entry(copy, resource.preferredVersion()))
                        .stream());
    }
}
