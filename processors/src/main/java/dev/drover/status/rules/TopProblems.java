package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ProblemEntry;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Keeps the first few of any number of problems, in a stable order. */
public final class TopProblems {
    public static final int LIMIT = 20;

    private final NavigableSet<ProblemEntry> first = new TreeSet<>();

    public void add(ProblemEntry entry) {
        first.add(entry);
        if (first.size() > LIMIT) {
            first.pollLast();
        }
    }

    boolean contains(ProblemEntry entry) {
        return first.contains(entry);
    }

    void remove(ProblemEntry entry) {
        first.remove(entry);
    }

    public List<ProblemEntry> toList() {
        return List.copyOf(first);
    }

    /** The message with which a status already lists a problem; the empty string if it does not. */
    public static String messageIn(JsonNode status, ProblemEntry entry) {
        return status.path("problems")
                .valueStream()
                .filter(each -> each.path("cluster").asText().equals(entry.edge())
                        && each.path("object").asText().equals(entry.object())
                        && each.path("reason")
                                .asText()
                                .equals(entry.problem().reason().word()))
                .map(each -> each.path("message").asText())
                .findFirst()
                .orElse("");
    }

    /** Sets the {@code problems} of a status, which is absent when there is none. */
    public static void putInto(ObjectNode status, List<ProblemEntry> findings) {
        for (ProblemEntry entry : findings) {
            status.withArrayProperty("problems")
                    .addObject()
                    .put("cluster", entry.edge())
                    .put("object", entry.object())
                    .put("reason", entry.problem().reason().word())
                    .put("message", entry.problem().message());
        }
    }
}
