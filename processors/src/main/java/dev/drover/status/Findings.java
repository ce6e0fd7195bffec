package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Finding;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Keeps the first few of any number of problems, in a stable order. */
public final class Findings {
    static final int LIMIT = 20;

    private final NavigableSet<Finding> first = new TreeSet<>();

    public void add(Finding finding) {
        first.add(finding);
        if (first.size() > LIMIT) {
            first.pollLast();
        }
    }

    boolean contains(Finding finding) {
        return first.contains(finding);
    }

    void remove(Finding finding) {
        first.remove(finding);
    }

    public List<Finding> toList() {
        return List.copyOf(first);
    }

    /** The message with which a status already lists a problem; the empty string if it does not. */
    public static String messageIn(JsonNode status, Finding finding) {
        return status.path("problems")
                .valueStream()
                .filter(each -> each.path("cluster").asText().equals(finding.edge())
                        && each.path("object").asText().equals(finding.object())
                        && each.path("reason")
                                .asText()
                                .equals(finding.problem().reason().word()))
                .map(each -> each.path("message").asText())
                .findFirst()
                .orElse("");
    }

    /** Sets the {@code problems} of a status, which is absent when there is none. */
    public static void putInto(ObjectNode status, List<Finding> findings) {
        for (Finding finding : findings) {
            status.withArrayProperty("problems")
                    .addObject()
                    .put("cluster", finding.edge())
                    .put("object", finding.object())
                    .put("reason", finding.problem().reason().word())
                    .put("message", finding.problem().message());
        }
    }
}
