package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Collects the first 20 problems in sort order, and reads and writes the {@code problems} list of a status. */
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

    /** The message with which a stored status lists a problem, or the empty string if the problem is not listed. */
    public static String messageIn(JsonNode status, ProblemEntry entry) {
        String reason = entry.problem().reason().text();
        for (JsonNode listed : status.path("problems")) {
            if (listed.path("cluster").asText().equals(entry.edge())
                    && listed.path("object").asText().equals(entry.object())
                    && listed.path("reason").asText().equals(reason)) {
                return listed.path("message").asText();
            }
        }
        return "";
    }

    /** The problems that a stored status lists, without those whose reason this version does not know. */
    public static List<ProblemEntry> readFrom(JsonNode status) {
        return status.path("problems")
                .valueStream()
                .flatMap(each -> ProblemReason.parse(each.path("reason").asText()).stream()
                        .map(reason -> new ProblemEntry(
                                each.path("cluster").asText(),
                                each.path("object").asText(),
                                new Problem(reason, each.path("message").asText()))))
                .toList();
    }

    /** Sets the {@code problems} of a status, which is absent when there is none. */
    public static void putInto(ObjectNode status, List<ProblemEntry> problems) {
        for (ProblemEntry entry : problems) {
            status.withArrayProperty("problems")
                    .addObject()
                    .put("cluster", entry.edge())
                    .put("object", entry.object())
                    .put("reason", entry.problem().reason().text())
                    .put("message", entry.problem().message());
        }
    }
}
